//! Reads from a store: lookups that fail when nothing matches.

use crate::link::DeclRef;
use crate::summary::rule::{Channel, Condition, Outcome, Rule};
use crate::summary::run::{Call, Runner};
use crate::term::{Callee, Op, Term};
use crate::words;

/// Whether a call puts a stored row into one of its arguments.
pub fn fills_from_store(call: &Call) -> bool {
    matches!(
        call.name.as_str(),
        "First"
            | "Take"
            | "Last"
            | "Find"
            | "Get"
            | "GetContext"
            | "Select"
            | "SelectOne"
            | "Count"
            | "Scan"
    )
}

/// The name of the prepared statement that a call runs: `queries.DeleteUser.Exec(id)`.
pub fn prepared_statement(call: &Call) -> Option<&crate::ir::Name> {
    let runs = ["Exec", "MustExec", "Get", "Select", "Query"]
        .iter()
        .any(|verb| call.name.starts_with(verb));
    match &call.receiver.op {
        Op::Field(name)
            if runs
                && words::split(name).len() > 1
                && crate::summary::vocabulary::is_verb(&words::first_word(name)) =>
        {
            Some(name)
        }
        _ => None,
    }
}

/// The call as a term. One that runs a prepared statement goes by that statement's name.
pub fn as_query(call: &Call) -> Term {
    let Some(statement) = prepared_statement(call) else {
        return call.as_term(None);
    };
    let callee = Callee { name: statement.clone(), decl: None };
    let parts = [Term::global("database")].into_iter().chain(call.args.iter().cloned());
    Term::labelled(Op::Call(callee.into()), parts.collect(), call.label.clone())
}

impl Runner<'_> {
    pub fn query_call(&mut self, call: &Call) -> Option<Term> {
        let error = match call.name.as_str() {
            "get" if matches!(&call.receiver.op, Op::Field(manager) if manager == "objects") => {
                "DoesNotExist"
            }
            "first" | "get_result" | "fetch_one"
                if self.frame.language == crate::ir::Language::Rust && !call.args.is_empty() =>
            {
                return self.row_lookup(call);
            }
            _ => return None,
        };
        let found = self.lookup(call);
        let site = self.site(call.node);
        // Most uses of a bare `get` are of rows that must exist: only a handler makes it a rule.
        if error != "DoesNotExist" || self.is_inside_try(call) {
            self.when(&found.is_set().not(), site, |run| {
                run.raise(Term::error(error, Vec::new()), Channel::Thrown, site)
            });
        }
        Some(found)
    }

    /// A project's `getOrThrow`: however it is written, it rejects where nothing matches.
    pub fn or_throw(&mut self, call: &Call, callee: DeclRef) -> Option<Term> {
        let name = call.name.to_ascii_lowercase().replace('_', "");
        if !["orthrow", "orfail", "or404", "orraise"].iter().any(|suffix| name.ends_with(suffix)) {
            return None;
        }
        let own = self.world.summary_below(callee, self.level)?;
        let raises = |rule: &&Rule| {
            matches!(
                &rule.outcome,
                Outcome::Raise { error, .. } if error.class().is_some()
            )
        };
        let mut rejections = own.rules.iter().filter(raises);
        if rejections.clone().any(|rule| rule.when().literal().0.op == Op::IsSet)
            || own.rules.iter().any(|rule| rule.outcome.is_change())
        {
            return None;
        }
        let inner = self
            .program
            .callees(callee)
            .filter_map(|inner| self.world.summary_below(inner, self.level))
            .flat_map(|inner| &inner.rules);
        let stated = rejections.next().or_else(|| inner.into_iter().find(raises))?;
        let Outcome::Raise { error, channel: Channel::Thrown } = &stated.outcome else {
            return None;
        };
        let constants = error.parts.iter().filter(|part| !part.holds_param()).cloned().collect();
        let (found, site) = (self.lookup(call), self.site(call.node));
        self.found.carried_out.push(stated.site());
        self.when(&found.is_set().not(), site, |run| {
            run.raise(Term::new(error.op.clone(), constants), Channel::Thrown, site)
        });
        Some(found)
    }

    fn lookup(&self, call: &Call) -> Term {
        let class = call.args.iter().chain([call.receiver.root()]).find_map(|arg| match arg.op {
            Op::Global(_, Some(class)) if self.program[class].kind.is_type() => Some(class),
            _ => None,
        });
        Term::found(&call.receiver, call.args.clone(), call.label.entity.or(class))
    }

    fn is_inside_try(&self, call: &Call) -> bool {
        let span = self.frame.facts[call.node].span;
        let later = self.frame.facts.nodes[call.node.index()..]
            .iter()
            .take_while(|node| node.span.start < self.program[self.frame.function].span.end);
        later.take(400).any(|node| {
            let crate::ir::NodeKind::Try { body, .. } = node.kind else { return false };
            let tried = self.frame.facts[body].span;
            (tried.start..tried.end).contains(&span.start)
        })
    }

    /// Diesel and sqlx give an error for a missing row, which code that handles it may single out.
    fn row_lookup(&mut self, call: &Call) -> Option<Term> {
        let found = call.as_term(None);
        let name = if call.name == "fetch_one" { "RowNotFound" } else { "NotFound" };
        let mut rule = self.rule(
            Outcome::Raise {
                error: Term::leaf(Op::Symbol(name.into(), None)),
                channel: Channel::Returned,
            },
            self.site(call.node),
        );
        rule.conditions.push(Condition::new(found.is_set().not()));
        if self.effect_of(call, None, None).is_some() {
            return None;
        }
        self.failures.implied.push((found.clone(), rule));
        Some(found)
    }

    /// The line, inside a call, on which a key is written.
    pub fn line_of_key(&self, call: &Call, key: &str) -> Option<crate::summary::rule::Site> {
        let syntax = self.frame.facts.call(call.node)?;
        let inside = (syntax.callee.0..call.node.0).map(crate::ir::NodeId);
        let mut keys = inside.filter(|node| {
            matches!(
                &self.frame.facts[*node].kind,
                crate::ir::NodeKind::Text(text) if text == key
            )
        });
        syntax.named(key).or_else(|| keys.next_back()).map(|node| self.site(node))
    }
}
