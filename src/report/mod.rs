//! The HTML report: one file that holds its data, its style and the script that draws it.

mod build;
mod data;
mod sources;

pub use build::{Drift, Subject};

use crate::words::printable;
use serde_json::Value;

const PAGE: &str = include_str!("web/page.html");
const STYLE: [&str; 4] = [
    include_str!("web/frame.css"),
    include_str!("web/content.css"),
    include_str!("web/rows.css"),
    include_str!("web/diagrams.css"),
];
/// Each module comes after those that it imports from.
const MODULES: [&str; 18] = [
    include_str!("web/dom.js"),
    include_str!("web/view.js"),
    include_str!("web/model.js"),
    include_str!("web/source.js"),
    include_str!("web/widgets.js"),
    include_str!("web/layout.js"),
    include_str!("web/diagram.js"),
    include_str!("web/map.js"),
    include_str!("web/states.js"),
    include_str!("web/capability.js"),
    include_str!("web/routes.js"),
    include_str!("web/access.js"),
    include_str!("web/entities.js"),
    include_str!("web/coverage.js"),
    include_str!("web/findings.js"),
    include_str!("web/overview.js"),
    include_str!("web/search.js"),
    include_str!("web/main.js"),
];

pub fn html(subject: &Subject) -> anyhow::Result<String> {
    let mut data = serde_json::to_value(build::data(subject))?;
    make_printable(&mut data);
    // With no `<` in it, nothing in the data can end its element or open a comment.
    let data = data.to_string().replace('<', "\\u003c");
    let script: String = MODULES.into_iter().map(without_imports).collect();
    let page = PAGE.replace("/* style */", &STYLE.concat()).replace("/* script */", &script);
    // Last, so that nothing in the data is taken for a placeholder.
    Ok(page.replacen("\"data goes here\"", &data, 1))
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}

/// The modules become one, so their top-level names must differ.
fn without_imports(module: &str) -> String {
    let mut is_in_import = false;
    let kept = module.lines().filter(|line| {
        let is_import = is_in_import || line.starts_with("import ");
        is_in_import = is_import && !line.ends_with(';');
        !is_import
    });
    kept.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_import_goes_however_many_lines_it_takes() {
        let module = "import { a } from \"./a.js\";\nimport {\n  b,\n} from \"./b.js\";\nrun();\n";
        assert_eq!(super::without_imports(module), "run();\n");
    }
}
