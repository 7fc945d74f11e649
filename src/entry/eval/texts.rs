//! Building text: concatenation, formatting, path joins and the defaults of settings.

use super::*;
use crate::entry::frameworks::django_settings;
use crate::entry::path::{DEFAULT, HOLE};

impl<'p> Evaluator<'p> {
    /// A value as text, with a hole if it is unknown.
    pub fn spelled(&mut self, held: &Held) -> String {
        match self.force(&held.value) {
            Value::Text(text) | Value::Number(text) => text.to_string(),
            Value::Null => String::new(),
            Value::External(path)
                if let Some(text) = django_settings::text(self, &path, held.site.file) =>
            {
                text
            }
            _ => hole(self.name_of(held.site)),
        }
    }

    pub(super) fn concatenate(&mut self, parts: &[Held], separator: &str) -> Value {
        Value::text(parts.iter().map(|part| self.spelled(part)).collect::<Vec<_>>().join(separator))
    }

    pub(super) fn default_text(&mut self, held: &Held) -> Value {
        match self.force(&held.value) {
            text @ Value::Text(_) => text.as_default(),
            _ => Value::Unknown,
        }
    }

    /// Fills in `%s`, `{}` and `{name}`. Braces without a value stay: they are path parameters.
    pub(super) fn format(&mut self, template: &Value, args: &[Argument]) -> Value {
        let Value::Text(template) = self.force(template) else { return Value::Unknown };
        let mut values = positional(args);
        let (mut text, mut rest) = (String::new(), template.as_str());
        while let Some(start) = rest.find(['%', '{']) {
            text.push_str(&rest[..start]);
            rest = &rest[start..];
            let name = rest[1..].split_once('}').filter(|_| rest.starts_with('{')).map(|it| it.0);
            let (value, length) = match name {
                Some("" | "0" | "1" | "2") => (values.next(), name.unwrap_or("").len() + 2),
                Some(name) => {
                    let named = args.iter().find(|arg| arg.name.as_deref() == Some(name));
                    (named.map(|arg| &arg.held), name.len() + 2)
                }
                None if rest[1..].starts_with(['s', 'd', 'v']) => (values.next(), 2),
                None => (None, 1),
            };
            text.push_str(&value.map_or_else(|| rest[..length].to_owned(), |it| self.spelled(it)));
            rest = &rest[length..];
        }
        Value::text(text + rest)
    }

    pub(super) fn text_function(&mut self, path: &str, args: &[Argument]) -> Value {
        let all: Vec<Held> = positional(args).cloned().collect();
        let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
        let Some(first) = all.first().or(args.first().map(|arg| &arg.held)) else {
            return Value::Unknown;
        };
        let default = args.iter().find(|arg| arg.name.as_deref() == Some("default"));
        match name {
            "Sprintf" | "format" => self.format(&first.value, &args[1..]),
            "concat" | "concatcp" => self.concatenate(&all, ""),
            "join" | "Join" | "JoinPath" | "urljoin" if module != "strings" => {
                self.concatenate(&all, "/")
            }
            "Join" => {
                let separator = all.get(1).and_then(|it| it.value.plain()).unwrap_or_default();
                self.items(&first.value)
                    .map_or(Value::Unknown, |it| self.concatenate(&it, &separator))
            }
            _ if module == "strings" => match self.force(&first.value) {
                Value::Text(text) => self.text_method(&text, name, &args[1..]),
                _ => Value::Unknown,
            },
            _ if default.is_some() => {
                default.map_or(Value::Unknown, |it| self.default_text(&it.held))
            }
            "Field" => self.default_text(first),
            "getenv" | "get" | "getattr" | "getProperty" if all.len() > 1 => {
                self.default_text(&all[all.len() - 1])
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn text_method(&mut self, text: &Name, name: &str, args: &[Argument]) -> Value {
        let given: Vec<_> = positional(args).map(|it| self.force(&it.value).plain()).collect();
        let affix = given.first().cloned().flatten().unwrap_or_else(|| " ".to_owned());
        let plain = text.replace(DEFAULT, "");
        let result = match name {
            "format" | "formatted" => return self.format(&Value::Text(text.clone()), args),
            "join" => {
                let items = args.first().and_then(|it| self.items(&it.held.value));
                return items.map_or(Value::Unknown, |items| self.concatenate(&items, &plain));
            }
            "concat" => positional(args).fold(plain, |text, it| text + &self.spelled(it)),
            "lower" | "toLowerCase" | "to_lowercase" | "ToLower" => plain.to_lowercase(),
            "upper" | "toUpperCase" | "to_uppercase" | "ToUpper" => plain.to_uppercase(),
            "strip" | "trim" | "Trim" | "TrimSpace" | "trim_matches" => {
                plain.trim_matches(|c| affix.contains(c)).to_owned()
            }
            "rstrip" | "removesuffix" | "TrimSuffix" | "TrimRight" | "trim_end_matches" => {
                plain.strip_suffix(&affix).unwrap_or(&plain).to_owned()
            }
            "lstrip" | "removeprefix" | "TrimPrefix" | "TrimLeft" | "trim_start_matches" => {
                plain.strip_prefix(&affix).unwrap_or(&plain).to_owned()
            }
            "replace" | "replaceAll" | "ReplaceAll" => match &given[..] {
                [Some(old), Some(new)] if !old.is_empty() => plain.replace(old, new),
                // With a pattern, this is nearly always the tidying of slashes.
                [None, Some(new)] if (new.is_empty() || new == "/") && !plain.contains(HOLE) => {
                    plain
                }
                _ => return Value::Unknown,
            },
            _ => return Value::Unknown,
        };
        if text.contains(DEFAULT) { Value::text(result).as_default() } else { Value::text(result) }
    }
}
