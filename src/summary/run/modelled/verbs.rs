//! What each `does` of a row does.

use super::Scene;
use crate::declared;
use crate::entry::Trigger;
use crate::ir::{DeclId, Name};
use crate::library::{Action, Failing, Part, Source, Start, Verb};
use crate::link::{DeclRef, Meaning};
use crate::model::Basis;
use crate::summary::rule::{Channel, Effect, Outcome};
use crate::summary::run::{Call, Runner, Slot};
use crate::term::{Label, Op, Sort, Term};

const USUAL_STATUS: [Source; 3] =
    [Source::of(Start::Receiver), Source::of(Start::Pending), Source::of(Start::Number(200.0))];

impl Runner<'_> {
    /// The call's value, or `None` if the row turns out to know nothing about it.
    pub(in crate::summary::run) fn apply(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let (first_rule, call) = (self.found.rules.len(), scene.call);
        if row.does != Verb::Write {
            self.world.library.note_use(row.id);
        }
        let value = match row.does {
            Verb::Nothing if row.gives.is_none() => return None,
            Verb::Hook => return None,
            Verb::Nothing => self.opaque(row, call),
            Verb::Give => self.given(row, scene),
            Verb::Read => self.read_request(row, scene)?,
            Verb::Put => self.put(row, scene)?,
            Verb::Build => self.build(row, scene),
            Verb::SetStatus => self.set_status(row, scene),
            Verb::Send => self.send_as(row, scene),
            Verb::Complain => {
                let message = self.value_from(&row.message, scene).unwrap_or_else(Term::null);
                self.complain(message, self.site(call.node));
                Term::null()
            }
            Verb::Error => self.error_of(row, scene),
            Verb::Raise => self.raise_as(row, scene),
            Verb::Proceed => self.proceed_or_forward(row, scene),
            Verb::Validate => self.validate(row, scene)?,
            Verb::Find => self.find(row, scene)?,
            Verb::Write => {
                self.write(row, scene).inspect(|_| self.world.library.note_use(row.id))?
            }
            Verb::Commit => self.commit(scene),
            Verb::Announce => self.announce(row, scene)?,
            Verb::Call | Verb::Run => self.call_back(row, scene)?,
            Verb::Setting => self.setting(row, scene)?,
            Verb::Import => self.imported(row, scene)?,
            Verb::Demand => self.demand(row, scene),
            Verb::Attached => self.attached(row, scene)?,
            Verb::Model => {
                let subject = self.value_from(&row.subject, scene);
                let class = subject.and_then(|subject| self.stored_class(&subject));
                class.map_or_else(Term::null, |class| self.class_value(class))
            }
        };
        let is_own_work =
            !matches!(row.does, Verb::Call | Verb::Send | Verb::Raise | Verb::Proceed);
        for rule in self.found.rules.iter_mut().skip(first_rule).filter(|_| is_own_work) {
            rule.basis = rule.basis.max(Basis::Model);
        }
        let gives =
            row.gives.as_ref().and_then(|name| self.world.library.type_named(scene.model, name));
        Some(self.typed(value, gives, call.node))
    }

    /// A call or field that means nothing more than it says.
    fn opaque(&self, row: &Action, call: &Call) -> Term {
        let is_field = self.world.library.models[row.id.model]
            .rows
            .field
            .iter()
            .any(|it| std::ptr::eq(it, row));
        match call.receiver.op {
            Op::Null if is_field => Term::global(call.name.clone()),
            _ if is_field => call.receiver.field(&call.name, Label::default()),
            _ => call.as_term(None),
        }
    }

    fn given(&mut self, row: &Action, scene: &Scene) -> Term {
        let field = |(name, sources): (&Name, &crate::library::Sources)| {
            Some(Term::named(name.clone(), self.value_from(sources, scene)?))
        };
        let fields: Vec<Term> = row.fields.iter().filter_map(field).collect();
        let value = match () {
            _ if !fields.is_empty() => Term::object(fields),
            _ if row.value.is_empty() && row.fields.is_empty() => scene.call.receiver.clone(),
            _ => self.value_from(&row.value, scene).unwrap_or_else(Term::null),
        };
        self.found.answers |= row
            .value
            .iter()
            .chain(row.fields.values().flat_map(|it| it.iter()))
            .any(|it| it.start == Start::Forwarded);
        match row.as_list {
            true => Term::new(
                Op::List,
                Some(value).filter(|it| it.op != Op::Null).into_iter().collect(),
            ),
            false => value,
        }
    }

    fn read_request(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let (part, label) = (row.part?, Label { source: None, ..scene.call.label.clone() });
        if row.key.is_empty() {
            let whole = Term::labelled(Op::Request(part), Vec::new(), label);
            return Some(self.request.and_then(|it| it.settles(&whole)).unwrap_or(whole));
        }
        let is_text = part == Part::Path && self.frame.language == crate::ir::Language::Go;
        let label = Label { sort: if is_text { Sort::Text } else { label.sort }, ..label };
        let value = Term::leaf(Op::Request(part)).index(&self.value_from(&row.key, scene)?, label);
        Some(self.request.and_then(|it| it.settles(&value)).unwrap_or_else(|| self.current(value)))
    }

    fn put(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let key = self.value_from(&row.key, scene)?;
        let value = self.value_from(&row.value, scene).unwrap_or_else(Term::null);
        self.values.set(
            Slot::Field(Term::leaf(Op::Request(row.part?)).index(&key, Label::default())),
            value,
        );
        Some(
            row.gives
                .as_ref()
                .and(row.part)
                .map_or_else(Term::null, |it| Term::leaf(Op::Request(it))),
        )
    }

    fn build(&mut self, row: &Action, scene: &Scene) -> Term {
        let receiver = &scene.call.receiver;
        if receiver.op == Op::Choice && receiver.cases().any(|case| case.op == Op::Response) {
            let mut cases = Vec::new();
            for (when, case) in
                receiver.alternatives().into_iter().filter(|(_, case)| case.op != Op::Null)
            {
                let call = Call { receiver: case, ..scene.call.clone() };
                cases.push((when, self.build(row, &Scene { call: &call, ..scene.clone() })));
            }
            let last = cases.pop().map_or_else(Term::null, |(_, last)| last);
            return Term::choice(cases, last);
        }
        let old =
            |at: usize| receiver.parts.get(at).filter(|_| receiver.op == Op::Response).cloned();
        let status =
            self.status_from(&row.status, scene).or_else(|| old(0)).unwrap_or_else(Term::null);
        let body = self.body_from(row, scene).or_else(|| old(1)).unwrap_or_else(Term::null);
        let body = self.or_location(body, &status, scene.call);
        let built = self.built(status, body, scene.call.node);
        built.relabel(|label| label.outside = old(0).and(receiver.label.outside))
    }

    fn body_from(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let mut pages = row.page.chunks(1).filter_map(|source| self.value_from(source, scene));
        let page = pages.find(|it| it.as_text().is_some());
        page.map(|it| Term::named(crate::term::PAGE, it))
            .or_else(|| self.value_from(&row.body, scene))
    }

    /// A redirect leads to the first thing that it is given, but for its status.
    fn or_location(&self, body: Term, status: &Term, call: &Call) -> Term {
        let is_redirect = matches!(status.as_status(), Some(301..=303 | 307 | 308));
        let is_target = |it: &&Term| *it != status && !self.world.is_plumbing(it);
        match crate::term::positional(&call.args).find(is_target) {
            Some(target) if is_redirect && body.op == Op::Null => {
                Term::named(crate::term::LOCATION, target.clone())
            }
            _ => body,
        }
    }

    fn set_status(&mut self, row: &Action, scene: &Scene) -> Term {
        self.found.answers = true;
        let unknown = || Term::leaf(Op::Varying(self.at(scene.call.node)));
        let (unknown, source) =
            (unknown(), (!self.frame.is_stub()).then(|| self.at(scene.call.node)));
        let status = self.status_from(&row.status, scene).unwrap_or(unknown);
        let source =
            status.label.source.filter(|_| status == self.values.reply(&Slot::Status)).or(source);
        self.values.set(Slot::Status, status.relabel(|label| label.source = source));
        scene.call.receiver.clone()
    }

    fn send_as(&mut self, row: &Action, scene: &Scene) -> Term {
        let sources = if row.status.is_empty() { &USUAL_STATUS[..] } else { &row.status };
        let status = self.status_from(sources, scene).unwrap_or_else(Term::null);
        let body = self.body_from(row, scene).unwrap_or_else(Term::null);
        let body = self.or_location(body, &status, scene.call);
        self.send(status, body, row.refuses, self.site(scene.call.node));
        Term::null()
    }

    fn raise_as(&mut self, row: &Action, scene: &Scene) -> Term {
        let error = match self.value_from(&row.value, scene) {
            Some(error) => self.as_error(&error),
            None => self.error_of(row, scene),
        };
        let holds = row
            .unless
            .first()
            .map(|_| self.value_from(&row.unless, scene).unwrap_or_else(Term::null));
        let fails = holds.map_or_else(|| Term::bool(true), |holds| holds.not());
        // Code goes on after it has handed an error to the framework, and may answer itself.
        let fails =
            if row.fails == Failing::Forwards { Term::all([fails, error.is_set()]) } else { fails };
        self.fail_when(&fails, error, Term::null(), row, scene)
    }

    /// The value of a call that fails, in the way that its row says, where `condition` holds.
    pub(super) fn fail_when(
        &mut self,
        condition: &Term,
        error: Term,
        value: Term,
        row: &Action,
        scene: &Scene,
    ) -> Term {
        let site = self.site(scene.call.node);
        let mut raise =
            |channel| self.when(condition, site, |run| run.raise(error.clone(), channel, site));
        match row.fails {
            Failing::Throws => raise(Channel::Thrown),
            Failing::Forwards => raise(Channel::Forwarded),
            Failing::False => return condition.not(),
            Failing::True => return condition.clone(),
            Failing::Sends => {
                let status = self.status_from(&row.status, scene).unwrap_or_else(Term::null);
                self.when(condition, site, |run| run.send(status, error, true, site));
            }
            Failing::Returns => {
                let mut rule =
                    self.rule(Outcome::Raise { error, channel: Channel::Returned }, site);
                rule.basis = Basis::Model;
                if let Some(rule) = rule.under(condition) {
                    return self.returned_failure(rule, value, scene.call);
                }
            }
        }
        value
    }

    fn proceed_or_forward(&mut self, row: &Action, scene: &Scene) -> Term {
        let given = self.value_from(&row.value, scene).filter(|error| error.as_text().is_none());
        if let Some(error) = given {
            let (error, site) = (self.as_error(&error), self.site(scene.call.node));
            self.when(&error.is_set(), site, |run| {
                run.raise(error.clone(), Channel::Forwarded, site)
            });
        }
        self.proceed(scene.call)
    }

    /// The stored class that a class, an object, a query, a form or a serializer is about.
    fn stored_class(&self, subject: &Term) -> Option<DeclRef> {
        let own = self.world.exact_class(subject).or(subject.label.entity);
        let queried = |(_, case): &(Term, Term)| self.world.exact_class(case.root());
        let class = own.or_else(|| subject.alternatives().iter().find_map(queried))?;
        let about = || declared::model_of(self.program, class);
        if self.world.is_entity(class) {
            Some(class)
        } else {
            about().or(own.filter(|it| !self.world.extends_stub(*it)))
        }
    }

    pub(in crate::summary::run) fn class_value(&self, class: DeclRef) -> Term {
        let label = Label { sort: Sort::Class, ..Label::default() };
        Term::labelled(Op::Global(self.program[class].name.clone(), Some(class)), Vec::new(), label)
    }

    fn find(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let call = scene.call;
        if self.effect_of(call, None, None).is_some() {
            return None;
        }
        let subject = self.value_from(&row.subject, scene);
        let entity = subject.and_then(|it| self.stored_class(&it)).or(call.label.entity);
        let keys =
            call.args.iter().map(|arg| if arg.op == Op::Element { &arg.parts[0] } else { arg });
        let named = self.value_from(&row.filter, scene);
        let keys = named.map_or_else(|| keys.cloned().collect(), |it| vec![it]);
        let found = Term::found(&call.receiver, keys, entity);
        let always_gives_a_row = |it: &Term| {
            let sql =
                it.as_text().map(|it| it.trim_start().to_ascii_lowercase()).unwrap_or_default();
            sql.starts_with("insert ")
                && !["select", "nothing", "where"].iter().any(|it| sql.contains(it))
        };
        if row.error.is_none() && row.status.is_empty()
            || call.receiver.contains(always_gives_a_row)
        {
            return Some(found);
        }
        let error = self.error_of(row, scene);
        Some(self.fail_when(&found.is_set().not(), error, found, row, scene))
    }

    fn write(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        if !(self.frame.is_stub() && row.on.is_empty()) {
            return self.store_write_as(row, scene);
        }
        let subject = self.value_from(&row.subject, scene)?;
        // A view that edits the caller's own row always has one.
        let no_caller = Term::leaf(Op::Request(Part::Caller)).is_set().not();
        if self.path.conditions.last().is_some_and(|it| it.term == no_caller) {
            return Some(subject);
        }
        let of_serializer = || self.stored_class(scene.call.arg(1)?);
        let thing = match self.stored_class(&subject).or_else(of_serializer) {
            Some(class) if subject.label.entity != Some(class) => self
                .class_value(class)
                .relabel(|label| (label.entity, label.sort) = (Some(class), Sort::Object)),
            None if self.world.exact_class(&subject).is_some() => Term::global("record"),
            _ => subject,
        };
        let mut effect = Effect::of_change(row.change?, thing.clone());
        effect.values = self.values_given(row, scene);
        self.run_hooks(&effect, scene.call);
        self.emit(Outcome::Effect(effect), self.site(scene.call.node));
        Some(thing)
    }

    fn call_back(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let mut argument = |sources: &crate::library::Sources| {
            self.value_from(sources, scene).unwrap_or_else(Term::null)
        };
        let args: Vec<Term> = row.with.iter().map(&mut argument).collect();
        let Some(name) = &row.run else {
            let callee = self.value_from(&row.value, scene)?;
            return Some(self.call_value(&callee, args, scene.call.node));
        };
        let function = self.world.stub_named(scene.model, name)?;
        let args = if row.with.is_empty() { scene.call.args.clone() } else { args };
        Some(self.call_function(
            &Call::new(scene.call.node, name.clone(), Term::null(), args),
            function,
            true,
        ))
    }

    /// Only a stub takes a setting's value as fixed: the project's own rules hold for any.
    fn setting(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let key = self.value_from(&row.key, scene);
        let name = key.as_ref().and_then(Term::as_text).unwrap_or(&scene.call.name);
        let from = Some(self.frame.owner.file).filter(|_| self.frame.is_stub())?;
        let value = self.world.setting(name, from).and_then(|decl| self.initial_value(decl));
        let is_assigned = || self.world.is_assigned_somewhere(name).then(|| Term::bool(true));
        Some(value.or_else(is_assigned).unwrap_or_else(Term::null))
    }

    fn imported(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let value = self.value_from(&row.value, scene)?;
        self.imported_value(value)
    }

    fn imported_value(&mut self, value: Term) -> Option<Term> {
        if matches!(value.op, Op::List | Op::Tuple) {
            let each = value.parts.iter().map(|part| self.imported_value(part.clone()));
            return Some(Term::new(Op::List, each.collect::<Option<_>>()?));
        }
        let Some(dotted) = value.as_text() else { return Some(value) };
        let (module, name) = dotted.rsplit_once('.')?;
        let module = self.program.module_named(self.frame.owner.file.decl(DeclId::MODULE), module);
        Some(match self.program.member(&module, name) {
            Meaning::Decl(decl) => self.class_value(decl),
            _ => self.outside_name(dotted, Label::default()),
        })
    }
}

impl crate::summary::run::Request<'_> {
    /// The value of a part of the request that the route alone settles.
    pub fn settles(&self, value: &Term) -> Option<Term> {
        let lacks = |name: &str| {
            !self.is_for_any_route
                && self.entries.iter().all(|entry| match &entry.trigger {
                    Trigger::Route { path, prefix_unknown: false, .. } => {
                        !path.contains(&format!("{{{name}}}")) && !path.contains("{wildcard}")
                    }
                    _ => false,
                })
        };
        match (&value.op, value.parts.first().map(|owner| &owner.op)) {
            (Op::Request(Part::Method), _) => self.method.clone().map(Term::text),
            (Op::Field(name), Some(Op::Request(Part::Path)))
                if name.starts_with(char::is_alphabetic)
                    && lacks(name)
                    && value.label.sort == Sort::Text =>
            {
                Some(Term::text(""))
            }
            _ => None,
        }
    }
}
