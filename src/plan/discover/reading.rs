//! One pass over a file for the task's terms: how often, how close together, in which declaration.

use crate::ir::{DeclId, DeclKind, NodeKind};
use crate::link::File;
use crate::words::terms::{Mask, Match, Matcher, Terms, bits, each_word};

/// Two terms this many words apart, or fewer, stand together.
const NEAR: u32 = 3;
const LOOSE_WEIGHT: f32 = 0.25;

#[derive(Default)]
pub struct Reading {
    pub length: u32,
    /// For each term, how often it occurs. A loose match counts for a fraction.
    pub counts: Vec<f32>,
    pub present: Mask,
    /// For each of the task's pairs, how often its terms stand together.
    pub pairs: Vec<u32>,
    /// The terms in string literals: messages, keys, queries.
    pub in_strings: Mask,
    pub places: Vec<Place>,
    pub branches: u32,
    /// For each of the task's identifiers, whether the text holds it.
    pub identifiers: Vec<bool>,
}

/// A named declaration that holds some term.
pub struct Place {
    pub decl: DeclId,
    pub name: Match,
    /// The share of its name's words that are terms.
    pub name_share: f64,
    pub body: Mask,
    /// The terms that the body holds more than once.
    pub repeated: Mask,
}

pub fn read(file: &File, terms: &Terms, matcher: &mut Matcher) -> Reading {
    let text = &file.source.text;
    let mut reading = Reading {
        counts: vec![0.0; terms.all.len()],
        pairs: vec![0; terms.pairs.len()],
        identifiers: terms.identifiers.iter().map(|it| text.contains(it.as_str())).collect(),
        ..Reading::default()
    };
    let hits = count(text, terms, matcher, &mut reading);
    let between = |start: u32, end: u32| {
        let from = hits.partition_point(|(at, _)| *at < start);
        let inside = hits[from..].iter().take_while(|(at, _)| *at < end);
        inside.fold((0, 0), |(once, twice), (_, mask)| (once | mask, twice | once & mask))
    };
    for node in &file.facts.nodes {
        match node.kind {
            NodeKind::Text(_) => reading.in_strings |= between(node.span.start, node.span.end).0,
            NodeKind::If { .. } => reading.branches += 1,
            _ => {}
        }
    }
    for (id, decl) in file.facts.decl_ids().zip(&file.facts.decls) {
        if decl.name.is_empty() || decl.flags.is_test || decl.kind == DeclKind::Namespace {
            continue;
        }
        let (body, repeated) = between(decl.span.start, decl.span.end);
        if body != 0 {
            let (name, name_share) = matcher.name(&decl.name);
            reading.places.push(Place { decl: id, name, name_share, body, repeated });
        }
    }
    reading
}

/// Returns the offset and terms of each exact hit.
fn count(text: &str, terms: &Terms, matcher: &mut Matcher, into: &mut Reading) -> Vec<(u32, Mask)> {
    let mut hits = Vec::new();
    let mut last_seen = vec![None; terms.all.len()];
    let mut previous = (0, "");
    each_word(text, |at, word| {
        into.length += 1;
        let Match { mut exact, loose } = matcher.word(word);
        if at <= previous.0 + previous.1.len() + 1 && !previous.1.is_empty() {
            exact |= terms.spelled_by(previous.1, word);
        }
        previous = (at, word);
        bits(loose & !exact).for_each(|term| into.counts[term] += LOOSE_WEIGHT);
        if exact == 0 {
            return;
        }
        hits.push((at as u32, exact));
        into.present |= exact;
        for term in bits(exact) {
            into.counts[term] += 1.0;
            last_seen[term] = Some(into.length);
        }
        let is_near = |term: usize| last_seen[term].is_some_and(|seen| into.length - seen <= NEAR);
        for (pair, count) in terms.pairs.iter().zip(&mut into.pairs) {
            *count += u32::from(pair & exact != 0 && bits(*pair).all(is_near));
        }
    });
    hits
}
