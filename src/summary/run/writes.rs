//! Assignments: which writes to a field are status transitions, and which compute something.

use super::frame::Frame;
use super::{Call, Runner, Slot};
use crate::ir::{BinaryOp, DeclKind, NodeId, NodeKind};
use crate::summary::rule::{Outcome, Rule, SetRole, Site, Summary};
use crate::summary::vocabulary::{is_state_name, is_upper_case};
use crate::term::{Op, Sort, Term};
use crate::words;

/// Flags that an object keeps about itself.
const BOOKKEEPING: &[&str] = &["cached", "changed", "dirty", "initialized", "loaded", "modified"];

impl Runner<'_> {
    pub(super) fn run_assign(
        &mut self,
        node: NodeId,
        target: NodeId,
        op: Option<BinaryOp>,
        value: NodeId,
    ) {
        let mut new = self.eval(value);
        if let Some(op) = op {
            let old = self.eval(target);
            new = match op {
                BinaryOp::Or | BinaryOp::Coalesce => Term::choice([(old.is_set(), old)], new),
                _ => Term::arithmetic(op, &old, &new),
            };
        }
        let new = if op.is_some() && is_formula(&new) {
            new.relabel(|label| label.formula = Some(self.at(node)))
        } else {
            self.as_formula(new, value)
        };
        let (owner, field) = match &self.frame.facts[target].kind {
            NodeKind::Local(local) => return self.bind(*local, new),
            NodeKind::Member { object, name } => {
                let owner = self.eval(*object);
                self.note_session_entry(&owner, &Term::text(name.clone()), node);
                self.note_scope_entry(&owner, &new, node);
                if self.assign_outside(*object, &owner, name, &new, node) {
                    return;
                }
                // An error takes its fields along when it is thrown.
                if let NodeKind::Local(local) = self.frame.facts[*object].kind
                    && matches!(&owner.op, Op::Record(class) if class.is_error)
                {
                    let changed = owner.with_fields(&[Term::named(name.clone(), new)]);
                    return self.values.set(Slot::Local(self.frame.file, local), changed);
                }
                (owner, name.clone())
            }
            // Rust's `*response.status_mut() = …`.
            NodeKind::Call(call)
                if let NodeKind::Member { object, name } = &self.frame.facts[call.callee].kind =>
            {
                let owner = self.eval(*object);
                self.assign_outside(*object, &owner, name, &new, node);
                return;
            }
            NodeKind::Name(name) if self.frame.language == crate::ir::Language::Java => {
                (self.this(), name.clone())
            }
            NodeKind::Index { object, index } => {
                let (owner, key) = (self.eval(*object), self.eval(*index));
                self.note_session_entry(&owner, &key, node);
                self.note_scope_entry(&owner, &new, node);
                if let NodeKind::Local(local) = self.frame.facts[*object].kind
                    && owner.parts.is_empty()
                    && matches!(owner.op, Op::Record(_) | Op::List)
                {
                    return self.values.set(
                        Slot::Local(self.frame.file, local),
                        Term::labelled(Op::Appended, vec![new], owner.label.clone()),
                    );
                }
                match key.as_text() {
                    Some(field) if is_state_name(field) || owner.label.entity.is_some() => {
                        (owner, field.clone())
                    }
                    // An entry of a plain map is a local by another name.
                    Some(field) => {
                        return self
                            .values
                            .set(Slot::Field(owner.field(field, Default::default())), new);
                    }
                    None => return self.store_in_map(&owner, new, node),
                }
            }
            _ => return,
        };
        self.write_field(
            Term::labelled(Op::Field(field), vec![owner], self.label_of(target)),
            new,
            node,
        );
    }

    /// Whether a model knows what the assignment does. A response that it changes stays in its
    /// local.
    fn assign_outside(
        &mut self,
        object: NodeId,
        owner: &Term,
        name: &crate::ir::Name,
        value: &Term,
        node: NodeId,
    ) -> bool {
        let Some(changed) = self.modelled_assignment(owner, name, value, node) else {
            return false;
        };
        if let NodeKind::Local(local) = self.frame.facts[object].kind
            && changed.alternatives().iter().any(|(_, case)| case.op == Op::Response)
        {
            self.values.set(Slot::Local(self.frame.file, local), changed);
        }
        true
    }

    /// Marks a value that `node` itself computes from domain values, so that its line can be cited.
    pub(super) fn as_formula(&self, value: Term, node: NodeId) -> Term {
        let computes = match &self.frame.facts[node].kind {
            NodeKind::Binary { .. } | NodeKind::Not(_) => is_formula(&value),
            NodeKind::Call(_) => {
                value.label.formula.is_none() && is_formula(&value) || self.is_derivation(node)
            }
            NodeKind::If { .. } => {
                value.op == Op::Choice
                    && value.cases().all(|case| {
                        case.as_number().is_some() && case.as_status().is_none() || is_formula(case)
                    })
            }
            _ => false,
        };
        if computes { value.relabel(|label| label.formula = Some(self.at(node))) } else { value }
    }

    /// Hashing and normalising are rules, although they are no arithmetic.
    fn is_derivation(&self, call: NodeId) -> bool {
        let name = self.frame.facts.last_name(call);
        let has = |wanted: &[&str]| name.is_some_and(|name| words::has_word(name, wanted));
        has(&["hash", "hashpw", "encrypt", "normalize", "normalise", "slugify"])
            && !has(&["compare", "verify", "check", "map", "set", "code"])
            && self
                .frame
                .facts
                .call(call)
                .is_some_and(|syntax| !syntax.args.is_empty() || !has(&["get"]))
            || has(&["password"])
                && has(&["create", "encode", "make", "generate"])
                && !has(&["token", "email", "reset"])
    }

    pub(super) fn write_field(&mut self, target: Term, value: Term, node: NodeId) {
        let (Op::Field(field), [owner]) = (&target.op, target.parts.as_slice()) else { return };
        let setter = self.call_of_setter(node);
        let is_setter = setter.is_some();
        let (site, depth) =
            setter.map_or((self.site(node), self.frame.depth), |it| (it.0, it.1.depth));
        let caller = setter.map(|(_, caller)| (caller.owner, caller.via));
        self.values.set(Slot::Field(target.clone()), value.clone());
        if self.frame.is_stub() || matches!(owner.op, Op::Request(_)) || self.is_answering() {
            return;
        }
        self.note_change(&target, site);
        if matches!(owner.op, Op::Record(_)) {
            // The state that a constructor gave is not the one that the new entity is stored with.
            let is_overwritten = |rule: &Rule| match &rule.outcome {
                Outcome::Set { target: first, role: SetRole::InitialState, .. } => {
                    rule.depth > depth
                        && first.op == target.op
                        && first.parts[0].label.entity == owner.label.entity
                }
                _ => false,
            };
            self.found.rules.retain(|rule| !is_overwritten(rule));
        }
        let is_marked =
            self.world.mark(self.at(node)).is_some_and(|mark| mark.node("transition").is_some());
        let is_constructor = self.program[self.frame.function].kind == DeclKind::Constructor;
        let is_entity = owner.label.entity.is_some_and(|class| self.world.is_entity(class));
        if self.world.is_service_value(owner) && !is_entity
            || owner.label.entity.is_some()
                && !is_entity
                && !(is_marked && matches!(value.op, Op::Symbol(..)))
        {
            return;
        }
        // An entity that a store has put together again is no new one.
        let is_own_change = !is_setter
            && is_entity
            && !is_constructor
            && self.frame.this.as_ref() == Some(owner)
            && owner.parts.iter().any(Term::holds_unfollowed);
        let role = match role_of(field, &target, &value, is_marked, is_entity) {
            role if is_own_change => role,
            SetRole::State if is_constructor || matches!(owner.op, Op::Record(_)) => {
                if is_state_name(field) && (value.is_constant() || is_fixed_state(&value)) {
                    SetRole::InitialState
                } else {
                    return;
                }
            }
            _ if is_constructor => return,
            SetRole::Plain
                if !is_entity
                    || value.as_bool().is_some()
                    || !matches!(owner.root().op, Op::This | Op::Param { .. }) =>
            {
                return;
            }
            role => role,
        };
        let mut rule = self.rule(Outcome::Set { target, value, role }, site);
        if let Some((owner, via)) = caller {
            (rule.owner, rule.via, rule.depth) = (owner, via, depth);
            self.found.carried_out.push(self.site(node));
        }
        self.emit_rule(rule);
    }

    /// The call and the caller, if `assignment` is all that a method which runs in place does.
    fn call_of_setter(&self, assignment: NodeId) -> Option<(Site, &Frame<'_>)> {
        let (method, facts) = (&self.program[self.frame.body], self.frame.facts);
        let NodeKind::Block { statements, .. } = &facts[method.body?].kind else { return None };
        let returns = |it: &NodeId| matches!(facts[*it].kind, NodeKind::Return(_));
        let is_setter = method.kind == DeclKind::Method
            && method.params.len() == 1
            && statements
                .split_first()
                .is_some_and(|(first, rest)| *first == assignment && rest.iter().all(returns))
            && matches!(facts[assignment].kind, NodeKind::Assign { value, .. } if matches!(
                facts[value].kind,
                NodeKind::Local(_)
            ));
        self.frame.entered.call.zip(self.callers.last()).filter(|_| is_setter)
    }

    /// A write in a callee. A setter's write is the caller's own.
    pub(super) fn lift_write(
        &mut self,
        mut rule: Rule,
        (target, value, role): (Term, Term, SetRole),
        call: &Call,
        summary: &Summary,
    ) {
        let is_setter = summary.rules.len() == 1
            && rule.depth == self.frame.depth + 1
            && rule.is_unconditional()
            && call.args.len() == 1
            && call.args[0] == value;
        if is_setter {
            self.found.carried_out.push(rule.site());
            let value = self
                .frame
                .facts
                .call(call.node)
                .and_then(|syntax| syntax.args.first())
                .map_or(value.clone(), |arg| self.as_formula(value, arg.value));
            return self.write_field(target, value, call.node);
        }
        let after = if rule.is_unconditional() {
            value.clone()
        } else {
            Term::labelled(
                Op::Varying(self.at(call.node)),
                vec![target.clone()],
                target.label.clone(),
            )
        };
        if role == SetRole::State
            && rule.depth == 1
            && value.is_constant() == call.args.contains(&value)
            && call.args.contains(&value)
        {
            rule.cite(self.site(call.node), None);
        }
        if matches!(target.op, Op::Field(_)) {
            self.emit_rule(rule);
            self.values.set(Slot::Field(target.clone()), after);
            self.note_change(&target, self.site(call.node));
        }
    }
}

/// Whether a value is one of a few constants, or the name or number of one.
pub(in crate::summary::run) fn is_fixed_state(value: &Term) -> bool {
    let is_fixed = |case: &Term| {
        matches!(case.root().op, Op::Symbol(..))
            || matches!(&case.op, Op::Global(path, _) if is_constant_name(path))
            || matches!(case.op, Op::Text(_) | Op::Number(_)) && case.as_status().is_none()
    };
    value.alternatives().iter().all(|(_, case)| is_fixed(case))
}

/// A constant whose value is set elsewhere, or a member of an enum that is generated.
fn is_constant_name(path: &str) -> bool {
    let mut parts = path.rsplit('.');
    let (member, owner) = (parts.next().unwrap_or(path), parts.next());
    member.starts_with(char::is_uppercase)
        && !member.starts_with("HTTP")
        && owner.map_or(is_upper_case(member), |it| is_state_name(it) && !it.starts_with("Http"))
}

fn role_of(field: &str, target: &Term, value: &Term, is_marked: bool, is_entity: bool) -> SetRole {
    let last_words = words::split(field);
    let marks_a_moment = last_words.last_chunk().is_some_and(|[what, at]| {
        matches!(at.as_str(), "at" | "on")
            && what.ends_with("ed")
            && !matches!(what.as_str(), "created" | "updated" | "modified" | "used" | "changed")
    });
    let is_scalar = !matches!(value.op, Op::Record(_) | Op::Closure(_) | Op::List)
        && value.label.sort != Sort::Collection
        && (value.as_status().is_none() || is_entity && value.label.name.is_some());
    let is_state = match value.op {
        _ if is_marked || is_state_name(field) => {
            is_scalar
                && (is_entity
                    || matches!(value.op, Op::Symbol(..) | Op::Text(_))
                    || value.as_number().is_none_or(|_| value.label.name.is_some())
                        && is_fixed_state(value)
                    || matches!(
                        (&value.op, &target.parts[0].op),
                        (Op::Param { .. }, Op::Param { .. })
                    ))
        }
        Op::Bool(_)
            if last_words.last().is_some_and(|flag| BOOKKEEPING.contains(&flag.as_str())) =>
        {
            false
        }
        Op::Symbol(..) | Op::Bool(_) => is_entity,
        Op::Now | Op::Null => {
            marks_a_moment && (is_entity || target.parts[0].label.entity.is_none())
        }
        _ => false,
    };
    match () {
        _ if is_state => SetRole::State,
        _ if value.label.formula.is_some()
            && (is_entity
                || target.parts[0].label.entity.is_none()
                    && matches!(target.root().op, Op::Call(_) | Op::Param { .. })) =>
        {
            SetRole::Formula
        }
        _ => SetRole::Plain,
    }
}

/// Arithmetic on values, or a comparison by order; joining texts and counting are neither.
pub(super) fn is_formula(value: &Term) -> bool {
    let is_number = |part: &Term| {
        !matches!(part.label.sort, Sort::Text | Sort::Collection)
            && !matches!(part.op, Op::List | Op::Text(_) | Op::Template)
    };
    match &value.op {
        Op::Arithmetic(op) => {
            use BinaryOp::*;
            matches!(op, Add | Subtract | Multiply | Divide | FloorDivide | Remainder | Power)
                && value.parts.iter().all(is_number)
                && !(*op == Add
                    && value.parts.iter().all(|part| {
                        matches!(part.op, Op::Call(_)) && part.label.sort != Sort::Number
                    }))
        }
        Op::Less { .. } => {
            !value.parts.iter().any(|part| part.as_number() == Some(0.0) || part.op == Op::Count)
        }
        Op::Not | Op::All | Op::Any => value.parts.iter().any(is_formula),
        Op::Call(callee) if callee.decl.is_none() => {
            let is_rounding = matches!(
                callee.name.to_ascii_lowercase().as_str(),
                "min"
                    | "max"
                    | "round"
                    | "floor"
                    | "ceil"
                    | "abs"
                    | "setscale"
                    | "quantize"
                    | "clamp"
            );
            let is_cap =
                ["min", "max", "clamp"].iter().any(|it| callee.name.eq_ignore_ascii_case(it))
                    && value.parts.iter().any(|part| part.as_number() > Some(1.0));
            is_cap
                || is_rounding && value.parts.iter().any(is_formula)
                || callee.name == "sum" && value.parts.iter().any(|part| part.op == Op::Projected)
        }
        _ => false,
    }
}
