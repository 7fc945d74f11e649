//! The placeholders of format strings, as any of the five languages writes them.

/// The text around `%s`, `%(name)d`, `%.2f`, `{}` and `{name}`: one piece more than there are of
/// them.
pub fn between_placeholders(format: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(found) = format[at..].find(['%', '{']) {
        at += found;
        let rest = &format[at..];
        if rest.starts_with("%%") || rest.starts_with("{{") {
            at += 2;
        } else if let Some(length) = placeholder_length(rest) {
            pieces.push(&format[start..at]);
            at += length;
            start = at;
        } else {
            at += 1;
        }
    }
    pieces.push(&format[start..]);
    pieces
}

fn placeholder_length(text: &str) -> Option<usize> {
    let is_inner = |c: char| c.is_ascii_alphanumeric() || "_.:#?!".contains(c);
    let rest = match text.strip_prefix('{') {
        Some(rest) => rest.trim_start_matches(is_inner).strip_prefix('}')?,
        None => {
            let named = text.strip_prefix("%(").map(|rest| rest.trim_start_matches(is_inner));
            let rest = named.map_or(Some(&text[1..]), |rest| rest.strip_prefix(')'))?;
            let verb = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "+-#.".contains(c));
            verb.strip_prefix(['s', 'd', 'v', 'w', 'q', 'f', 'r', 'i', 't', 'T', 'x', 'X', 'g'])?
        }
    };
    Some(text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_placeholders_and_leaves_other_signs() {
        assert_eq!(
            between_placeholders("bike %d at %(dock)s: {} {n:?}"),
            ["bike ", " at ", ": ", " ", ""]
        );
        assert_eq!(between_placeholders("100% of {{a}} {é} 5%%s"), ["100% of {{a}} {é} 5%%s"]);
    }
}
