//! Access that is declared: roles in an annotation or a rule, and what decorators attach to a
//! handler.

use super::Scene;
use crate::ir::Name;
use crate::library::{Action, Part};
use crate::link::{DeclRef, Meaning, Program};
use crate::summary::rule::Channel;
use crate::summary::run::Runner;
use crate::term::{Callee, Label, Op, Term};

fn caller() -> Term {
    Term::leaf(Op::Request(Part::Caller))
}

fn granted(kind: &str, name: Term) -> Term {
    Term::new(Op::In, vec![name, caller().field(&Name::from(kind), Label::default())])
}

impl Runner<'_> {
    pub(super) fn demand(&mut self, row: &Action, scene: &Scene) -> Term {
        let given = match self.value_from(&row.value, scene) {
            Some(value) => vec![value],
            None => crate::term::positional(&scene.call.args).cloned().collect(),
        };
        let names = given
            .iter()
            .flat_map(|it| if it.op == Op::List { it.parts.clone() } else { vec![it.clone()] });
        let names: Vec<Term> = names.collect();
        let needs_all =
            self.value_from(&row.all, scene).is_some_and(|it| it.as_bool() == Some(true));
        let holds = match (row.tag.as_deref(), &names[..]) {
            (Some("nobody"), _) => Term::bool(false),
            (Some("expression"), [only]) if let Some(text) = only.as_text() => {
                expression(text, self.program)
            }
            (None, _) | (_, []) => caller().is_set(),
            (Some(kind), _) if needs_all => {
                Term::all(names.iter().map(|it| granted(kind, it.clone())))
            }
            (Some(kind), _) => Term::any(names.iter().map(|it| granted(kind, it.clone()))),
        };
        if holds.as_bool() != Some(true) {
            let (site, is_known) = (self.site(scene.call.node), caller().is_set());
            let status = self.status_from(&row.stranger, scene);
            self.when(&is_known.not(), site, |run| match &status {
                Some(status) => run.send(status.clone(), Term::null(), true, site),
                None => {
                    run.raise(Term::response(Term::null(), Term::null()), Channel::Thrown, site)
                }
            });
            let error = self.error_of(row, scene);
            self.fail_when(
                &holds.given([&is_known].into_iter()).not(),
                error,
                Term::null(),
                row,
                scene,
            );
        }
        caller()
    }

    /// What the decorators of the handler or its class say under a key.
    pub(super) fn attached(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        self.found.answers = true;
        let (key, handler) = (
            self.value_from(&row.key, scene)?,
            self.request.filter(|it| !it.is_for_any_route)?.entry().handler?,
        );
        let declared = match key.op {
            Op::Global(_, decl) => decl,
            _ => key.class_literal().and_then(|_| self.world.exact_class(&key.parts[0])),
        };
        let found = self.annotations_around(handler).into_iter().find_map(|mark| {
            let callee =
                self.program[mark.file].facts.call(mark.node).map(|it| mark.file.node(it.callee));
            let is_it = |node| {
                matches!(
                    self.program.meaning(node),
                    Meaning::Decl(it) if Some(*it) == declared
                )
            };
            if is_it(mark) || callee.is_some_and(is_it) {
                let args = Runner::arguments_at(self.world, mark);
                return Some(match &args[..] {
                    [only] if self.is_script() => only.clone(),
                    [only] if !matches!(only.op, Op::Named(_)) => {
                        Term::object(vec![Term::named("value", only.clone())])
                    }
                    _ => Term::object(args),
                });
            }
            let made = Runner::evaluate(self.world, mark);
            made.find(&mut |part| {
                part.part_named("value").filter(|_| part.part_named("key") == Some(&key))
            })
            .cloned()
        });
        Some(found.unwrap_or_else(Term::null))
    }
}

/// The pieces of `text` between the separators that are outside any bracket or quote.
fn split<'t>(text: &'t str, separators: &[&str]) -> Vec<&'t str> {
    let (mut pieces, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, char) in text.char_indices() {
        match char {
            '\'' | '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ if is_quoted || depth > 0 || at < start => {}
            _ => {
                let starts = |it: &&&str| {
                    text[at..].get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it))
                };
                if let Some(separator) = separators.iter().find(starts) {
                    pieces.push(text[start..at].trim());
                    start = at + separator.len();
                }
            }
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

/// An expression such as `hasRole('A') or @rights.has('b')`, as a condition on the caller.
fn expression(text: &str, program: &Program) -> Term {
    if let pieces @ [_, _, ..] = &split(text, &[" or ", "||"])[..] {
        return Term::any(pieces.iter().map(|it| expression(it, program)));
    }
    if let pieces @ [_, _, ..] = &split(text, &[" and ", "&&"])[..] {
        return Term::all(pieces.iter().map(|it| expression(it, program)));
    }
    if let Some(rest) = text.trim().strip_prefix('!').or(text.trim().strip_prefix("not ")) {
        return expression(rest, program).not();
    }
    let (function, inside) = text
        .trim()
        .strip_suffix(')')
        .and_then(|it| it.split_once('('))
        .unwrap_or((text.trim(), ""));
    let args = split(inside, &[","]);
    let names = args.iter().filter_map(|it| constant(it)).map(Term::text);
    match function {
        "" if !inside.is_empty() => expression(inside, program),
        "permitAll" | "true" | "isAnonymous" => Term::bool(true),
        "denyAll" | "false" => Term::bool(false),
        "isAuthenticated" | "isFullyAuthenticated" | "isRememberMe" => caller().is_set(),
        "hasRole" | "hasAnyRole" => Term::any(names.map(|it| granted("role", it))),
        "hasAuthority" | "hasAnyAuthority" => Term::any(names.map(|it| granted("authority", it))),
        "#oauth2.hasScope" | "#oauth2.hasAnyScope" => {
            Term::any(names.map(|it| granted("scope", it)))
        }
        _ if function.starts_with('@') && names.clone().count() == args.len() => {
            Term::any(names.map(|it| granted("permission", it)))
        }
        _ if let Some(method) = method_of_bean(program, function) => {
            let callee = Callee { name: program[method].name.clone(), decl: Some(method) };
            let given = args.iter().filter(|it| !it.is_empty()).map(|it| argument(it));
            // Whether or not it is handed the caller, it is asked about them.
            let parts =
                [Term::null()].into_iter().chain(given).chain([Term::named("for", caller())]);
            Term::new(Op::Call(callee.into()), parts.collect()).truthy()
        }
        _ => {
            let callee = Callee { name: text.trim().into(), decl: None };
            let given = [caller(), Term::leaf(Op::Request(Part::Path))].into_iter().chain(names);
            Term::new(Op::Call(callee.into()), given.collect()).truthy()
        }
    }
}

/// What `@guard.isOwner` stands for. A bean goes by its class's name, or by its annotation's text.
fn method_of_bean(program: &Program, function: &str) -> Option<DeclRef> {
    let (bean, name) = function.strip_prefix('@')?.split_once('.')?;
    let is_bean = |class: DeclRef| {
        let facts = &program[class.file].facts;
        let mut given = program[class]
            .annotations
            .iter()
            .filter_map(|it| facts.call(*it))
            .flat_map(|it| &it.args);
        program[class].name.eq_ignore_ascii_case(bean)
            || given.any(
                |it| matches!(&facts[it.value].kind, crate::ir::NodeKind::Text(it) if it == bean),
            )
    };
    let files = program.file_ids().filter(|it| program[*it].source.text.contains(name));
    let mut decls =
        files.flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    decls.find(|it| program[*it].name == name && program.class_of(*it).is_some_and(is_bean))
}

fn argument(text: &str) -> Term {
    let (first, fields) = text.split_once('.').unwrap_or((text, ""));
    let start = match first.strip_prefix('#') {
        _ if let Some(constant) = constant(text) => return Term::text(constant),
        Some(name) => Term::leaf(Op::Request(Part::Path)).field(&name.into(), Label::default()),
        None => caller(),
    };
    let fields = fields.split('.').filter(|it| !matches!(*it, "" | "principal"));
    fields.fold(start, |owner, name| owner.field(&name.into(), Label::default()))
}

/// `A` for `'A'`, `@roles.A` and `T(Role).A.name()`.
fn constant(argument: &str) -> Option<&str> {
    let quoted = argument.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    let is_static = argument.starts_with('@') || argument.starts_with("T(");
    let mut names = argument.rsplit('.').filter(|_| is_static);
    quoted.or_else(|| names.find(|it| crate::summary::vocabulary::is_upper_case(it)))
}
