//! A scenario's bullets, read back as its condition and its outcomes.

use super::section::inert;

/// The WHEN, then the THEN and each AND, all inert. None if the text has another form.
pub fn parse_steps(body: &str) -> Option<(String, Vec<String>)> {
    let mut steps: Vec<(&str, String)> = Vec::new();
    for line in body.lines().filter(|line| !line.trim().is_empty()) {
        let (is_nested, line) = (line.starts_with("  "), line.trim());
        match ["- ", "* ", "+ "].iter().find_map(|bullet| line.strip_prefix(bullet)) {
            Some(alternative) if is_nested => {
                let text = &mut steps.last_mut()?.1;
                *text += if text.ends_with(':') { " " } else { "; or " };
                *text += alternative;
            }
            Some(step) => {
                let (keyword, text) = step.trim().split_once(' ')?;
                steps.push((keyword.trim_matches(['*', '_']), text.to_owned()));
            }
            None => steps.last_mut()?.1 += &format!(" {line}"),
        }
    }
    let then = steps.iter().position(|(keyword, _)| *keyword == "THEN").filter(|at| *at > 0)?;
    let is_known = |(keyword, _): &(&str, _)| ["GIVEN", "WHEN", "THEN", "AND"].contains(keyword);
    let texts: Vec<String> = steps.iter().map(|(_, text)| inert(text)).collect();
    steps.iter().all(is_known).then(|| (texts[..then].join(" and "), texts[then..].to_vec()))
}
