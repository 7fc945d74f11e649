//! What files that are not code say about entry points: settings, API descriptions and protos.

pub mod openapi;
pub mod proto;
pub mod settings;
mod yaml;

use crate::link::Program;
use crate::link::paths::folders_above;
use crate::load::Document;

/// The folder of the nearest app above a document.
fn app_folder<'d>(program: &Program, document: &'d Document) -> &'d str {
    let is_app = |folder: &&str| program.apps.iter().any(|app| app.folder == *folder);
    folders_above(&document.path).find(is_app).unwrap_or("")
}

fn is_for_tests(document: &Document) -> bool {
    document.path.split('/').any(|folder| matches!(folder, "test" | "tests" | "testdata"))
}
