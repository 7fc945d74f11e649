//! SQL that is kept beside the code under a name: `-- name: …` files and MyBatis mappers.

use super::super::rule::plain_key;
use crate::link::Program;
use rustc_hash::FxHashMap;

/// By the mapper's class, which is empty for a `.sql` file, and the query's name.
pub struct NamedQueries(FxHashMap<(String, String), String>);

impl NamedQueries {
    pub fn new(program: &Program) -> NamedQueries {
        let mut all = FxHashMap::default();
        for document in &program.documents {
            if document.path.ends_with(".sql") {
                for query in document.text.split("-- name:").skip(1) {
                    let (heading, sql) = query.split_once('\n').unwrap_or_default();
                    let name = heading.split_whitespace().next().unwrap_or_default();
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
        let is_key =
            |node: &roxmltree::Node| node.ancestors().any(|it| it.has_tag_name("selectKey"));
        // `<set>` and `<where>` stand for their keywords.
        let words = element.descendants().filter(|it| !is_key(it)).filter_map(|it| {
            match it.tag_name().name() {
                keyword @ ("set" | "where") => Some(keyword),
                _ => it.text().filter(|_| it.is_text()),
            }
        });
        Some((
            (class.to_owned(), plain_key(element.attribute("id")?)),
            words.collect::<Vec<_>>().join(" "),
        ))
    };
    Some(document.root_element().children().filter_map(query).collect())
}
