//! The scalars of a YAML or JSON file, each with the keys that lead to it.

use saphyr_parser::{Event, Parser};

const MAX_DEPTH: usize = 64;
/// No key that matters is longer, and a long one would be copied for all that lies below it.
const MAX_KEY: usize = 512;
const MAX_SCALARS: usize = 200_000;

pub struct Scalar {
    /// An item of a list has its position as its key.
    pub keys: Vec<String>,
    pub value: String,
}

enum Open {
    List(usize),
    /// Holds the key whose value comes next.
    Map(Option<String>),
}

impl Open {
    fn key(&self) -> String {
        match self {
            Open::List(position) => position.to_string(),
            Open::Map(key) => key.clone().unwrap_or_default(),
        }
    }

    fn advance(&mut self) {
        match self {
            Open::List(position) => *position += 1,
            Open::Map(key) => *key = None,
        }
    }
}

/// Those of the first document that lie at most `depth` keys down, as far as it can be parsed.
/// Aliases are not followed.
pub fn scalars(text: &str, depth: usize) -> Vec<Scalar> {
    let (mut open, mut found) = (Vec::<Open>::new(), Vec::new());
    for (event, _) in Parser::new_from_str(text).map_while(Result::ok) {
        match event {
            Event::Scalar(text, ..) if let Some(Open::Map(key @ None)) = open.last_mut() => {
                *key = Some(text.chars().take(MAX_KEY).collect());
                continue;
            }
            Event::Scalar(value, ..) if open.len() <= depth => {
                found.push(Scalar {
                    keys: open.iter().map(Open::key).collect(),
                    value: value.into(),
                });
            }
            Event::Scalar(..) | Event::Alias(_) => {}
            Event::SequenceStart(..) => {
                open.push(Open::List(0));
                continue;
            }
            Event::MappingStart(..) => {
                open.push(Open::Map(None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => drop(open.pop()),
            _ => continue,
        }
        if open.len() > MAX_DEPTH || found.len() >= MAX_SCALARS {
            break;
        }
        let Some(holder) = open.last_mut() else { break };
        holder.advance();
    }
    found
}

/// The line at which the first document stops being YAML, if it does.
pub fn faulty_line(text: &str) -> Option<u32> {
    let is_inside = |event: &Result<_, _>| !matches!(event, Ok((Event::DocumentEnd, _)));
    let error = Parser::new_from_str(text).take_while(is_inside).find_map(Result::err)?;
    Some(error.marker().line() as u32)
}
