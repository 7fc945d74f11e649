//! Parts the run-together words of a path as the code's own names part them.

use crate::link::{FileId, Program};
use crate::words::{join, singular, split};
use std::collections::BTreeSet;

const SHORTEST_COMPOUND: usize = 6;

/// A run-together word, parted as a name that is declared in `files` parts it.
pub fn spelled(program: &Program, files: &BTreeSet<FileId>, word: &str) -> Vec<String> {
    let stem = singular(word);
    let decls = files.iter().flat_map(|file| &program[*file].facts.decls);
    let parted = |name: &str| {
        let words = split(name);
        let is_same = |run: &&[String]| {
            let is_word = run[1].len() > 2 && run[1].contains(['a', 'e', 'i', 'o', 'u']);
            is_word && run[0].len() > 1 && singular(&run.concat()) == stem
        };
        let mut run = words.windows(2).find(is_same)?.to_vec();
        run[1] = word.get(run[0].len()..)?.to_owned();
        Some(run)
    };
    let is_compound = word.len() >= SHORTEST_COMPOUND && join(&[word]) == word;
    let mut names = decls.filter(|decl| is_compound && decl.flags.is_symbol).map(|it| &it.name);
    // One name that keeps it whole shows that it is a word.
    match names.clone().any(|name| split(name).iter().any(|part| singular(part) == stem)) {
        true => None,
        false => names.find_map(|name| parted(name)),
    }
    .unwrap_or_else(|| vec![word.to_owned()])
}
