//! What a response holds, where no type of the project's says so.

use super::{Speaker, message_of};
use crate::ir::Name;
use crate::summary::vocabulary::result_name;
use crate::term::{Op, PAGE, Sort, Term};
use crate::words;

const MOST_FIELDS: usize = 6;
const LONGEST: usize = 16;
/// Fields that any answer is wrapped in.
const ENVELOPE: &[&str] =
    &["code", "detail", "error", "errors", "message", "msg", "ok", "status", "success"];
const PAYLOADS: &[&str] = &["data", "res", "result", "results", "items", "body", "payload", "json"];

impl Speaker<'_> {
    /// What follows "the response is 200 with".
    pub fn body(&self, body: &Term) -> Option<String> {
        self.held_in(body).filter(|said| self.is_plain(said) && said.split(' ').count() <= LONGEST)
    }

    /// "for the given space id", if rows are selected by something.
    pub fn selected_by(&self, body: &Term) -> Option<String> {
        let rows = body.find(&mut |part| self.is_lookup(part).then_some(part))?;
        let is_same_kind = rows.label.entity.is_some() && rows.label.entity == body.label.entity;
        let keys = self.keys_of(rows).filter(|_| is_same_kind || rows == body)?;
        (self.is_plain(&keys) && keys.split(' ').count() <= LONGEST).then(|| format!("for {keys}"))
    }

    fn held_in(&self, body: &Term) -> Option<String> {
        match &body.op {
            _ if let Some(page) = page_of(body) => Some(format!("the page {}", words::code(page))),
            Op::Attempt(_) | Op::Named(_) | Op::Item(0) if !self.is_lookup(body) => {
                self.held_in(&body.parts[0])
            }
            Op::Response => self.held_in(&body.parts[1]),
            Op::Record(class) if class.decl.is_none() || body.label.entity.is_none() => {
                self.fields_of(body)
            }
            _ if self.is_lookup(body) && self.found_noun(body) != "record" => {
                let kind = self.found_noun(body);
                let is_many = body.label.sort == Sort::Collection
                    || body.label.name.as_deref().is_some_and(words::is_plural)
                    || matches!(&body.op, Op::Call(callee) if finds_many(&callee.name));
                let rows = format!("the {}", if is_many { words::plural(&kind) } else { kind });
                Some(self.selected_by(body).map_or(rows.clone(), |keys| format!("{rows} {keys}")))
            }
            Op::Call(callee) if callee.decl.is_some() && is_reading(&callee.name) => {
                Some(format!("the {}", words::humanize(&result_name(&callee.name)?)))
            }
            // A serializer or an envelope around one value.
            Op::Call(_) | Op::Record(_) => {
                let is_value = |it: &&Term| !it.is_constant() && !self.world.is_plumbing(it);
                let skipped = usize::from(matches!(body.op, Op::Call(_)));
                let mut values = body.parts.iter().skip(skipped).filter(is_value);
                let only = values.next().filter(|_| values.next().is_none())?;
                let is_wrapper = match &body.op {
                    Op::Call(callee) => is_wrapping(&callee.name),
                    _ => true,
                };
                self.held_in(only).filter(|_| is_wrapper)
            }
            _ => None,
        }
    }

    fn fields_of(&self, record: &Term) -> Option<String> {
        let named = record.parts.iter().filter_map(|part| match &part.op {
            Op::Named(name) => Some((name.to_ascii_lowercase(), name, &part.parts[0])),
            _ => None,
        });
        let own: Vec<_> = named.filter(|(key, ..)| !ENVELOPE.contains(&key.as_str())).collect();
        match &own[..] {
            [] if let [only] = &record.parts[..]
                && !matches!(only.op, Op::Named(_)) =>
            {
                self.held_in(only)
            }
            [] => {
                let message = message_of(record).filter(|message| message.contains(' '))?;
                Some(format!("the message {}", words::code(&message)))
            }
            _ if let Some((.., value)) =
                own.iter().find(|it| PAYLOADS.contains(&it.0.as_str())) =>
            {
                self.held_in(value)
            }
            _ => {
                let names: Vec<String> = own.iter().map(|(_, name, _)| words::code(name)).collect();
                Some(words::some_of(&names, MOST_FIELDS))
            }
        }
    }
}

/// The template that a response is filled in from.
pub(super) fn page_of(body: &Term) -> Option<&Name> {
    match &body.op {
        Op::Named(name) if name == PAGE => body.parts[0].as_text(),
        _ => body.as_text().filter(|it| is_page(it)),
    }
}

fn is_page(text: &str) -> bool {
    let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_view_name = text.contains('/') && !text.starts_with('/');
    !text.contains([' ', ':'])
        && (is_view_name || matches!(extension, "html" | "htm" | "jinja" | "j2" | "tmpl" | "ejs"))
}

fn finds_many(function: &str) -> bool {
    words::has_word(function, &["all", "many", "list", "filter", "search"])
        || result_name(function).is_some_and(|name| words::is_plural(&name))
}

fn is_reading(function: &str) -> bool {
    matches!(words::first_word(function).as_str(), "get" | "find" | "list" | "load" | "fetch")
}

fn is_wrapping(function: &str) -> bool {
    words::has_word(function, &["json", "jsonify", "ok", "success", "serialize", "dto", "response"])
}
