//! One TOON table of strings, in the bytes that callers of `specs` already parse.

/// No stock encoder will do: an empty table keeps its header, and `bare_colons` names a column
/// whose colons cause no quoting.
pub fn table<const N: usize>(
    name: &str,
    columns: [&str; N],
    rows: &[[&str; N]],
    bare_colons: &str,
) -> String {
    let mut text = format!("{name}[{}]{{{}}}:\n", rows.len(), columns.join(","));
    for row in rows {
        let cells = row.iter().zip(columns).map(|(text, column)| cell(text, column == bare_colons));
        text += &format!("  {}\n", cells.collect::<Vec<_>>().join(","));
    }
    text
}

fn cell(text: &str, allows_colons: bool) -> String {
    let is_special = |c: char| c < ' ' || ",\"\\[]{}".contains(c) || c == ':' && !allows_colons;
    let needs_quotes = matches!(text, "" | "true" | "false" | "null")
        || text.starts_with([' ', '-', '#'])
        || text.ends_with(' ')
        || text.contains(is_special)
        || is_number(text);
    if !needs_quotes {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '\\' | '"' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if c < ' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn is_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_signed = |part: &str| is_digits(part.strip_prefix(['+', '-']).unwrap_or(part));
    is_signed(whole) && is_digits(fraction) && is_signed(exponent)
}
