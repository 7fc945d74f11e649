//! The traces in one function, constant or class, and the code that it leads to.
//!
//! They are read from the neutral form, so they need nothing to be understood. None holds the name
//! of a local, function, constant or file, and each stays the same when its code moves.

mod limits;
mod stores;

use super::facts::{Facts, is_redirect, is_refusal};
use super::queries::{self, Criterion};
use super::slice::Slice;
use super::values::is_prose;
use super::{lapses, wording};
use crate::declared::rule::plain_key;
use crate::ir::{
    BinaryOp, Call, CallStyle, DeclKind, FileFacts, Language, NodeId, NodeKind, Origin,
};
use crate::library::http;
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program, Type};
use crate::load::Role;
use crate::model::{Print, Spot, Trace, TraceKind, digits_of};
use crate::summary::digest::Digest;
use crate::summary::rule::{EffectKind, Outcome, Rule, Site};
use crate::summary::run::is_logging;
use crate::summary::world::{World, named_owner};
use crate::words;
use rustc_hash::FxHashSet;

/// A constant that is worked out from others is followed this far.
const DEEPEST_CONSTANT: u32 = 6;

/// How far past a closure's body the call that takes it is looked for.
const NEAREST_NODES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Code {
    Decl(DeclRef),
    /// What middleware is given.
    Arguments(NodeRef),
    /// The closures in the expression that makes middleware.
    Callbacks(NodeRef),
    /// What says when a job runs.
    Schedule(NodeRef),
}

/// What the paths of all operations have in them.
pub struct Followed {
    pub sites: FxHashSet<Site>,
    pub handlers: FxHashSet<DeclRef>,
}

#[derive(Default)]
pub struct Reading {
    pub traces: Vec<Trace>,
    /// Each with whether its result decides.
    pub links: Vec<(Code, bool)>,
    pub words: Vec<(Print, String)>,
}

struct Reader<'w> {
    world: &'w World<'w>,
    program: &'w Program,
    followed: &'w Followed,
    file: FileId,
    facts: &'w FileFacts,
    deciding: FxHashSet<NodeId>,
    /// Whether the function stores something, so that an untyped object in it may be a row.
    writes: bool,
    /// Whether an operation's path has a rule of the function. Which line has it would depend on
    /// how the code is wrapped.
    is_followed: bool,
    is_schedule: bool,
    /// The numbers that are compared, that are in a formula, or that limit a query.
    limits: FxHashSet<NodeId>,
    /// Whether every number here is a limit, as in what middleware is given.
    is_setting: bool,
    reading: Reading,
}

pub fn read(world: &World, followed: &Followed, code: Code) -> Reading {
    let (Code::Decl(DeclRef { file, .. })
    | Code::Arguments(NodeRef { file, .. })
    | Code::Callbacks(NodeRef { file, .. })
    | Code::Schedule(NodeRef { file, .. })) = code;
    let program = world.program;
    let mut reader = Reader {
        world,
        program,
        followed,
        file,
        facts: &program[file].facts,
        deciding: FxHashSet::default(),
        writes: false,
        is_followed: false,
        is_schedule: matches!(code, Code::Schedule(_)),
        limits: FxHashSet::default(),
        is_setting: matches!(code, Code::Schedule(_) | Code::Arguments(_)),
        reading: Reading::default(),
    };
    match code {
        Code::Decl(decl) if program[decl].kind.is_callable() => reader.function(decl),
        Code::Decl(decl) if program[decl].kind.is_type() => reader.class(decl),
        Code::Decl(decl) => reader.variable(decl),
        Code::Arguments(call) | Code::Schedule(call) => reader.arguments(call.node),
        Code::Callbacks(call) => reader.callbacks(call.node),
    }
    reader.reading.links.sort_unstable();
    reader.reading.links.dedup();
    reader.reading
}

/// Whether a declaration is the project's own running code.
pub fn is_watched(world: &World, decl: DeclRef) -> bool {
    let program = world.program;
    !program.is_stub(decl.file)
        && program[decl.file].source.role == Role::Production
        && world.is_read(decl.file)
        && !program.is_test(decl)
}

pub fn store_key(field: &str, flag: Option<bool>) -> String {
    format!("{} {flag:?}", plain_key(field))
}

fn is_deed(world: &World, rule: &Rule) -> bool {
    rule.outcome.is_change() || is_refusal(world, rule) || is_redirect(rule)
}

fn is_write(rule: &Rule) -> bool {
    matches!(&rule.outcome, Outcome::Effect(effect) if effect.kind.is_write())
}

impl<'w> Reader<'w> {
    fn rules_of(&self, function: DeclRef) -> &'w [Rule] {
        let has_summary =
            self.program[function].kind.is_callable() && self.world.is_read(function.file);
        let summary = has_summary.then(|| self.world.summary(function)).flatten();
        summary.map_or(&[], |summary| &summary.rules)
    }

    fn function(&mut self, function: DeclRef) {
        let decl = &self.program[function];
        for implementation in self.program.implementations(function) {
            self.link(*implementation, false);
        }
        let Some(body) = decl.body else { return self.declared_query(function) };
        let owner = Some(named_owner(self.program, function));
        let owner = owner.filter(|it| self.program[*it].kind.is_callable()).unwrap_or(function);
        // A listener is run by nothing in sight, so its rules are in no other summary.
        let is_listener = owner != function && self.is_listener(function);
        let owner = if is_listener { function } else { owner };
        let rules = self.rules_of(owner);
        self.writes = rules.iter().any(is_write);
        let mut own_lines = self.program[owner].line..=self.program[owner].end_line;
        self.is_followed =
            own_lines.any(|line| self.followed.sites.contains(&Site { file: self.file, line }));
        let changes = rules.iter().filter(|rule| rule.outcome.is_change() || is_redirect(rule));
        let lines: FxHashSet<Site> = changes.flat_map(|it| &it.sites).map(|it| it.0).collect();
        let does = |node: NodeId| {
            lines.contains(&Site { file: self.file, line: self.facts[node].line })
                || self.stored_field(node).is_some()
                || self.calls_deed(node)
        };
        let refusals = rules.iter().filter(|rule| rule.depth == 0 && is_refusal(self.world, rule));
        let refusals: Vec<u32> = refusals.map(|rule| rule.site().line).collect();
        let exits = |node: NodeId| {
            self.facts
                .call(node)
                .is_some_and(|it| matches!(self.facts[it.callee].kind, NodeKind::Name(_)))
                && refusals.contains(&self.facts[node].line)
                && matches!(self.program.meaning(self.file.node(node)), Meaning::External(_))
        };
        let ends_matter = rules.iter().any(|rule| is_deed(self.world, rule));
        let Slice { roots, locals, .. } = Slice::of(self.facts, body, [&does, &exits], ends_matter);
        self.deciding = roots;
        for param in &decl.params {
            param.default.into_iter().for_each(|it| self.visit(it, locals.contains(&param.local)));
        }
        self.visit(body, false);
        self.add_lapses(function);
        if owner == function {
            self.unfollowed_rules(rules);
        }
    }

    fn add_lapses(&mut self, function: DeclRef) {
        let unawaited = lapses::unawaited(self.program, function).into_iter();
        let uncommitted = lapses::uncommitted(self.program, function);
        let all = unawaited.map(|it| (it, "a call that is not awaited"));
        for (node, lapse) in all.chain(uncommitted.map(|it| (it, "a transaction with no commit"))) {
            self.add_limit(lapse, self.facts[node].line, true);
        }
    }

    /// Whether a closure is the last argument of `on` or `once`.
    fn is_listener(&self, closure: DeclRef) -> bool {
        let (facts, end) = (self.facts, self.program[closure].body.map_or(0, NodeId::index));
        let is_given =
            |node: NodeId| matches!(facts[node].kind, NodeKind::Function(it) if it == closure.decl);
        facts.node_ids().skip(end).take(NEAREST_NODES).any(|node| {
            facts.call(node).is_some_and(|call| call.positional().last().is_some_and(is_given))
                && facts.last_name(node).is_some_and(|name| name == "on" || name == "once")
        })
    }

    /// Whether a call refuses, changes something, or says which rows a query finds.
    fn calls_deed(&self, node: NodeId) -> bool {
        let (program, at) = (self.program, self.file.node(node));
        let Some(call) = self.facts.call(node) else { return false };
        let Meaning::Decl(callee) = *program.meaning(at) else {
            return queries::of_call(self.facts, call).is_some();
        };
        let rules = self.rules_of(self.world.dispatch.target(program, at, callee));
        rules.iter().any(|rule| is_deed(self.world, rule))
    }

    fn unfollowed_rules(&mut self, rules: &[Rule]) {
        let mut facts = Facts::new(self.world, "");
        for rule in
            rules.iter().filter(|it| it.depth == 0 && !self.followed.sites.contains(&it.site()))
        {
            let is_decided = is_refusal(self.world, rule)
                || matches!(&rule.outcome, Outcome::Effect(it) if it.kind == EffectKind::File);
            if is_write(rule) || is_decided && !rule.is_unconditional() {
                facts.add_rule(rule);
            }
        }
        for found in facts.found.iter().filter(|it| it.site.file == self.file) {
            let place = Spot { file: self.file.0, line: found.site.line };
            let (digits, label) = (found.print.digits.max(1), found.label.clone());
            let trace = Trace { kind: TraceKind::Rule, digits, place, label, always_counts: true };
            self.reading.traces.push(trace);
            self.reading.words.push((found.print, wording::of(self.world, found)));
        }
    }

    fn variable(&mut self, variable: DeclRef) {
        self.program[variable].body.into_iter().for_each(|value| self.visit(value, false));
    }

    /// What a class declares about its fields, and the methods that only a framework calls.
    fn class(&mut self, class: DeclRef) {
        let program = self.program;
        let is_managed = program.ancestors(class).iter().any(|it| matches!(it, Type::External(..)));
        program.bases(class).iter().filter_map(Type::class).for_each(|base| self.link(base, false));
        for member in program.members(class).iter().copied().filter(|it| it.file == class.file) {
            let decl = &program[member];
            if decl.kind == DeclKind::Field {
                decl.annotations.iter().for_each(|mark| self.named_in(*mark, member));
                self.link_input(&program.type_of_decl(member));
                decl.body.into_iter().filter(|_| is_managed).for_each(|it| self.visit(it, false));
            } else if decl.kind == DeclKind::Method
                && (is_managed || !decl.annotations.is_empty())
                && !self.followed.handlers.contains(&member)
                && !program.is_called_outside_tests(member)
                && !self.world.is_service(class)
            {
                self.link(member, false);
            }
        }
    }

    fn link_input(&mut self, ty: &Type) {
        match ty {
            Type::Project(class, _) if !self.world.stored.contains(class) => {
                self.link(*class, false)
            }
            Type::List(inner) | Type::Optional(inner) => self.link_input(inner),
            _ => {}
        }
    }

    /// The functions and constants that an annotation names, be it in a text.
    fn named_in(&mut self, node: NodeId, scope: DeclRef) {
        let meaning = match &self.facts[node].kind {
            NodeKind::Text(text) => self.program.lookup(scope, text.trim_start_matches(['*', '&'])),
            NodeKind::Call(call) => {
                return call.args.iter().for_each(|arg| self.named_in(arg.value, scope));
            }
            _ => self.program.meaning(self.file.node(node)).clone(),
        };
        match meaning {
            Meaning::Decl(named)
                if matches!(self.program[named].kind, DeclKind::Function | DeclKind::Variable) =>
            {
                self.link(named, true);
            }
            _ => {}
        }
    }

    fn arguments(&mut self, node: NodeId) {
        let Some(call) = self.facts.call(node) else { return };
        call.args.iter().for_each(|arg| self.visit(arg.value, true));
    }

    fn callbacks(&mut self, node: NodeId) {
        match self.facts[node].kind {
            NodeKind::Function(closure) => self.link(self.file.decl(closure), false),
            ref kind => kind.for_each_child(|child| self.callbacks(child)),
        }
    }

    fn link(&mut self, decl: DeclRef, decides: bool) {
        if is_watched(self.world, decl) {
            self.reading.links.push((Code::Decl(decl), decides));
        }
    }

    fn add(&mut self, kind: TraceKind, key: &str, label: &str, line: u32, always_counts: bool) {
        let (digits, place) = (digits_of(Digest::of_text(key)), Spot { file: self.file.0, line });
        let label = label[..label.floor_char_boundary(60)].into();
        let trace = Trace { kind, digits, place, label, always_counts };
        // So that a limit which is only handed on before it is tested can be told from a new one.
        let twin =
            (kind == TraceKind::Limit).then(|| Trace { kind: TraceKind::Other, ..trace.clone() });
        self.reading.traces.extend([trace].into_iter().chain(twin));
    }

    fn add_limit(&mut self, label: &str, line: u32, always_counts: bool) {
        self.add(TraceKind::Limit, label, label, line, always_counts);
    }

    fn add_criteria(&mut self, criteria: Vec<Criterion>, line: u32) {
        for Criterion { table, word } in criteria {
            self.add(TraceKind::Query, &format!("{table} {word}"), &word, line, true);
        }
    }

    fn visit(&mut self, node: NodeId, decides: bool) {
        let (facts, decides) = (self.facts, decides || self.deciding.contains(&node));
        let line = facts[node].line;
        if let Some(number) = self.number(self.file.node(node), 0) {
            let is_limit = self.is_setting || self.limits.contains(&node);
            return self.add_number(number, is_limit, line, decides);
        }
        if let Some((field, value)) = self.stored_field(node) {
            let flag = if let NodeKind::Bool(flag) = facts[value].kind { Some(flag) } else { None };
            self.add(TraceKind::Store, &store_key(field, flag), field, line, true);
        }
        match &facts[node].kind {
            NodeKind::Throw(_) => return,
            NodeKind::Call(call) => return self.call(node, call, decides),
            NodeKind::Text(text) => self.text(text, line, decides),
            NodeKind::Template(parts) => {
                let piece = |it: &NodeId| {
                    if let NodeKind::Text(text) = &facts[*it].kind { text } else { " ? " }
                };
                let whole: String = parts.iter().map(piece).collect();
                if queries::is_sql(&whole) {
                    self.add_criteria(queries::of_sql(&whole, ""), line);
                } else if whole.replace(" ? ", "").contains(' ') {
                    return;
                }
                let holes =
                    parts.iter().filter(|it| !matches!(facts[**it].kind, NodeKind::Text(_)));
                return holes.for_each(|hole| self.visit(*hole, decides));
            }
            NodeKind::Pattern(pattern) => self.add_limit(pattern, line, decides),
            NodeKind::Function(closure) => self.link(self.file.decl(*closure), decides),
            NodeKind::Local(local) if let Origin::Alias(from) = facts[*local].origin => {
                self.visit(from, decides);
            }
            NodeKind::Name(name) | NodeKind::Member { name, .. } => self.name(node, name, decides),
            NodeKind::Binary { op: BinaryOp::Add, .. }
                if let whole = self.joined_text(self.file.node(node), 0)
                    && queries::is_sql(&whole) =>
            {
                self.add_criteria(queries::of_sql(&whole, ""), line);
            }
            NodeKind::Assign { target, value, .. }
                if let NodeKind::Index { index, .. } = facts[*target].kind =>
            {
                self.header([index, *value]);
            }
            NodeKind::Binary { op, left, right } => {
                self.column_test(*left);
                self.comparison(*op, [*left, *right], decides);
            }
            NodeKind::Object(properties) => {
                let rows = properties.iter().filter_map(|it| Some((it.key?, it.value)));
                let rows = Vec::from_iter(rows);
                self.table(&rows, decides);
                for (key, value) in rows {
                    if let NodeKind::Text(key) = &facts[key].kind
                        && self.is_setting
                    {
                        self.switch(key, value, decides);
                    }
                }
                return properties.iter().for_each(|it| self.visit(it.value, decides));
            }
            NodeKind::Index { object, .. } if self.is_path_parameters(*object) => return,
            NodeKind::If { arms, otherwise: None }
                if arms.iter().all(|it| self.only_logs(it.body)) =>
            {
                return;
            }
            NodeKind::If { arms, .. } => arms.iter().for_each(|arm| self.cap(arm)),
            _ => {}
        }
        facts[node].kind.for_each_child(|child| self.visit(child, decides));
    }

    fn only_logs(&self, node: NodeId) -> bool {
        match &self.facts[node].kind {
            NodeKind::Block { statements, value } => {
                statements.iter().chain(value).all(|it| self.only_logs(*it))
            }
            NodeKind::Call(call) => is_logging(self.facts, call),
            _ => false,
        }
    }

    fn call(&mut self, node: NodeId, call: &Call, decides: bool) {
        let (facts, at) = (self.facts, self.file.node(node));
        let name = facts.last_name(call.callee).map_or("", |name| name);
        let line = facts[node].line;
        let mut criteria = None;
        match self.program.meaning(at) {
            _ if is_logging(facts, call) => return,
            Meaning::Decl(class) if self.program[*class].kind.is_type() => {
                self.program.constructor_for(at).into_iter().for_each(|it| self.link(it, decides));
                if self.world.extends_stub(*class) && !self.world.stored.contains(class) {
                    self.link(*class, false);
                }
            }
            Meaning::Decl(field) if self.program[*field].kind == DeclKind::Field => {
                self.add_field(&self.program[*field].name, line, decides);
            }
            Meaning::Decl(callee) => self.link(*callee, decides),
            _ if matches!(name, "Param" | "PathValue" | "URLParam" | "ByName") => return,
            _ if let Some(method) = self.own_query(call) => self.link(method, decides),
            _ => {
                criteria = queries::of_call(facts, call);
            }
        }
        if let [name, value] = &call.args[..]
            && !words::has_word(facts.last_name(call.callee).map_or("", |it| it), &["get"])
        {
            self.header([name.value, value.value]);
        }
        let given: Vec<NodeId> = call.positional().collect();
        match name {
            "of" => self
                .table(&Vec::from_iter(given.as_chunks().0.iter().map(|[a, b]| (*a, *b))), decides),
            "min" | "clamp" => {
                let caps = given.iter().filter_map(|it| self.number(self.file.node(*it), 0));
                for cap in Vec::from_iter(caps.filter(|it| *it > 1.0)) {
                    self.add_limit(&cap.to_string(), line, true);
                }
            }
            // A session stores nothing without one of these.
            "commit" | "begin" if self.program[self.file].source.language == Language::Python => {
                self.add_limit("commit", line, true);
            }
            _ => {}
        }
        let narrows = criteria.is_some();
        if narrows || matches!(name, "min" | "max") {
            self.limits.extend(call.args.iter().map(|arg| arg.value));
        }
        let mut criteria = criteria.unwrap_or_default();
        for unplaced in criteria.iter_mut().filter(|it| matches!(&*it.table, "" | "queryset")) {
            unplaced.table = self.table_of_view(node).unwrap_or_default();
        }
        self.add_criteria(criteria, line);
        match facts[call.callee].kind {
            NodeKind::Member { object, .. } => self.visit(object, decides),
            NodeKind::Local(_) | NodeKind::Call(_) | NodeKind::Function(_) => {
                self.visit(call.callee, decides);
            }
            _ => {}
        }
        let compiles = words::split(name)
            .iter()
            .chain(&self.owner_words(call))
            .any(|word| matches!(&**word, "re" | "reg" | "regex" | "regexp" | "pattern"));
        let is_outside = !matches!(self.program.meaning(at), Meaning::Decl(_));
        for arg in &call.args {
            if let Some(name) = arg.name.as_ref().filter(|_| is_outside && !narrows) {
                self.switch(name, arg.value, decides);
            }
            match &facts[arg.value].kind {
                NodeKind::Text(_) if narrows => {}
                NodeKind::Text(text) if compiles => self.add_limit(text, line, decides),
                _ if call.style == CallStyle::Annotation && arg.name.as_deref() == Some("name") => {
                }
                _ => self.visit(arg.value, decides),
            }
        }
    }

    fn owner_words(&self, call: &Call) -> Vec<String> {
        match self.facts[call.callee].kind {
            NodeKind::Member { object, .. }
                if let NodeKind::Name(owner) = &self.facts[object].kind
                    && matches!(
                        self.program.meaning(self.file.node(object)),
                        Meaning::External(_)
                    ) =>
            {
                words::split(owner)
            }
            _ => Vec::new(),
        }
    }

    fn text(&mut self, text: &str, line: u32, decides: bool) {
        if self.is_schedule && text.contains(|c: char| c.is_ascii_digit() || c == '*') {
            self.add_limit(text, line, true);
        } else if queries::is_sql(text) {
            self.add_criteria(queries::of_sql(text, ""), line);
        } else if !(is_prose(text) || self.is_setting && text.contains("('"))
            && text.contains(char::is_alphanumeric)
        {
            self.add_field(text, line, decides);
        }
    }

    /// A field, a key and the text that names it are one trace.
    fn add_field(&mut self, name: &str, line: u32, decides: bool) {
        let key = plain_key(name.rsplit('.').next().unwrap_or(name));
        if !matches!(&*key, "id" | "length" | "size" | "message" | "body" | "query" | "params") {
            self.add(TraceKind::Other, &key, name, line, decides);
        }
    }

    fn name(&mut self, node: NodeId, name: &str, decides: bool) {
        let (program, line) = (self.program, self.facts[node].line);
        let object = match self.facts[node].kind {
            NodeKind::Member { object, .. } => Some(object),
            _ => None,
        };
        match program.meaning(self.file.node(node)) {
            Meaning::Decl(decl) => match program[*decl].kind {
                DeclKind::Variant => self.add_field(name, line, decides),
                DeclKind::Field if !program[*decl].flags.is_static => {
                    let is_own =
                        object.is_none_or(|it| matches!(self.facts[it].kind, NodeKind::This));
                    let is_data = program.class_of(*decl).is_some_and(|class| {
                        self.world.is_entity(class) && !program[class].name.is_empty()
                            || !is_own && !self.world.is_service(class)
                    });
                    if is_data {
                        self.add_field(name, line, decides);
                    } else if program[*decl].flags.is_constant {
                        self.link(*decl, decides);
                    }
                }
                kind if kind.is_type() => {
                    if self.world.extends_stub(*decl)
                        && !self.world.stored.contains(decl)
                        && object.is_none()
                    {
                        self.link(*decl, false);
                    }
                }
                _ => self.link(*decl, decides),
            },
            Meaning::External(path) if self.is_schedule => {
                self.add(TraceKind::Limit, path, name, line, true);
            }
            Meaning::External(path) => {
                let mut names = path.rsplit(['.', '/']).skip(1);
                let status = names.next().and_then(|owner| http::status_named(owner, name));
                status.into_iter().for_each(|it| self.add_number(it.into(), true, line, decides));
            }
            Meaning::Unknown if object.is_some_and(|it| self.is_data(it)) => {
                self.add_field(name, line, decides);
            }
            _ => {}
        }
    }

    fn is_path_parameters(&self, node: NodeId) -> bool {
        let is_so = |name: &str| matches!(name, "params" | "kwargs" | "Vars" | "path_params");
        match self.facts[node].kind {
            NodeKind::Local(local)
                if let Origin::Let(Some(from)) | Origin::Alias(from) = self.facts[local].origin =>
            {
                self.is_path_parameters(from)
            }
            NodeKind::Local(_) => false,
            _ => self.facts.last_name(node).is_some_and(|name| is_so(name)),
        }
    }

    /// Whether an object's members are named by the data, and not by the code.
    fn is_data(&self, object: NodeId) -> bool {
        let is_typed = matches!(
            self.program.type_of(self.file.node(object)),
            Type::External(..) | Type::Record(_)
        );
        !matches!(self.facts[object].kind, NodeKind::This)
            && !is_typed
            && !self.is_path_parameters(object)
    }
}
