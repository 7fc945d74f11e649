//! Runs the middleware in front of a handler, and hands on what each piece proves.

use super::address::Address;
use super::{Path, Stage, goes_on};
use crate::entry::{Entry, Middleware};
use crate::ir::{Language, NodeKind};
use crate::library::{GoesOn, StepKind, StepRow, Table, Verb};
use crate::link::{DeclRef, Meaning, Type};
use crate::model::Basis;
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site, Summary};
use crate::summary::run::{Runner, Step, with_arguments};
use crate::term::{Label, Op, Term};

/// The arguments with which a wrapper calls what it wraps.
pub type HandedOn = Vec<Option<Term>>;

impl<'w> Path<'w> {
    pub(super) fn run_chain<'e>(
        &mut self,
        entry: &'e Entry,
        has_view: bool,
    ) -> (Vec<Stage<'e>>, HandedOn) {
        let mut handed_on = Vec::new();
        let mut stages = Vec::new();
        for middleware in &entry.middleware {
            let stub = middleware
                .external
                .as_ref()
                .and_then(|path| self.world().stub_at(self.language, path));
            let is_run_by_view = has_view
                && middleware.is_mixin
                && (middleware.external.is_none() || stub.is_some());
            let address = Address::new(self.world(), middleware, &self.request.entries);
            let is_skipped = self.is_skipped(&address);
            let is_divided = address.is_divided.get();
            if !(is_run_by_view
                || is_skipped
                || middleware.is_inert
                || self.is_optional(middleware))
            {
                let mut stage = self.run_middleware(middleware, &mut handed_on);
                if middleware.is_gate && stage.rules.is_empty() && stage.is_read {
                    self.question(&mut stage);
                }
                stage.is_divided |= is_divided;
                stages.push(stage);
            }
        }
        (stages, handed_on)
    }

    fn is_skipped(&self, address: &Address) -> bool {
        address.skipper().filter(|it| self.world().program[*it].body.is_some()).is_some_and(|it| {
            address.always_gives_true(&self.request.run(&Step::new(it, Vec::new())))
        })
    }

    /// What looks like a gate, and refuses nobody on any route, may hold a check that was missed.
    fn question(&self, stage: &mut Stage) {
        let (world, middleware) = (self.world(), stage.middleware);
        let Some(function) = middleware.function else { return };
        if self.refusals_anywhere(middleware).is_empty() {
            let span = world.program[function].span;
            let mut own = world.program[function.file]
                .facts
                .nodes
                .iter()
                .filter(|it| (span.start..span.end).contains(&it.span.start));
            stage.is_read = !own.any(|it| {
                matches!(it.kind, NodeKind::If { .. } | NodeKind::Throw(_) | NodeKind::Try { .. })
            });
            stage.is_hollow = stage.is_read;
        }
    }

    /// An extractor's refusal goes to a handler that takes an `Option` or a `Result` of it.
    fn is_optional(&self, middleware: &Middleware) -> bool {
        let program = self.world().program;
        let param = middleware
            .parameter
            .zip(self.request.entry().handler)
            .filter(|_| self.language == Language::Rust);
        param.is_some_and(|(at, handler)| {
            let ty = program[handler]
                .params
                .get(at)
                .map(|it| program.type_of_local(handler.file, it.local));
            matches!(ty, Some(Type::Optional(_) | Type::Fallible(_)))
        })
    }

    pub(super) fn run_middleware<'e>(
        &mut self,
        middleware: &'e Middleware,
        handed_on: &mut HandedOn,
    ) -> Stage<'e> {
        let mut stage = Stage {
            middleware,
            rules: Vec::new(),
            is_read: true,
            verdict: Default::default(),
            ways: Vec::new(),
            loses_errors: false,
            is_hollow: false,
            is_bystander: false,
            is_divided: false,
            way_back: None,
        };
        let site = Site { file: middleware.file, line: middleware.line };
        let (row, function, mut summary) =
            match (self.by_rows(middleware, site), self.step_of(middleware, handed_on)) {
                (Some(summary), _) => (None, self.request.owner, summary),
                (None, Some((row, step))) => {
                    let summary = crate::summary::run::Request { site, ..self.request.clone() }
                        .run_shared(&step);
                    let function = step.function;
                    let sees_errors = row.is_none_or(|row| row.sees_errors != Some(false));
                    stage.way_back =
                        Some(step).filter(|_| sees_errors && self.has_way_back(function, &summary));
                    stage.loses_errors = row.is_some_and(|row| row.loses_errors)
                        && middleware.inner.is_none()
                        && middleware.made_at.is_none();
                    if row.is_some_and(|row| row.goes_on == GoesOn::Ends) && !middleware.wraps {
                        stage.rules = {
                            let mut rows = self.parameter_rows();
                            rows.retain(|row| row.schema.is_empty());
                            self.request.bind_parameters(function, &rows).rules
                        };
                    }
                    (row, function, summary)
                }
                (None, None) => {
                    return Stage {
                        is_read: self.is_modelled_class(middleware)
                            || middleware.sounds_open() && !middleware.is_gate,
                        ..stage
                    };
                }
            };
        if !self.request.is_for_any_route {
            let address = Address::new(self.world(), middleware, &self.request.entries);
            address.settle(&mut summary);
            stage.is_divided = address.is_divided.get();
        }
        stage.ways = ways_past(&summary, goes_on(row));
        stage.is_read = !(summary.is_cut
            || summary.lost_reply
                && proceeds(&summary).next().is_none()
                && goes_on(row) == GoesOn::Next);
        stage.rules.extend(self.refusals(&summary, row, function, middleware.is_gate));
        for rule in stage
            .rules
            .iter_mut()
            .filter(|it| it.active().any(|test| matches!(test.op, Op::Invalid(_))))
        {
            rule.cite(site, None);
        }
        let known = &mut self.request.known;
        for fact in proven(&stage.ways) {
            known.extend(known.iter().all(|it| it.term != fact.term).then_some(fact));
        }
        if let Some(args) =
            proceeds(&summary).last().filter(|_| middleware.wraps).map(|it| it.outcome.terms())
        {
            let is_placed = |arg: &&&Term| !matches!(arg.op, Op::Rest | Op::Element | Op::Named(_));
            let is_given =
                |arg: &&Term| matches!(arg.op, Op::Request(_) | Op::Next).then(|| (*arg).clone());
            let placed: HandedOn = args.iter().take_while(is_placed).map(is_given).collect();
            let is_thing = |arg: &&&Term| {
                matches!(arg.op, Op::Named(_)) && arg.parts[0].label.entity.is_some()
            };
            self.named_for_handler.extend(args.iter().filter(is_thing).map(|it| (*it).clone()));
            if placed.iter().any(Option::is_some) {
                *handed_on = placed;
            }
        }
        stage
    }

    fn by_rows(&self, middleware: &Middleware, site: Site) -> Option<Summary> {
        let path = middleware.external.as_ref().filter(|_| middleware.function.is_none())?;
        let library = self.world().library;
        let mut rows = library.rows_at(Table::Middleware, self.language, path);
        // A builder's further calls only set options of what the first one made.
        for (end, _) in path.rmatch_indices('.').filter(|_| rows.is_empty()).collect::<Vec<_>>() {
            let made = library.rows_at(Table::Middleware, self.language, &path[..end]);
            rows.extend(
                made.into_iter()
                    .filter(|row| row.names.iter().all(|name| name != "*" && name != "default")),
            );
        }
        if let Some((owner, name)) = path.rsplit_once('.')
            && let Some(class) = library.type_at(self.language, owner)
        {
            rows.extend(library.rows_on(
                Table::Middleware,
                self.language,
                library.lineage(class),
                name,
            ));
        }
        self.request.run_middleware(&rows, middleware, site)
    }

    /// A pipe or a schema does its work where a `parameter` or `validate` row finds it.
    fn is_modelled_class(&self, middleware: &Middleware) -> bool {
        if self.language == Language::Rust && middleware.parameter.is_some() {
            return false;
        }
        let world = self.world();
        middleware.external.as_ref().is_some_and(|path| {
            world.library.type_at(self.language, path).is_some()
                || world
                    .library
                    .rows_at(Table::Call, self.language, path)
                    .iter()
                    .any(|it| it.does == Verb::Build)
        }) || middleware.class.is_some_and(|class| !world.types_of_class(class).is_empty())
            || middleware.site.is_some_and(|site| Runner::evaluate(world, site).is_schema())
    }

    /// The function that runs for each request, with what it is given.
    fn step_of(
        &self,
        middleware: &Middleware,
        handed_on: &HandedOn,
    ) -> Option<(Option<&'w StepRow>, Step)> {
        let (world, program) = (self.world(), self.world().program);
        let made = middleware.made_at.or(middleware.site).filter(|_| !middleware.wraps);
        let made = made.filter(|_| middleware.function.is_none() || middleware.class.is_some());
        let made = made.map(|site| self.object_at(site));
        let stub = || world.stub_at(self.language, middleware.external.as_ref()?);
        let class = middleware.class.or_else(|| world.exact_class(made.as_ref()?)).or_else(stub);
        let class = class.filter(|class| program[*class].kind.is_type());
        let names =
            self.models.iter().flat_map(|model| &model.rows.step).flat_map(|row| row.names.iter());
        let inherited = || names.clone().find_map(|name| world.member(class?, name, None));
        let function =
            middleware.function.filter(|it| program[*it].kind.is_callable()).or_else(inherited)?;
        program[function].body?;
        let kind = if middleware.wraps && self.language != Language::Go {
            StepKind::Handler
        } else {
            StepKind::Middleware
        };
        let row = self.step_row(kind, function, &middleware.stage);
        let mut step = Step::new(function, self.arguments(row, None));
        if middleware.wraps && !handed_on.is_empty() {
            step.args.clone_from(handed_on);
        }
        // A function that is applied beside a constant is given that first.
        if self.language == Language::Rust
            && let Some(site) = middleware.site
            && let call = site.file.node(crate::ir::NodeId(site.node.0 + 1))
            && call.node.index() < program[site.file].facts.nodes.len()
            && let [state, last] = &Runner::arguments_at(world, call)[..]
            && matches!(last.op, Op::Global(_, Some(own)) if own == function)
            && (state.is_constant() || state.is_list_of_constants())
        {
            step.args.resize(step.args.len().max(1), None);
            step.args[0] = Some(state.clone());
        }
        let holder = middleware.site.and_then(|site| match program[site].kind {
            NodeKind::Member { object, .. } => Some(site.file.node(object)),
            _ => None,
        });
        step.fields = holder.map(|it| Runner::fields_set_by(world, it)).unwrap_or_default();
        step.made_with = self.made_with(middleware, function);
        step.this = match class {
            Some(class)
                if made.as_ref().and_then(Term::class).is_some_and(|it| it.decl == Some(class)) =>
            {
                made
            }
            Some(class) if world.extends_stub(class) => Some(self.instance_of(class)),
            _ => is_adapter(self, middleware, function).then(|| Term::leaf(Op::Next)),
        };
        Some((row.filter(|_| kind == StepKind::Middleware), step))
    }

    /// The value of an expression, or of the variable that it names.
    fn object_at(&self, site: crate::link::NodeRef) -> Term {
        let (world, value) = (self.world(), Runner::evaluate(self.world(), site));
        match value.op {
            Op::Global(_, Some(decl))
                if world.program[decl].kind == crate::ir::DeclKind::Variable =>
            {
                world.program[decl]
                    .body
                    .map_or(value, |body| Runner::evaluate(world, decl.file.node(body)))
            }
            _ => value,
        }
    }

    pub(super) fn instance_of(&self, class: DeclRef) -> Term {
        let label = Label { entity: Some(class), ..Label::default() };
        Term::labelled(Op::Record(self.world().class(class).into()), Vec::new(), label)
    }

    /// The arguments of each function around `function`: a factory's own, or the rest of the chain.
    fn made_with(&self, middleware: &Middleware, function: DeclRef) -> Vec<(DeclRef, Vec<Term>)> {
        let (world, program) = (self.world(), self.world().program);
        let mut makers: Vec<DeclRef> = program
            .outwards(function)
            .skip(1)
            .filter(|it| program[*it].kind.is_callable())
            .collect();
        let next = Term::leaf(Op::Next);
        let mut made = Vec::new();
        if let Some(call) = middleware.made_at {
            let called = match program.meaning(call) {
                Meaning::Decl(called) => makers.iter().position(|it| it == called),
                _ => None,
            };
            let is_outermost =
                |at: &usize| *at > 0 || !middleware.wraps || middleware.inner.is_some();
            // In `requires := gates(policy)`, what is called is the closure that `gates` gave.
            let is_made_by_outermost = |at: &usize| {
                let outermost = &program[makers[at + 1]];
                outermost.kind != crate::ir::DeclKind::Closure
                    && program[call.file].facts.last_name(call.node) != Some(&outermost.name)
                    && (*at > 0 || !(middleware.wraps || self.language == Language::Go))
            };
            let called = called
                .or(makers.len().checked_sub(2).filter(is_made_by_outermost))
                .or(makers.len().checked_sub(1).filter(is_outermost));
            if let Some((at, syntax)) = called.zip(program[call.file].facts.call(call.node)) {
                let mut args = self.arguments_on_route(call);
                let inner = syntax
                    .args
                    .iter()
                    .position(|arg| Some(call.file.node(arg.value)) == middleware.inner);
                args.iter_mut()
                    .skip(inner.unwrap_or(usize::MAX))
                    .take(1)
                    .for_each(|arg| *arg = next.clone());
                made.push((makers[at], args));
                makers.truncate(at);
            }
        }
        let takes_next = middleware.wraps || self.language == Language::Go;
        let may_be_next = |maker: &&DeclRef| {
            let label =
                |it: &crate::ir::Param| world.label(program.type_of_local(maker.file, it.local));
            program[**maker].params.first().map(label).is_some_and(|it| {
                it.sort == crate::term::Sort::Unknown
                    && it.entity.is_none_or(|ty| {
                        matches!(program[ty].ty, Some(crate::ir::TypeRef::Function { .. }))
                    })
            })
        };
        let wrapper = makers.first().filter(|it| takes_next && may_be_next(it));
        made.extend(wrapper.map(|wrapper| (*wrapper, vec![next, Term::leaf(Op::Rest)])));
        made
    }

    /// A call's arguments, with those of the decorator that makes it in place of its parameters.
    fn arguments_on_route(&self, call: crate::link::NodeRef) -> Vec<Term> {
        let (world, program) = (self.world(), self.world().program);
        let mut args = Runner::arguments_at(world, call);
        let (entry, owner) = (self.request.entry(), call.file.decl(program[call].owner));
        let marks = entry.handler.into_iter().filter(|_| args.iter().any(Term::holds_param));
        let marks = marks
            .flat_map(|it| program[it].annotations.iter().map(move |mark| it.file.node(*mark)));
        for mark in marks.collect::<Vec<_>>() {
            if let Meaning::Decl(outer) = program.meaning(mark)
                && program.outwards(owner).any(|it| it == *outer)
            {
                let given = [vec![Term::null()], Runner::arguments_at(world, mark)].concat();
                let given = Term::new(Op::Tuple, given);
                args = args.iter().map(|it| with_arguments(program, *outer, &given, it)).collect();
            }
        }
        args
    }

    /// Whether the step may make something else of what the later steps raise or return.
    fn has_way_back(&self, function: DeclRef, summary: &Summary) -> bool {
        let program = self.world().program;
        let span = program[function].span;
        let catches = |node: &crate::ir::Node| {
            (span.start..span.end).contains(&node.span.start)
                && matches!(&node.kind, NodeKind::Try { catches, .. } if !catches.is_empty())
        };
        let uses_result =
            |rule: &Rule| !matches!(rule.outcome, Outcome::Proceed(_)) && mentions_next(rule);
        proceeds(summary).next().is_some()
            && (self.language == Language::Go
                || summary.rules.iter().any(uses_result)
                || program[function.file].facts.nodes.iter().any(catches))
    }

    /// The ways in which a step keeps a request from going on.
    fn refusals(
        &self,
        summary: &Summary,
        row: Option<&StepRow>,
        function: DeclRef,
        is_gate: bool,
    ) -> Vec<Rule> {
        let comes_after = |rule: &Rule, next: &Rule| {
            let holds =
                |known: &Condition| rule.conditions.iter().any(|own| own.term == known.term);
            matches!(next.outcome, Outcome::Proceed(_))
                && !rule.follows_failure()
                && next.conditions.iter().all(holds)
        };
        let before_next = summary.rules.iter().enumerate().filter(|(at, rule)| {
            matches!(rule.outcome, Outcome::Raise { .. } | Outcome::Respond { .. })
                && !summary.rules[..*at].iter().any(|it| comes_after(rule, it))
        });
        let mut rules: Vec<Rule> = before_next.map(|(_, rule)| rule.clone()).collect();
        for exit in &summary.exits {
            let mut answers = match row.filter(|row| row.goes_on == GoesOn::True) {
                Some(row) => Vec::from_iter(self.refusal_by_false(exit, row, function)),
                None => self.answers_of_middleware(exit, function, goes_on(row)),
            };
            answers.retain(|rule| {
                !proceeds(summary)
                    .any(|it| comes_after(rule, it) && it.site().line < exit.site().line)
            });
            rules.append(&mut answers);
        }
        rules.retain(|rule| !mentions_next(rule));
        for rule in &mut rules {
            let is_conditional = !rule.is_unconditional();
            if let Outcome::Respond { status, refuses, .. } = &mut rule.outcome {
                let is_redirect =
                    status.as_status().is_some_and(|it| (300..400).contains(&it) && it != 304);
                *refuses |=
                    is_redirect || is_gate && is_conditional && status.as_status() != Some(204);
            }
        }
        rules.retain(|rule| rule.outcome.is_rejection());
        rules
    }

    fn refusal_by_false(&self, exit: &Rule, row: &StepRow, function: DeclRef) -> Option<Rule> {
        let [value, pending, sent, _] = &exit.outcome.terms()[0].parts[..] else { return None };
        let mut rule = exit.under(&Term::all([value.not(), sent.not()]))?;
        let class =
            row.error.as_ref().and_then(|name| self.world().library.type_named(row.id.model, name));
        rule.basis = Basis::Model;
        rule.outcome = match class {
            Some(class) => {
                Outcome::Raise { error: self.request.error(class), channel: Channel::Thrown }
            }
            None => {
                let status =
                    self.request.status(row.id, &row.status, function, &Term::null(), pending);
                Outcome::Respond {
                    status: status.unwrap_or_else(Term::null),
                    body: Term::null(),
                    refuses: true,
                }
            }
        };
        Some(rule)
    }

    /// What middleware answers by ending without handing the request on.
    fn answers_of_middleware(&self, exit: &Rule, function: DeclRef, goes_on: GoesOn) -> Vec<Rule> {
        let mut answers = Vec::new();
        for mut ending in super::results::endings(exit) {
            if self.language == Language::Go && ending.value.is_error_status() {
                ending.value = Term::response(ending.value, Term::null());
            }
            let is_answer = ending.value.op == Op::Response
                || ending.pending.is_error_status()
                || goes_on == GoesOn::Nothing && ending.value.op != Op::Null;
            if is_answer
                && let Some(rule) =
                    ending.rule.under(&ending.value.is_set()).or(Some(ending.rule.clone()))
            {
                answers.extend(self.responses(
                    super::results::Ending { rule, ..ending },
                    function,
                    false,
                ));
            }
        }
        answers
    }
}

/// A method of a function type, such as Go's `appHandler.ServeHTTP`, whose receiver is the handler.
fn is_adapter(path: &Path, middleware: &Middleware, function: DeclRef) -> bool {
    let program = path.world().program;
    let class = program.class_of(function).filter(|_| middleware.wraps);
    class
        .is_some_and(|class| matches!(program[class].ty, Some(crate::ir::TypeRef::Function { .. })))
}

fn proceeds(summary: &Summary) -> impl Iterator<Item = &Rule> {
    summary.rules.iter().filter(|rule| matches!(rule.outcome, Outcome::Proceed(_)))
}

fn mentions_next(rule: &Rule) -> bool {
    let conditions = rule.conditions.iter().filter(|it| !it.passed).map(|it| &it.term);
    conditions.chain(rule.outcome.terms()).any(|term| term.contains(|part| part.op == Op::Next))
}

fn ways_past(summary: &Summary, goes_on: GoesOn) -> Vec<Rule> {
    let passing = |exit: &Rule| {
        let [value, _, sent, _] = &exit.outcome.terms()[0].parts[..] else { return None };
        let passes = match goes_on {
            GoesOn::True => value.truthy(),
            GoesOn::Nothing => value.is_set().not(),
            GoesOn::Next | GoesOn::Ends => Term::bool(value.op != Op::Response),
        };
        exit.under(&Term::all([passes, sent.not()]))
    };
    let mut ways: Vec<Rule> =
        proceeds(summary).filter(|_| goes_on == GoesOn::Next).cloned().collect();
    if ways.is_empty() {
        ways.extend(summary.exits.iter().filter_map(passing));
    }
    ways
}

/// What holds of the request on every way past a step.
fn proven(ways: &[Rule]) -> Vec<Condition> {
    let Some((first, others)) = ways.split_first() else { return Vec::new() };
    let is_of_request = |term: &Term| {
        term.contains(|part| matches!(part.op, Op::Request(_)))
            && !term.holds_unfollowed()
            && !term.contains(|part| matches!(part.op, Op::Param { .. } | Op::This))
    };
    let is_common =
        |term: &Term| others.iter().all(|way| way.conditions.iter().any(|it| it.term == *term));
    let facts =
        first.conditions.iter().map(|it| &it.term).filter(|it| is_of_request(it) && is_common(it));
    facts.map(|fact| Condition { passed: true, ..Condition::new(fact.clone()) }).collect()
}
