//! Calls that check a value against its declared rules.

use super::{Attempt, Call, Runner};
use crate::declared::{self, Check, Checking};
use crate::ir::{Language, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning};
use crate::model::EvidenceKind;
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::term::{Class, Op, Term};

/// The condition that some check fails, and the lines that declare the checks.
pub fn violation(checks: &[Check]) -> (Term, Vec<Site>) {
    let stated = |check: &Check| {
        Term::leaf(Op::Stated {
            words: crate::phrase::demands::violation(check).into(),
            meaning: check.meaning.as_str().into(),
        })
    };
    (
        Term::any(checks.iter().map(stated)),
        checks.iter().map(|check| Site { file: check.file, line: check.line }).collect(),
    )
}

fn malformed() -> Term {
    Term::leaf(Op::Stated { words: "the request is malformed".into(), meaning: "malformed".into() })
}

/// What `safeParse` gives for a schema that was handed in: only that the input may not match it.
fn unknown_schema_result(call: &Call) -> Term {
    let stated = Op::Stated {
        words: "the input does not match its schema".into(),
        meaning: "schema".into(),
    };
    let mismatch = Term::new(stated, vec![call.receiver.clone()]);
    let data = Term::labelled(Op::Global("request".into(), None), Vec::new(), call.label.clone());
    let class = Class { lineage: Vec::new(), decl: None, is_error: false };
    Term::new(
        Op::Record(class.into()),
        vec![Term::named("success", mismatch.not()), Term::named("data", data)],
    )
}

impl Runner<'_> {
    pub(super) fn validation_call(&mut self, call: &Call) -> Option<Term> {
        let name = call.name.as_str();
        match self.language {
            Language::Go
                if name.starts_with("Bind")
                    || name.starts_with("ShouldBind")
                    || name == "MustBindWith" =>
            {
                self.bind_request(call)
            }
            Language::Go if matches!(name, "Struct" | "Validate") => {
                let raise = self.invalid(
                    &self.checks_of(call.arg(0)?),
                    "ValidationErrors",
                    Channel::Returned,
                    call,
                )?;
                Some(Term::leaf(Op::Caught(self.attempt_with(raise, call))))
            }
            Language::Rust if name == "validate" => {
                let raise = self.invalid(
                    &self.checks_of(&call.receiver),
                    "ValidationErrors",
                    Channel::Returned,
                    call,
                )?;
                Some(Term::new(Op::Attempt(self.attempt_with(raise, call)), vec![Term::null()]))
            }
            Language::TypeScript
                if matches!(
                    name,
                    "parse"
                        | "parseAsync"
                        | "safeParse"
                        | "safeParseAsync"
                        | "validateAsync"
                        | "validateSync"
                        | "validate"
                ) =>
            {
                self.parse_schema(call)
            }
            Language::Python if name == "is_valid" && call.named("raise_exception").is_some() => {
                let raise = self.invalid(
                    &self.checks_of(&call.receiver),
                    "ValidationError",
                    Channel::Thrown,
                    call,
                )?;
                self.emit_rule(raise);
                Some(Term::bool(true))
            }
            _ => None,
        }
    }

    /// A schema that is handed on stands for its checks, however large it is.
    pub(super) fn schema_at(&self, node: NodeId, schema: Term) -> Term {
        let checks = declared::checks_of_schema(self.program, self.at(node));
        if checks.is_empty() {
            return if schema.op == Op::Schema { schema } else { Term::leaf(Op::Schema) };
        }
        let all = |part: fn(&Check) -> &str| checks.iter().map(part).collect::<Vec<_>>();
        let mut meanings = all(|check| &check.meaning);
        meanings.sort_unstable();
        let words = checks
            .iter()
            .map(crate::phrase::demands::violation)
            .collect::<Vec<_>>()
            .join("; or ")
            .into();
        Term::new(
            Op::Schema,
            vec![Term::leaf(Op::Stated { words, meaning: meanings.join("\n").into() })],
        )
    }

    fn checks_of(&self, value: &Term) -> Vec<Check> {
        value
            .label
            .entity
            .map(|class| declared::checks_of_type(self.program, class, &Checking::default()))
            .unwrap_or_default()
    }

    fn invalid(
        &self,
        checks: &[Check],
        class: &str,
        channel: Channel,
        call: &Call,
    ) -> Option<Rule> {
        let (condition, sites) = violation(checks);
        let mut rule = self.rule(
            Outcome::Raise { error: Term::error(class, Vec::new()), channel },
            self.site(call.node),
        );
        rule.conditions.push(Condition::new(condition));
        sites.into_iter().for_each(|site| rule.cite(site, Some(EvidenceKind::Guard)));
        (!checks.is_empty()).then_some(rule)
    }

    fn attempt_with(&mut self, raise: Rule, call: &Call) -> u32 {
        self.add_attempt(Attempt {
            subject: call.as_term(None),
            raises: vec![raise],
            may_fail: false,
            always_fails: false,
        })
    }

    /// gin checks `binding` tags as it binds, and its `Bind…` answers 400 itself. Echo only binds.
    fn bind_request(&mut self, call: &Call) -> Option<Term> {
        let imports =
            |name: &str| self.facts.imports.iter().any(|import| import.module.contains(name));
        let is_gin = imports("gin-gonic");
        // An LDAP connection has a `Bind` too.
        if call.args.len() > 1 && !call.name.ends_with("With") && call.owner_name() != "render" {
            return None;
        }
        let target = self.label_of(self.facts.call(call.node)?.positional().next()?).entity;
        let checks = target
            .filter(|_| is_gin)
            .map(|class| declared::checks_of_type(self.program, class, &Checking::default()))
            .unwrap_or_default();
        let (broken, sites) = violation(&checks);
        let (condition, site) = (Term::any([malformed(), broken]), self.site(call.node));
        let answers = is_gin && !call.name.starts_with("Should");
        let outcome = match answers {
            true => {
                Outcome::Respond { status: Term::number(400.0), body: Term::null(), refuses: true }
            }
            false if imports("labstack/echo") => Outcome::Raise {
                error: Term::error("HTTPError", vec![Term::number(400.0)]),
                channel: Channel::Returned,
            },
            false => Outcome::Raise {
                error: Term::error("error", Vec::new()),
                channel: Channel::Returned,
            },
        };
        let mut rule = self.rule(outcome, site);
        rule.conditions.push(Condition::new(condition));
        sites.into_iter().for_each(|site| rule.cite(site, Some(EvidenceKind::Guard)));
        if answers {
            self.emit_rule(rule);
            return Some(Term::null());
        }
        Some(Term::leaf(Op::Caught(self.attempt_with(rule, call))))
    }

    fn parse_schema(&mut self, call: &Call) -> Option<Term> {
        let NodeKind::Member { object, .. } = self.facts[self.facts.call(call.node)?.callee].kind
        else {
            return None;
        };
        let checks = declared::checks_of_schema(self.program, self.at(object));
        if checks.is_empty() && call.name.starts_with("safeParse") {
            return Some(unknown_schema_result(call));
        }
        let is_zod = call.name.to_ascii_lowercase().contains("parse");
        let returns_error = call.name.starts_with("safe") || call.name == "validate";
        let channel = if returns_error { Channel::Returned } else { Channel::Thrown };
        let raise = self.invalid(
            &checks,
            if is_zod { "ZodError" } else { "ValidationError" },
            channel,
            call,
        )?;
        let value = call.arg(0)?.clone();
        if returns_error {
            return Some(Term::new(Op::Attempt(self.attempt_with(raise, call)), vec![value]));
        }
        self.emit_rule(raise);
        Some(value)
    }

    /// What Spring's `BindingResult` reports: that a `@Valid` parameter breaks its rules.
    pub(super) fn invalid_parameter(&self) -> Option<Term> {
        let params = &self.program[self.function].params;
        let validated = params.iter().find(|param| {
            ["Valid", "Validated"]
                .iter()
                .any(|name| self.facts.annotation(&param.annotations, name).is_some())
        })?;
        let class: DeclRef =
            self.world.label(self.program.type_of_local(self.file, validated.local)).entity?;
        let (broken, _) =
            violation(&declared::checks_of_type(self.program, class, &Checking::default()));
        let has_own_validator = matches!(
            self.program
                .member(&Meaning::Decl(self.program.class_of(self.function)?), "initBinder"),
            Meaning::Decl(_)
        );
        let unbound = Term::leaf(Op::Stated {
            words: "the form does not pass validation".into(),
            meaning: "invalid form".into(),
        });
        Some(if broken.as_bool().is_some() || has_own_validator { unbound } else { broken })
    }
}
