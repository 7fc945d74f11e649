//! Puts the product's own terms, from `[words]` in `specmine.toml`, in place of the code's names.

use crate::model::Block;
use crate::words;
use std::collections::BTreeMap;

pub struct Glossary {
    /// What the code's name reads as, and the term for it. The longest come first.
    terms: Vec<(String, String)>,
}

impl Glossary {
    pub fn new(words_of_config: &BTreeMap<String, String>) -> Self {
        let mut terms = Vec::new();
        for (name, term) in words_of_config {
            let said = words::humanize(name).to_ascii_lowercase();
            terms.push((said.clone(), term.clone()));
            terms.push((words::plural(&said), words::plural(term)));
        }
        terms.retain(|(said, _)| !said.is_empty());
        terms.sort_by_key(|(said, _)| std::cmp::Reverse(said.len()));
        Glossary { terms }
    }

    pub fn apply(&self, block: &mut Block) {
        if self.terms.is_empty() {
            return;
        }
        block.name = words::capitalize(&self.reworded(&block.name));
        block.description = self.reworded(&block.description);
        for at in 0..block.scenarios.len() {
            let name = words::capitalize(&self.reworded(&block.scenarios[at].name));
            if block.scenarios.iter().all(|other| !other.name.eq_ignore_ascii_case(&name)) {
                block.scenarios[at].name = name;
            }
            let scenario = &mut block.scenarios[at];
            for text in scenario.then.iter_mut().chain([&mut scenario.when]) {
                *text = self.reworded(text);
            }
        }
    }

    /// Code spans stay as the code has them.
    fn reworded(&self, text: &str) -> String {
        let pieces = text.split('`').enumerate();
        let pieces = pieces.map(|(at, it)| if at % 2 == 0 { self.in_prose(it) } else { it.into() });
        pieces.collect::<Vec<String>>().join("`")
    }

    fn in_prose(&self, mut rest: &str) -> String {
        let mut done = String::with_capacity(rest.len());
        while let Some(first) = rest.chars().next() {
            let starts = |said: &str| {
                rest.get(..said.len()).is_some_and(|start| start.eq_ignore_ascii_case(said))
                    && !rest[said.len()..].starts_with(char::is_alphanumeric)
            };
            let length = match self.terms.iter().find(|(said, _)| starts(said)) {
                Some((said, term)) => {
                    push_with_its_article(&mut done, term);
                    said.len()
                }
                None => {
                    let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
                    let length = word.max(first.len_utf8());
                    done.push_str(&rest[..length]);
                    length
                }
            };
            rest = &rest[length..];
        }
        done
    }
}

fn push_with_its_article(text: &mut String, term: &str) {
    let before = text.strip_suffix(' ').and_then(|it| it.rsplit(' ').next()).unwrap_or_default();
    if !matches!(before, "a" | "an" | "A" | "An") {
        return text.push_str(term);
    }
    let (phrase, is_first) = (words::indefinite(term), before.starts_with('A'));
    text.truncate(text.len() - before.len() - 1);
    text.push_str(&if is_first { words::capitalize(&phrase) } else { phrase });
}
