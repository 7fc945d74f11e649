//! One query file: where it applies, and what is wrong with it.

use super::matcher::Combined;
use crate::grammar::{self, Grammar};
use crate::ir::{Language, Name};
use std::borrow::Cow;
use std::fmt;
use tree_sitter::{Query, QueryErrorKind};

/// Pairs of path and text, listed by `build.rs`.
const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/queries.rs"));

pub struct QueryFile {
    path: String,
    /// The file's name without its extension.
    pub name: Name,
    pub language: Language,
    /// Those that it compiles for: a pattern about JSX fits only one of TypeScript's.
    pub grammars: Vec<Grammar>,
    pub text: Cow<'static, str>,
}

#[derive(Clone, Debug)]
pub struct QueryError {
    path: String,
    line: usize,
    message: String,
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.message)
    }
}

impl std::error::Error for QueryError {}

impl QueryFile {
    pub fn embedded() -> impl Iterator<Item = QueryFile> {
        let file = |(path, text): &(&str, &'static str)| QueryFile::new(path, Cow::Borrowed(text));
        EMBEDDED.iter().map(file).map(|file| file.expect("the embedded queries are tested"))
    }

    fn new(path: &str, text: Cow<'static, str>) -> Result<QueryFile, QueryError> {
        let mut segments = path.rsplit('/');
        let name = segments.next().unwrap_or(path).trim_end_matches(".scm").into();
        let folder = segments.next();
        let languages = || grammar::descriptors().iter().map(|descriptor| descriptor.language);
        let Some(language) = languages().find(|l| Some(grammar::folder_of(*l)) == folder) else {
            let folders = languages().map(grammar::folder_of).collect::<Vec<_>>().join(", ");
            let message = format!("a query file belongs in a folder called one of: {folders}");
            return Err(QueryError { path: path.into(), line: 1, message });
        };
        let grammars = grammar::descriptor(language).dialects.iter().map(|d| d.grammar).collect();
        Ok(QueryFile { path: path.into(), name, language, grammars, text })
    }

    /// A file that compiles, and uses only known captures and predicates.
    pub fn checked(path: &str, text: &str) -> Result<QueryFile, QueryError> {
        let mut file = QueryFile::new(path, Cow::Owned(text.into()))?;
        let mut fault = None;
        file.grammars.retain(|grammar| {
            Query::new(&grammar.load(), text).map_err(|error| fault = Some(error)).is_ok()
        });
        match fault {
            Some(fault) if file.grammars.is_empty() => Err(file.explain(&fault)),
            _ => Combined::new(file.grammars[0], [&file].into_iter()).map(drop).map(|()| file),
        }
    }

    /// The modules of its `; imports: a, b` lines. With none, it is always in force.
    pub fn imports(&self) -> impl Iterator<Item = &str> {
        let header = self.text.lines().map_while(|line| line.strip_prefix(';'));
        let lists = header.filter_map(|line| line.trim_start().strip_prefix("imports:"));
        lists.flat_map(|list| list.split(',')).map(str::trim).filter(|module| !module.is_empty())
    }

    pub fn error_at(&self, offset: usize, message: String) -> QueryError {
        let line = self.text[..offset].matches('\n').count() + 1;
        QueryError { path: self.path.clone(), line, message }
    }

    fn explain(&self, fault: &tree_sitter::QueryError) -> QueryError {
        let name = fault.message.trim_matches('"');
        let language = grammar::folder_of(self.language);
        let message = match fault.kind {
            QueryErrorKind::NodeType => format!("the {language} grammar has no node `{name}`"),
            QueryErrorKind::Field => format!("the {language} grammar has no field `{name}`"),
            QueryErrorKind::Capture => format!("the pattern has no capture `@{name}`"),
            QueryErrorKind::Structure => format!("no {language} code can match this pattern"),
            QueryErrorKind::Syntax => format!("bad query syntax at column {}", fault.column + 1),
            _ => fault.message.clone(),
        };
        QueryError { path: self.path.clone(), line: fault.row + 1, message }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(path: &str, text: &str) -> String {
        QueryFile::checked(path, text).err().expect("it is refused").to_string()
    }

    #[test]
    fn every_embedded_file_is_valid_for_all_its_grammars() {
        for file in QueryFile::embedded() {
            let checked = QueryFile::checked(&file.path, &file.text);
            assert_eq!(checked.unwrap_or_else(|e| panic!("{e}")).grammars, file.grammars);
        }
    }

    #[test]
    fn a_fault_is_told_with_its_line_and_the_valid_names() {
        let path = "q/python/own.scm";
        let capture = error(path, "; @fine\n(call) @gaurd");
        assert!(capture.starts_with("q/python/own.scm:2: unknown capture `@gaurd`"), "{capture}");
        assert!(capture.contains("@guard.holds"));
        let predicate = error(path, "((call) @guard\n\n(#same? @guard \"#x @y\"))");
        assert!(predicate.contains(":3: unknown predicate `#same?`; use one of: #eq?"));
        assert!(
            error(path, "\n(cal) @guard").ends_with(":2: the python grammar has no node `cal`")
        );
        assert!(error("q/ruby/own.scm", "").contains("typescript, python, go, java, rust"));
    }
}
