//! Reads the text of a query file into patterns.

use super::file::{QueryError, QueryFile};
use crate::extract::vocabulary::CAPTURES;
use crate::ir::Name;
use regex::Regex;
use std::sync::OnceLock;

/// `#any-eq?` and `#any-match?` are left out: in tree-sitter they pass even when nothing matches.
const PREDICATES: [&str; 7] =
    ["#eq?", "#not-eq?", "#match?", "#not-match?", "#any-of?", "#not-any-of?", "#set!"];

pub struct Pattern {
    /// The name of its file.
    pub query: Name,
    pub root: Step,
    pub predicates: Vec<Predicate>,
    pub settings: Vec<(Name, Name)>,
}

/// What one node must be.
#[derive(Default)]
pub struct Step {
    pub kind: KindTest,
    pub field: Option<Name>,
    pub children: Vec<Step>,
    pub absent_fields: Vec<Name>,
    pub captures: Vec<Name>,
    /// No named node may stand between it and the step before, or its parent's start.
    pub is_anchored: bool,
    /// No named node may follow the last of `children`.
    pub is_closed: bool,
    pub is_optional: bool,
    pub repeats: bool,
}

#[derive(Default)]
pub enum KindTest {
    #[default]
    Any,
    AnyNamed,
    Is(u16),
    OneOf(Vec<Step>),
}

pub struct Predicate {
    pub capture: Name,
    pub test: TextTest,
    pub is_negated: bool,
}

pub enum TextTest {
    AnyOf(Vec<Name>),
    SameAs(Name),
    /// Compiled when it is first needed, which for most is never.
    Matches(String, OnceLock<Option<Regex>>),
}

pub fn read(file: &QueryFile, grammar: &tree_sitter::Language) -> Result<Vec<Pattern>, QueryError> {
    let (predicates, settings) = (Vec::new(), Vec::new());
    let mut reader = Reader { file, grammar, rest: &file.text, predicates, settings };
    let mut patterns = Vec::new();
    while reader.peek().is_some() {
        let mut steps = reader.steps()?;
        // Several nodes side by side may have any parent.
        let root = if steps.len() == 1 {
            steps.remove(0)
        } else {
            Step { children: steps, ..Step::default() }
        };
        let (mut predicates, settings) =
            (std::mem::take(&mut reader.predicates), std::mem::take(&mut reader.settings));
        predicates.sort_by_key(|predicate| matches!(predicate.test, TextTest::Matches(..)));
        patterns.push(Pattern { query: file.name.clone(), root, predicates, settings });
    }
    Ok(patterns)
}

struct Reader<'a> {
    file: &'a QueryFile,
    grammar: &'a tree_sitter::Language,
    rest: &'a str,
    predicates: Vec<Predicate>,
    settings: Vec<(Name, Name)>,
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, message: String) -> Result<T, QueryError> {
        Err(self.file.error_at(self.file.text.len() - self.rest.len(), message))
    }

    /// The next character after space and comments.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after).trim_start();
        }
        self.rest.chars().next()
    }

    fn eat(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(symbol);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn word(&mut self) -> Result<&'a str, QueryError> {
        let is_predicate = self.peek() == Some('#');
        let belongs = |c: char| {
            c.is_alphanumeric() || "_-.".contains(c) || (is_predicate && "#?!".contains(c))
        };
        let (word, rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        if word.is_empty() { self.fail("bad query syntax".into()) } else { Ok(word) }
    }

    /// The rest of a string whose opening quote has been taken.
    fn string(&mut self) -> String {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        while let Some(c) = chars.next().filter(|c| *c != '"') {
            text.extend(match (c == '\\').then(|| chars.next()) {
                None => Some(c),
                Some(Some('n')) => Some('\n'),
                Some(Some('t')) => Some('\t'),
                Some(escaped) => escaped,
            });
        }
        self.rest = chars.as_str();
        text
    }

    fn capture(&mut self) -> Result<Name, QueryError> {
        let name = self.word()?;
        if !name.starts_with('_') && !CAPTURES.contains(&name) {
            let known = CAPTURES.join(", @");
            return self.fail(format!(
                "unknown capture `@{name}`; start it with `_` or use one of: @{known}"
            ));
        }
        Ok(name.into())
    }

    /// One element with its suffixes: a group gives several steps, and a predicate none.
    fn steps(&mut self) -> Result<Vec<Step>, QueryError> {
        let mut steps = if self.eat('(') {
            self.bracketed()?
        } else if self.eat('[') {
            let mut choices = Vec::new();
            while !self.eat(']') {
                let steps = self.steps()?;
                choices.push(self.only(steps)?);
            }
            vec![Step { kind: KindTest::OneOf(choices), ..Step::default() }]
        } else if self.eat('"') {
            let token = self.string();
            vec![Step { kind: self.kind(&token, false)?, ..Step::default() }]
        } else {
            let word = self.word()?;
            let mut steps = if self.eat(':') { self.steps()? } else { vec![Step::default()] };
            steps
                .iter_mut()
                .take(1)
                .filter(|_| word != "_")
                .for_each(|step| step.field = Some(word.into()));
            steps
        };
        while let Some(suffix @ ('?' | '*' | '+' | '@')) = self.peek() {
            self.eat(suffix);
            let mut step = self.only(steps)?;
            step.is_optional |= matches!(suffix, '?' | '*');
            step.repeats |= matches!(suffix, '*' | '+');
            if suffix == '@' {
                step.captures.push(self.capture()?);
            }
            steps = vec![step];
        }
        Ok(steps)
    }

    fn only(&self, mut steps: Vec<Step>) -> Result<Step, QueryError> {
        match steps.pop().filter(|_| steps.is_empty()) {
            Some(step) => Ok(step),
            None => self
                .fail("a group of several nodes cannot be repeated, captured or a choice".into()),
        }
    }

    fn bracketed(&mut self) -> Result<Vec<Step>, QueryError> {
        let mut node = Step::default();
        let is_group = matches!(self.peek(), Some('(' | '[' | '"'));
        if self.peek() == Some('#') {
            return self.predicate().map(|()| Vec::new());
        } else if !is_group {
            let name = self.word()?;
            node.kind = if name == "_" { KindTest::AnyNamed } else { self.kind(name, true)? };
        }
        while !self.eat(')') {
            if self.eat('.') {
                node.is_closed = true;
            } else if self.eat('!') {
                node.absent_fields.push(self.word()?.into());
            } else {
                for mut step in self.steps()? {
                    step.is_anchored |= std::mem::take(&mut node.is_closed);
                    node.children.push(step);
                }
            }
        }
        Ok(if is_group { node.children } else { vec![node] })
    }

    fn kind(&self, name: &str, is_named: bool) -> Result<KindTest, QueryError> {
        let id = self.grammar.id_for_node_kind(name, is_named);
        match id != 0 && self.grammar.node_kind_is_visible(id) {
            true => Ok(KindTest::Is(id)),
            false => self.fail(format!(
                "`{name}` is not one kind of node; use `(_)`, or list kinds in `[…]`"
            )),
        }
    }

    fn predicate(&mut self) -> Result<(), QueryError> {
        let name = self.word()?;
        if !PREDICATES.contains(&name) {
            return self.fail(format!(
                "unknown predicate `{name}`; use one of: {}",
                PREDICATES.join(", ")
            ));
        }
        let (mut captures, mut texts) = (Vec::new(), Vec::<Name>::new());
        while !self.eat(')') {
            if self.eat('@') {
                captures.push(self.capture()?);
            } else {
                texts.push(if self.eat('"') { self.string().into() } else { self.word()?.into() });
            }
        }
        let test = match (name, &captures[..], &texts[..]) {
            ("#set!", _, [key, value @ ..]) => {
                self.settings.push((key.clone(), value.first().cloned().unwrap_or_default()));
                return Ok(());
            }
            (_, [_], [regex]) if name.ends_with("match?") => {
                TextTest::Matches(regex.to_string(), OnceLock::new())
            }
            (_, [_], _) => TextTest::AnyOf(texts),
            (_, [_, other], []) => TextTest::SameAs(other.clone()),
            _ => return self.fail(format!("wrong arguments for `{name}`")),
        };
        self.predicates.push(Predicate {
            capture: captures.remove(0),
            test,
            is_negated: name.starts_with("#not-"),
        });
        Ok(())
    }
}
