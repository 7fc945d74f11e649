//! Java packages: one tree for the whole repository, by what each file declares.

use super::Tree;
use crate::ir::Language;
use crate::link::{File, FileId, ModuleId};

/// Returns the unnamed package, which is the root.
pub fn add_packages(tree: &mut Tree, files: &[(FileId, &File)]) -> ModuleId {
    let root = tree.add(Language::Java);
    for (id, file) in files {
        let names = file.facts.package.iter().flat_map(|package| package.split('.'));
        let package = names.fold(root, |parent, name| tree.child_or_new(parent, name));
        tree.place_in_package(*id, file, package);
    }
    root
}
