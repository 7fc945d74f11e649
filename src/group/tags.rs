//! Finds the API tag that the source gives a route: in an annotation, a decorator, the options of
//! a route or router, or a comment that a documentation generator reads.

use crate::entry::Entry;
use crate::ir::{Language, Node, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, Program};
use rustc_hash::FxHashMap;

/// Route options such as Fastify's `schema` stand within this many lines of the route.
const OPTION_LINES: usize = 12;

pub fn of_entry<'p>(program: &'p Program, entry: &Entry) -> Option<&'p str> {
    let class = entry.controller.or_else(|| program.class_of(entry.handler?));
    let declared = [entry.handler, class]
        .into_iter()
        .flatten()
        .find_map(|decl| tag_in(heading(program, decl)));
    declared.or_else(|| of_options(program, entry))
}

/// For each file that makes a Python router, the tag that its routers get when they are made or
/// included; none if they differ.
pub type OfRouters<'p> = FxHashMap<FileId, Option<&'p str>>;

pub fn of_routers(program: &Program) -> OfRouters<'_> {
    let mut tags = OfRouters::default();
    for file in program.file_ids().filter(|file| program[*file].source.language == Language::Python)
    {
        let facts = &program[file].facts;
        for node in facts.node_ids() {
            let Some((call, list)) =
                facts.call(node).and_then(|call| Some((call, call.named("tags")?)))
            else {
                continue;
            };
            let included =
                call.positional().next().map(|router| program.meaning(file.node(router)));
            let home = match (facts.last_name(node).map_or("", |name| name), included) {
                ("include_router", Some(Meaning::Decl(router))) => router.file,
                (name, _) if name.ends_with("Router") || name == "APIBlueprint" => file,
                _ => continue,
            };
            let tag = quoted(program.text(file.node(list)));
            tags.entry(home)
                .and_modify(|known| *known = known.filter(|_| *known == tag))
                .or_insert(tag);
        }
    }
    tags
}

/// `{ schema: { tags: ["x"] } }` among the arguments of the call that declares the route.
fn of_options<'p>(program: &'p Program, entry: &Entry) -> Option<&'p str> {
    let file = &program[entry.file];
    if file.source.language != Language::TypeScript || !file.source.text.contains("tags:") {
        return None;
    }
    let is_route = |node: &&Node| node.line == entry.line && matches!(node.kind, NodeKind::Call(_));
    let call = file.facts.nodes.iter().rfind(is_route)?;
    let NodeKind::Call(parts) = &call.kind else { return None };
    let text =
        file.source.text.get(file.facts[parts.callee].span.end as usize..call.span.end as usize)?;
    let options = text.lines().take(OPTION_LINES).take_while(|line| !line.contains("=>"));
    options.filter_map(|line| quoted(line.split_once("tags:")?.1)).next()
}

/// A declaration up to its name, with the annotations and comments above it.
fn heading(program: &Program, at: DeclRef) -> &str {
    let (file, decl) = (&program[at.file], &program[at]);
    let annotations = decl.annotations.iter().map(|node| file.facts[*node].span.start);
    let start = annotations.fold(decl.span.start, u32::min) as usize;
    let text = &file.source.text;
    let line_start = |offset: usize| {
        text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1)
    };
    let mut start = line_start(start);
    while start > 0 {
        let above = line_start(start - 1);
        if !["//", "/*", "*"].iter().any(|mark| text[above..start].trim_start().starts_with(mark)) {
            break;
        }
        start = above;
    }
    text.get(start..decl.name_offset as usize).unwrap_or("")
}

fn tag_in(heading: &str) -> Option<&str> {
    let after = |marker: &str| heading.split_once(marker).map(|(_, rest)| rest);
    let rest_of_line = |marker: &str| after(marker)?.lines().next();
    let swagger = || {
        // METHOD /path TAG… OPERATION
        let line = rest_of_line("swagger:operation ").or(rest_of_line("swagger:route "))?;
        let mut words = line.split_whitespace().skip(2);
        words.next().filter(|_| words.next().is_some())
    };
    let swag =
        || rest_of_line("@Tags").filter(|line| line.starts_with([' ', '\t']))?.split(',').next();
    let annotation = || {
        ["@ApiTags(", "@Tags(", "@Tag("].into_iter().find_map(|marker| {
            let arguments = after(marker)?.trim_start();
            let value =
                arguments.strip_prefix("name").unwrap_or(arguments).trim_start_matches([' ', '=']);
            quoted(value).or_else(|| constant(value))
        })
    };
    swagger().or_else(swag).or_else(annotation).or_else(|| argument(heading)).map(str::trim)
}

/// `tag = "x"`, `tags=["x"]`, or `tags:` in the YAML of an `@openapi` comment.
fn argument(heading: &str) -> Option<&str> {
    heading.match_indices("tag").find_map(|(at, _)| {
        if heading[..at].ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '/' | '{')) {
            return None;
        }
        let rest = &heading[at + "tag".len()..];
        let value = rest.strip_prefix('s').unwrap_or(rest).trim_start().strip_prefix(['=', ':'])?;
        let is_yaml = heading.contains("@openapi") || heading.contains("@swagger");
        let bare =
            || value.trim_start_matches([' ', '\n', '*', '-', '[']).split(['\n', ',', ']']).next();
        quoted(value).or_else(|| bare().filter(|_| is_yaml))
    })
}

/// The string literal that `text` starts with, perhaps as the first of a list.
fn quoted(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\n', '\t', '[', '{', '(']);
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    text[1..].split(quote).next()
}

/// The `Albums` of `ApiTag.Albums)`.
fn constant(text: &str) -> Option<&str> {
    let (path, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_'))?);
    path.rsplit('.').next().filter(|name| !name.is_empty() && rest.starts_with([')', ',']))
}

#[cfg(test)]
mod tests {
    use super::tag_in;

    #[test]
    fn reads_each_way_of_tagging() {
        for heading in [
            "// swagger:operation GET /a/{tag} orders listOrders\nfunc ",
            "// @Summary List\n// @Tags   orders,admin\nfunc ",
            "@ApiTags('orders')\nclass ",
            "@ApiTags(ApiTag.orders)\nclass ",
            "@Tag(name = \"orders\", description = \"All\")\nclass ",
            "#[utoipa::path(get, path = \"/tags\", tag = \"orders\")]\nfn ",
            "@router.get(\"/\", tags=[\"orders\"])\ndef ",
            "/**\n * @openapi\n *   tags:\n *     - orders\n */\nfunction ",
        ] {
            assert_eq!(tag_in(heading), Some("orders"), "{heading}");
        }
        assert_eq!(tag_in("// Lists the tags: all of them\nfunc "), None);
        assert_eq!(tag_in("// swagger:route GET /a listOrders\nfunc "), None);
    }
}
