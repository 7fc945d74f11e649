//! Picks a rule's path, methods and other parts out of the arguments of its call.
//!
//! A selector is a position (`0`, `last`), a range (`1..`, `1..last`), or the name of a keyword
//! argument or of a property in an object argument.

use super::eval::{Argument, Evaluator, Held, Use, Value, positional};
use super::path::{self, Piece};
use crate::ir::Language;
use crate::link::Type;
use crate::words;

const PATH_WORDS: [&str; 7] = ["path", "prefix", "url", "uri", "base", "endpoint", "root"];

impl<'p> Evaluator<'p> {
    /// Everything that the selectors under `key` find.
    pub fn pick_all(&mut self, it: &Use<'p>, key: &str) -> Vec<Held> {
        it.rule.settings.words(key).flat_map(|word| self.select(&it.args, word)).collect()
    }

    /// What the first selector that finds anything finds.
    pub fn pick(&mut self, it: &Use<'p>, key: &str) -> Vec<Held> {
        let mut found = it.rule.settings.words(key).map(|word| self.select(&it.args, word));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn select(&mut self, args: &[Argument], selector: &str) -> Vec<Held> {
        let selector = selector.trim_end_matches('?');
        let all: Vec<_> = positional(args).collect();
        let last = all.len().saturating_sub(1);
        let position = |word: &str| if word == "last" { Some(last) } else { word.parse().ok() };
        let found = match (selector.split_once(".."), position(selector)) {
            (Some((from, to)), _) => {
                let range = position(from).unwrap_or(0)..position(to).unwrap_or(all.len());
                all.get(range).unwrap_or_default().iter().copied().cloned().collect()
            }
            (None, Some(at)) => all.get(at).copied().cloned().into_iter().collect(),
            (None, None) => {
                match args.iter().filter(|it| it.name.as_deref() == Some(selector)).count() {
                    // An attribute may repeat a key: `method = "GET", method = "HEAD"`.
                    2.. => args
                        .iter()
                        .filter(|it| it.name.as_deref() == Some(selector))
                        .map(|it| it.held.clone())
                        .collect(),
                    _ => self.named(args, selector).into_iter().collect::<Vec<_>>(),
                }
            }
        };
        found.into_iter().filter(|held| held.value != Value::Null).collect()
    }

    pub fn named(&mut self, args: &[Argument], name: &str) -> Option<Held> {
        if let Some(arg) = args.iter().find(|arg| arg.name.as_deref() == Some(name)) {
            return Some(arg.held.clone());
        }
        let takes_objects =
            |it: &&Held| matches!(self.language(it.site.file), Language::TypeScript | Language::Go);
        let objects: Vec<_> = positional(args).filter(takes_objects).collect();
        objects.into_iter().find_map(|held| self.property(&held.value, name))
    }

    /// A property of an object, or a field of a literal of an outside type.
    pub fn property(&mut self, object: &Value, name: &str) -> Option<Held> {
        match self.force(object) {
            Value::Object(id) => self.heap.objects[id].get(name).cloned(),
            other => {
                let (_, args) = self.heap.call(&other)?;
                args.iter().find(|arg| arg.name.as_deref() == Some(name)).map(|it| it.held.clone())
            }
        }
    }

    /// Where the path (`0?`) is left out, the other arguments keep the positions they have with it.
    pub fn align_optional_path(&mut self, it: &mut Use<'p>) {
        if !it.rule.settings.words("path").any(|word| word == "0?") {
            return;
        }
        let given: Vec<_> = positional(&it.args).take(2).cloned().collect();
        let starts_with_slash =
            |held: &Held| held.value.plain().is_some_and(|it| it.starts_with('/'));
        match &given[..] {
            // A route's name may come first, as in Koa.
            [name, path] if name.value.plain().is_some() && starts_with_slash(path) => {
                drop(it.args.remove(0))
            }
            [first, ..] if self.is_path(first, given.len() > 1) => {}
            _ => it.args.insert(0, Value::Null.at(it.rule.site).positional()),
        }
    }

    fn is_path(&mut self, held: &Held, has_more: bool) -> bool {
        match self.force(&held.value) {
            Value::Text(_) | Value::Pattern(_) => true,
            Value::List(list) => (self.heap.lists[list].first().cloned()).is_some_and(|first| {
                matches!(self.force(&first.value), Value::Text(_) | Value::Pattern(_))
            }),
            Value::Unknown | Value::Later(_) | Value::External(_) | Value::Null if has_more => {
                let last = words::split(self.name_of(held.site)).pop().unwrap_or_default();
                *self.program.type_of(held.site) == Type::Text
                    || PATH_WORDS.contains(&last.as_str())
            }
            _ => false,
        }
    }

    /// The paths of a use, and the method if a path carries one, as `GET /orders` does.
    pub fn paths(&mut self, it: &Use<'p>) -> (Vec<Piece>, Option<&'static str>) {
        let (mut pieces, mut method) = (Vec::new(), None);
        let mut picked = self.pick(it, "path");
        for quoted in self.pick(it, "path-expression") {
            picked.push(self.quoted_constant(&quoted).unwrap_or_default().at(quoted.site));
        }
        for held in picked.iter().flat_map(|held| self.leaves(held)).collect::<Vec<_>>() {
            let (text, is_regex) = match self.force(&held.value) {
                Value::Pattern(pattern) => (pattern.to_string(), true),
                Value::Object(_) => continue,
                _ => (self.spelled(&held), it.rule.settings.is("syntax", "regex")),
            };
            let text =
                match text.split_once(' ').and_then(|(it, rest)| Some((path::method(it)?, rest))) {
                    Some((named, rest)) => {
                        method = Some(named);
                        rest.find(['/', path::HOLE]).map_or(rest, |at| &rest[at..]).to_owned()
                    }
                    None => text,
                };
            let is_java = self.language(it.rule.site.file) == Language::Java;
            let text = if is_java {
                self.without_placeholders(&text, it.rule.written().file)
            } else {
                text
            };
            pieces.push(Piece::new(&text, is_regex));
        }
        (pieces, method)
    }

    /// The value of `"crate::ROUTES.auth.login"`.
    pub fn quoted_constant(&mut self, quoted: &Held) -> Option<Value> {
        let (program, site, text) = (self.program, quoted.site, quoted.value.plain()?);
        if text.starts_with('/') {
            return Some(quoted.value.clone());
        }
        let (scope, mut names) = (site.file.decl(program[site].owner), text.split('.'));
        let start = names.next()?;
        let constant = match start.rsplit_once("::") {
            Some((module, name)) => program.member(&program.module_named(scope, module), name),
            None => program.lookup(scope, start),
        };
        let mut value = self.value_of(&constant);
        for name in names {
            value = self.property(&value, name)?.value;
        }
        Some(value)
    }

    /// The methods that the arguments name, or else the one in the name of what is called.
    pub fn methods(&mut self, it: &Use<'p>) -> Vec<&'static str> {
        let picked = self.pick_all(it, "methods");
        let mut methods = Vec::new();
        for held in picked.iter().flat_map(|held| self.leaves(held)).collect::<Vec<_>>() {
            let text = self.force(&held.value).plain();
            let name = text.as_deref().unwrap_or(self.name_of(held.site));
            let outside = self.origin(&held.value).unwrap_or_default();
            let named = name.split(',').filter_map(path::method_in).collect::<Vec<_>>();
            match named.is_empty() {
                true => methods.extend(outside.rsplit('.').next().and_then(path::method_in)),
                false => methods.extend(named),
            }
        }
        if methods.is_empty() {
            methods.extend(path::method_in(&it.name));
        }
        methods
    }

    pub fn methods_or_default(&mut self, it: &Use<'p>) -> Vec<&'static str> {
        match self.methods(it) {
            none if none.is_empty() => {
                it.rule.settings.words("default").filter_map(path::method).collect()
            }
            methods => methods,
        }
    }

    pub fn text_in(&mut self, held: &Held) -> Option<String> {
        self.force(&held.value).plain()
    }
}
