//! What the common assertion libraries claim, by the words in their names.

use super::value::{Claim, Claims, Subject, Value};
use super::walk::Walk;
use crate::ir::*;
use crate::library::http::status_of_reason;
use crate::words::split;

impl Walk<'_> {
    pub fn is_http(&self, action: usize) -> bool {
        self.actions.get(action).is_some_and(|it| !matches!(it.subject, Subject::Function(_)))
    }

    pub fn last_http(&self) -> Option<usize> {
        (0..self.actions.len()).rfind(|action| self.is_http(*action))
    }

    /// A status or a text that is read from a recorder is that of the last request.
    pub fn claim(&mut self, action: Option<usize>, claim: Claim) {
        let action = match claim {
            Claim::Status(_) => action.filter(|it| self.is_http(*it)).or_else(|| self.last_http()),
            Claim::Says(_) => {
                action.or_else(|| self.last_http().filter(|it| Some(*it) == self.last_action()))
            }
            _ => action,
        };
        if let Some(action) = action.and_then(|it| self.actions.get_mut(it)) {
            action.claims.push(claim);
        }
    }

    pub fn condition(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let action = left.action.or(right.action);
        let implies = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let mut implies = [agreement(&[&left, &right]), Claims::new()];
                if right.is_null && self.language() == Language::Go {
                    implies = [vec![(action, Claim::Succeeds)], vec![(action, Claim::Fails)]];
                }
                implies.rotate_left(usize::from(op == BinaryOp::NotEqual));
                implies
            }
            BinaryOp::In => [
                left.text.map(|text| (action, Claim::Says(text))).into_iter().collect(),
                Claims::new(),
            ],
            BinaryOp::And => [[left.implied(true), right.implied(true)].concat(), Claims::new()],
            BinaryOp::Or => [Claims::new(), [left.implied(false), right.implied(false)].concat()],
            _ => Default::default(),
        };
        Value::implying(action, implies)
    }

    /// `isinstance(e, X)`, and the parts of `matches!(result, Err(E::X))`.
    pub fn class_test(&mut self, value: NodeId, class: NodeId) -> Value {
        let action = self.value(value).action;
        let claim = match self.facts().last_name(class).map(Name::as_str) {
            Some("Ok") => Some(Claim::Succeeds),
            Some("Err") => Some(Claim::Fails),
            _ => self.value(class).error.map(Claim::Error),
        };
        Value::implying(action, [claim.map(|it| (action, it)).into_iter().collect(), Claims::new()])
    }

    /// Notes what a call asserts, if it is an assertion or a test of a result.
    pub fn assertion(
        &mut self,
        name: &str,
        call: &Call,
        receiver: &Value,
        args: &[Value],
    ) -> Option<Value> {
        let action = receiver.action.or_else(|| args.iter().find_map(|it| it.action));
        let operands = || std::iter::once(receiver).chain(args).collect::<Vec<_>>();
        let implying = |claims: Claims| Some(Value::implying(action, [claims, Claims::new()]));
        match name {
            "is_ok" => return implying(vec![(action, Claim::Succeeds)]),
            "is_err" => return implying(vec![(action, Claim::Fails)]),
            "Is" | "As" | "contains" | "Contains" | "includes"
                if !receiver.is_expected && !self.is_assertion(name, call) =>
            {
                return implying(agreement(&operands()));
            }
            "unwrap" | "expect" | "unwrap_err" | "expect_err"
                if self.language() == Language::Rust =>
            {
                self.claim(
                    receiver.action,
                    if name.ends_with("err") { Claim::Fails } else { Claim::Succeeds },
                );
                return Some(receiver.clone());
            }
            _ => {}
        }
        if let Some(status) = self.fluent_status(name, call, receiver, args) {
            self.claim(action, Claim::Status(status));
        } else if !receiver.is_expected && !self.is_assertion(name, call) {
            return None;
        }
        if let ("expect" | "assertThat", [subject, ..]) = (name, args)
            && receiver.action.is_none()
        {
            return Some(Value { is_expected: true, ..subject.clone() });
        }
        let claims = self.claims(name, call, &operands());
        if action.is_none()
            && self.language() == Language::Python
            && name.to_lowercase().contains("raises")
        {
            self.pending.extend(claims.into_iter().map(|(_, claim)| claim));
        } else {
            claims.into_iter().for_each(|(action, claim)| self.claim(action, claim));
        }
        Some(Value {
            is_expected: receiver.is_expected || name.starts_with("assertThat"),
            ..Value::of(action)
        })
    }

    fn is_assertion(&self, name: &str, call: &Call) -> bool {
        let facts = self.facts();
        let through_library = matches!(facts[call.callee].kind, NodeKind::Member { object, .. }
        if facts.last_name(object).is_some_and(|it| matches!(
            it.as_str(),
            "assert" | "require" | "Assert" | "Require"
        )));
        through_library
            || name == "raises"
            || ["assert", "expect", "andExpect"].iter().any(|start| name.starts_with(start))
    }

    /// `.expect(404)`, `.Status(404)`, `status().isNotFound()`, `assertRedirects(…)`.
    fn fluent_status(
        &self,
        name: &str,
        call: &Call,
        receiver: &Value,
        args: &[Value],
    ) -> Option<u16> {
        let of_response = receiver.action.is_some_and(|it| self.is_http(it));
        let named = || {
            call.args.iter().zip(args).find(|(arg, _)| arg.name.as_deref() == Some("status_code"))
        };
        match name {
            "assertRedirects" => named().map_or(Some(302), |(_, it)| it.code),
            "assertContains" | "assertNotContains" if self.language() == Language::Python => {
                named().map_or(Some(200), |(_, it)| it.code)
            }
            "is" | "isEqualTo" if receiver.is_status => args.first()?.code,
            "expect" | "Status" | "status" | "statusCode" | "expectStatus" | "hasStatus"
            | "assert_status"
                if of_response =>
            {
                args.first()?.code
            }
            _ if receiver.is_status => status_of_reason(name.strip_prefix("is")?),
            _ => status_of_reason(name.strip_prefix("assert_status_")?),
        }
    }

    fn claims(&self, name: &str, call: &Call, operands: &[&Value]) -> Claims {
        let action = operands.iter().find_map(|it| it.action);
        let words = split(name);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let is_negative = has(&["no", "not", "ne", "false", "falsy"]);
        let is_about_failure = has(&[
            "throw",
            "throws",
            "thrown",
            "raises",
            "rejects",
            "error",
            "err",
            "exception",
            "panics",
        ]);
        let is_go = self.language() == Language::Go;
        if is_negative || has(&["nil"]) {
            let succeeds = is_about_failure || is_go && !is_negative;
            let claim = if succeeds { Some(Claim::Succeeds) } else { None };
            return claim.map(|it| (action, it)).into_iter().collect();
        }
        if has(&["greater", "less", "above", "below"]) {
            return Claims::new();
        }
        let mut claims: Claims = operands.iter().flat_map(|it| it.implied(true)).cloned().collect();
        claims.extend(agreement(operands));
        // Where failure is an exception, a test that goes on to look at the result saw none.
        let throws = !matches!(self.language(), Language::Go | Language::Rust);
        let looks_at_failure = || {
            let text = self.known.program.text(self.file.node(call.callee));
            text.contains(".rejects")
                || text.contains(".not")
                || has(&["null", "none", "undefined"])
        };
        if is_about_failure || throws && looks_at_failure() {
            claims.push((action, Claim::Fails));
        } else if throws || has(&["ok"]) {
            claims.push((action, Claim::Succeeds));
        }
        claims
    }
}

/// What follows from these values being equal, or one being part of another.
fn agreement(operands: &[&Value]) -> Claims {
    let action = operands.iter().find_map(|it| it.action);
    if let Some(status) = operands.iter().find(|it| it.is_status) {
        // A snapshot spells it out: "404 Not Found".
        let code =
            |it: &&Value| it.code.or_else(|| it.text.as_ref()?.split_once(' ')?.0.parse().ok());
        return operands
            .iter()
            .find_map(code)
            .map(|it| (status.action, Claim::Status(it)))
            .into_iter()
            .collect();
    }
    let errors = operands.iter().filter_map(|it| it.error.clone()).map(Claim::Error);
    let texts =
        operands.iter().flat_map(|it| it.text.iter().chain(&it.texts)).cloned().map(Claim::Says);
    errors.chain(texts).map(|claim| (action, claim)).collect()
}
