//! SQL that is kept beside the code under a name: `-- name: …` files and MyBatis mappers.

use super::super::rule::plain_key;
use crate::link::Program;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// Elements of a mapper that are nested deeper are not read.
const DEEPEST: usize = 8;

/// By the mapper's class, which is empty for a `.sql` file, and the query's name.
#[derive(Serialize)]
pub struct NamedQueries(FxHashMap<(String, String), String>);

impl NamedQueries {
    pub fn new(program: &Program) -> NamedQueries {
        let mut all = FxHashMap::default();
        for document in &program.documents {
            if document.path.ends_with(".sql") {
                let heading = if document.text.contains("--! ") { "--! " } else { "-- name:" };
                for query in document.text.split(heading).skip(1) {
                    let (heading, sql) = query.split_once('\n').unwrap_or_default();
                    let name = heading.trim().split([' ', '(', ':']).next().unwrap_or_default();
                    all.insert((String::new(), plain_key(name)), sql.to_owned());
                }
            } else if document.path.ends_with(".xml") {
                all.extend(of_mapper(&document.text).unwrap_or_default());
            }
        }
        NamedQueries(all)
    }

    pub fn get(&self, class: &str, name: &str) -> Option<&str> {
        let known = Some(&self.0).filter(|it| !it.is_empty())?;
        known.get(&(class.to_owned(), plain_key(name))).map(String::as_str)
    }
}

fn of_mapper(xml: &str) -> Option<Vec<((String, String), String)>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).ok()?;
    let class = document.root_element().attribute("namespace")?.rsplit('.').next()?;
    let query = |element: roxmltree::Node| {
        let mut sql = String::new();
        spell(element, &mut sql, 0);
        Some(((class.to_owned(), plain_key(element.attribute("id")?)), sql))
    };
    Some(document.root_element().children().filter_map(query).collect())
}

/// A mapper's SQL, with a hole for each part that is there only sometimes.
fn spell(element: roxmltree::Node, sql: &mut String, depth: usize) {
    for child in element.children().filter(|_| depth < DEEPEST) {
        let option = |names: [&str; 2]| names.iter().find_map(|it| child.attribute(*it));
        match child.tag_name().name() {
            _ if child.is_text() => *sql += child.text().unwrap_or_default(),
            "" | "selectKey" | "bind" => {}
            "if" | "choose" if element.has_tag_name("set") || element.has_tag_name("trim") => {
                *sql += " , "
            }
            "if" | "choose" => *sql += " and :_ ",
            "include" => *sql += " :_ ",
            tag => {
                let keyword = Some(tag).filter(|it| matches!(*it, "set" | "where"));
                sql.extend([" ", keyword.or(option(["prefix", "open"])).unwrap_or_default(), " "]);
                spell(child, sql, depth + 1);
                sql.extend([" ", option(["suffix", "close"]).unwrap_or_default(), " "]);
            }
        }
    }
}
