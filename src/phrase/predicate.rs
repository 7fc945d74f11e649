//! Finds what a flag or a predicate is about.

use super::checks::is_check_verb;
use super::noun::{CALLER, REQUEST};
use super::quality::{as_quality, is_adjective};
use super::{Speaker, be};
use crate::summary::vocabulary::is_verb;
use crate::term::{Op, Sort, Term};
use crate::words;

impl Speaker<'_> {
    pub(super) fn named_test(&self, call: &Term, holds: bool) -> String {
        self.statement(call, holds).unwrap_or_else(|| self.check(call, holds))
    }

    /// Whether a predicate's name reads as a clause.
    pub(super) fn is_statement(&self, call: &Term) -> bool {
        self.statement(call, true).is_some()
            || matches!(
                &call.op,
                Op::Call(callee) if is_check_verb(&words::first_word(&callee.name))
            )
    }

    pub(super) fn statement(&self, value: &Term, holds: bool) -> Option<String> {
        if matches!(&value.op, Op::Call(callee) if callee.name == "validate_on_submit") {
            return Some(format!("{} valid form is submitted", if holds { "a" } else { "no" }));
        }
        if let (Op::Call(callee), [rows]) = (&value.op, value.parts.as_slice())
            && callee.name == "exists"
            && matches!(
                &rows.op,
                Op::Field(name) | Op::Global(name, _) if name.ends_with("objects")
            )
        {
            return Some(format!(
                "{} {} is stored",
                if holds { "some" } else { "no" },
                self.found_noun(value)
            ));
        }
        if let (Op::Call(callee), [_, path]) = (&value.op, value.parts.as_slice())
            && matches!(callee.name.as_str(), "exists" | "existsSync")
            && callee.decl.is_none()
        {
            return Some(format!(
                "{} {}",
                self.noun(path),
                if holds { "exists" } else { "does not exist" }
            ));
        }
        if let Op::Call(callee) = &value.op {
            if words::first_word(&callee.name) == "exists"
                && value.parts.len() > 1
                && self.reads_store(value)
            {
                return Some(self.found(value, holds));
            }
            // A permission class is known by its name alone.
            if callee.name.ends_with("_permission")
                && let Some(class) = value.parts[0].class().filter(|it| !it.lineage.is_empty())
            {
                let (meets, name) =
                    (if holds { "meets" } else { "does not meet" }, words::humanize(class.name()));
                return Some(format!("the caller {meets} the \"{name}\" permission"));
            }
        }
        (self.pattern_test(value, holds))
            .or_else(|| self.password_test(value, holds))
            .or_else(|| self.ability_test(value, holds))
            .or_else(|| self.predicate(value, holds))
    }

    /// A flag or a call whose name is a statement about its owner.
    fn predicate(&self, value: &Term, holds: bool) -> Option<String> {
        let (name, owner, args) = match &value.op {
            // Java's `isReady.test(task)`.
            Op::Call(callee)
                if callee.name == "test"
                    && let Op::Field(held) = &value.parts[0].op
                    && held.starts_with("is") =>
            {
                (held, None, &value.parts[1..])
            }
            Op::Field(name) => (name, value.parts.first(), &value.parts[..0]),
            Op::Call(callee) if !self.is_lookup(value) && callee.name != "get" => {
                (&callee.name, value.parts.first(), &value.parts[1..])
            }
            Op::Item(2)
                if matches!(
                    &value.parts[0].op,
                    Op::Call(callee) if callee.name == "BasicAuth"
                ) =>
            {
                return Some(format!(
                    "the request has {}basic-auth credentials",
                    if holds { "" } else { "no " }
                ));
            }
            Op::Item(_)
                if matches!(value.parts[0].op, Op::Call(_))
                    && value.label.name.as_deref().is_none_or(|name| {
                        name == "ok" || name.ends_with("ed") || name == "valid"
                    }) =>
            {
                return Some(self.check(&value.parts[0], holds));
            }
            Op::Param { .. } | Op::Varying(_) | Op::Choice | Op::Item(_) => {
                (value.label.name.as_ref()?, None, &value.parts[..0])
            }
            _ => return None,
        };
        let mut args: Vec<&Term> = args.iter().filter(|arg| !self.world.is_plumbing(arg)).collect();
        let owner = owner.filter(|owner| {
            !self.world.is_service_value(owner)
                || self.noun(owner) == CALLER
                || owner.op == Op::Request(crate::library::Part::Request)
                || matches!(&owner.op, Op::Global(path, _) if path == "flask.request")
        });
        let is_call = matches!(value.op, Op::Call(_));
        let mut words = words::split(name);
        let states = |word: &String| matches!(&**word, "can" | "has" | "exists");
        if words.len() > 2 && words[0] == "check" && words.iter().any(states) {
            words.remove(0);
        }
        // `doesPasswordHaveToBeRenewed` asks what the rest of its name states.
        if words.len() > 3
            && words[0] == "does"
            && words.iter().any(|it| it == "has" || it == "have")
        {
            words.remove(0);
            words.iter_mut().filter(|it| *it == "have").for_each(|it| *it = "has".to_owned());
        }
        // `can_user_edit_page(user_id, page_id)` names its own subject.
        if words.len() > 2 && words[0] == "can" && words[1] == "user" {
            words.remove(1);
        }
        let (verb, rest) = (words.first()?.as_str(), words::join(&words[1..]));
        if let [thing @ .., last] = words.as_slice()
            && last == "exists"
            && !thing.is_empty()
            && !args.is_empty()
        {
            let (thing, keys) = (
                words::join(thing),
                words::list(&args.iter().map(|arg| self.noun(arg)).collect::<Vec<_>>(), "and"),
            );
            return Some(format!(
                "{} exists for {keys}",
                if holds { words::indefinite(&thing) } else { format!("no {thing}") }
            ));
        }
        let whole = words::join(&words);
        if let Some((thing, quality)) =
            whole.split_once(" is ").filter(|_| args.is_empty() && is_call)
        {
            return Some(match quality {
                "logged" | "logged in" | "authenticated" if thing == "user" => {
                    format!("{} signed in", be(CALLER, holds))
                }
                _ => format!("{} {}", be(&format!("the {thing}"), holds), as_quality(quality)),
            });
        }
        if let Some((thing, held)) = whole.split_once(" has ").filter(|_| is_call) {
            return Some(match (held.strip_prefix("all "), holds) {
                (_, false) if held.starts_with("to ") => {
                    format!("the {thing} does not have {held}")
                }
                (Some(needed), false) => format!("the {thing} lacks one of the required {needed}"),
                _ => format!("the {thing} has {}{held}", if holds { "" } else { "no " }),
            });
        }
        // `has_blocked_ip(ip)`.
        if let ([_, quality, kind], [only], None) = (words.as_slice(), args.as_slice(), owner)
            && verb == "has"
            && is_adjective(quality)
            && self.noun(only).to_lowercase().ends_with(kind.as_str())
        {
            return Some(format!("{} {quality}", be(&self.noun(only), holds)));
        }
        // `chore.can_complete(user_id)` asks about the user.
        let is_person = |it: &Term| {
            let noun = self.noun(it);
            let who = noun.trim_end_matches("'s id").trim_end_matches(" id");
            (who == CALLER || who.ends_with(" user")).then(|| who.to_owned())
        };
        if let (Some(thing), ["can", action]) = (owner, &Vec::from_iter(whole.split(' '))[..])
            && is_person(thing).is_none()
            && self.is_about_entity(thing)
            && let Some(who) = args.first().and_then(|it| is_person(it))
        {
            let can = if holds { "can" } else { "cannot" };
            return Some(format!("{who} {can} {action} {}", self.noun(thing)));
        }
        if owner.is_none() && args.is_empty() {
            return unowned(&whole, is_call, holds);
        }
        let subject = owner.or_else(|| {
            let acts = || {
                args.first().map(|first| self.noun(first)).is_some_and(|first| {
                    let who = first.trim_end_matches("'s id").trim_end_matches(" id");
                    who == CALLER || who.ends_with("user")
                })
            };
            (verb == "can" && acts()
                || verb == "is" && (args.len() == 1 || acts())
                || verb == "has"
                    && (args.len() == 2
                        || acts()
                        || rest == "text"
                        || args.len() == 1
                            && (args[0].label.sort == Sort::Object
                                || self.noun(args[0]).ends_with(" id")))
                || args.len() == 2 && matches!(verb, "starts" | "ends" | "equal"))
            .then(|| args.remove(0))
        });
        let subject = match subject.map(|subject| self.noun(subject)) {
            None if verb == "can" => CALLER.to_owned(),
            None if verb == "has" && is_call && !rest.is_empty() => {
                let thing = if holds { words::indefinite(&rest) } else { format!("no {rest}") };
                let keys: Vec<String> = args.iter().map(|arg| self.noun(arg)).collect();
                let is = if words::is_plural(&rest) { "are" } else { "is" };
                return Some(format!("there {is} {thing} for {}", words::list(&keys, "and")));
            }
            Some(id)
                if owner.is_none()
                    && verb != "is"
                    && id.ends_with(" id")
                    && id != "the given id" =>
            {
                id.trim_end_matches("'s id").trim_end_matches(" id").to_owned()
            }
            Some(subject)
                if subject != REQUEST
                    || matches!(verb, "is" | "has")
                        && (is_call && owner.is_none_or(|it| it.label.entity.is_none())
                            || owner.is_some_and(super::request::is_raw_request)) =>
            {
                subject
            }
            _ => {
                return (args.is_empty() && matches!(verb, "is" | "has" | "can" | "should")).then(
                    || {
                        format!(
                            "the given \"{whole}\" flag is {}",
                            if holds { "on" } else { "off" }
                        )
                    },
                );
            }
        };
        self.said_of(&subject, value, &words, &args, holds)
    }
}

/// A predicate with nothing to ask about speaks of the caller or of the system.
fn unowned(name: &str, is_call: bool, holds: bool) -> Option<String> {
    let (is, flag) = (if holds { "is" } else { "is not" }, if holds { "on" } else { "off" });
    let quality = name.strip_prefix("is ");
    Some(match (quality.unwrap_or(name), name.rsplit_once(' ')) {
        ("authenticated" | "authed" | "logged in" | "signed in", _) if is_call => {
            format!("the caller {is} signed in")
        }
        (role @ ("admin" | "admin user" | "staff" | "superuser"), _) if is_call => {
            format!("the caller {is} {}", as_quality(role.trim_end_matches(" user")))
        }
        (state, _)
            if let Some((thing, quality)) = state.rsplit_once(' ')
                && is_adjective(quality)
                && is_call
                && !is_verb(&words::first_word(thing)) =>
        {
            format!("{} {quality}", be(thing, holds))
        }
        (_, Some(_))
            if !is_call
                && ["is ", "has ", "can ", "should "].iter().any(|verb| name.starts_with(verb)) =>
        {
            format!("the \"{name}\" flag is {flag}")
        }
        _ => return None,
    })
}
