//! Tells a project's own files from dependencies, build output and bundles.

use super::{Child, ChildKind};

const DEPENDENCIES: &str = "it holds third-party code";
const ENVIRONMENT: &str = "it is a virtual environment";

const MANIFESTS: &[&str] = &[
    "package.json",
    "deno.json",
    "pnpm-workspace.yaml",
    "pyproject.toml",
    "setup.cfg",
    "Pipfile",
    "go.mod",
    "go.work",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "Cargo.toml",
];
const SCHEMA_EXTENSIONS: &[&str] = &["sql", "prisma", "proto", "graphql", "graphqls", "gql"];
const ASSET_FOLDERS: &[&str] = &["static", "public", "assets", "www", "webapp", "resources", "js"];

/// Why a folder of this name is never the project's source.
pub fn foreign_name(name: &str) -> Option<&'static str> {
    match name {
        "node_modules" | "bower_components" | "third_party" | "_vendor" => Some(DEPENDENCIES),
        "site-packages" => Some(ENVIRONMENT),
        "__pycache__" => Some("it is build output"),
        // Frameworks that route by file name serve this one.
        ".well-known" => None,
        _ => name.starts_with('.').then_some("it is a hidden folder"),
    }
}

/// Why a folder is not the project's source, going by what is in and beside it.
pub fn foreign_folder(path: &str, children: &[Child], siblings: &[Child]) -> Option<&'static str> {
    if children.iter().any(|child| child.name == "pyvenv.cfg" || child.name == "conda-meta") {
        return Some(ENVIRONMENT);
    }
    let reason = match file_name(path) {
        "vendor" => DEPENDENCIES,
        "build" | "dist" | "target" => "it is build output",
        _ => return None,
    };
    (!is_source_package(path, children, siblings)).then_some(reason)
}

/// Whether a folder called `build`, `dist`, `target` or `vendor` is written by hand after all.
fn is_source_package(path: &str, children: &[Child], siblings: &[Child]) -> bool {
    let name = file_name(path);
    let files = || children.iter().filter(|c| c.kind == ChildKind::File).map(|c| c.name.as_str());
    // No tool puts files of these languages straight into its output or vendor folder.
    let is_package_file =
        |file: &str| file == "__init__.py" || matches!(extension(file), "go" | "java" | "rs");
    if files().any(is_package_file) {
        return true;
    }
    let is_beside_manifest = name == path
        || siblings.iter().any(|sibling| is_manifest(&sibling.name) || sibling.name == "setup.py");
    if is_beside_manifest || path.split('/').any(|folder| ASSET_FOLDERS.contains(&folder)) {
        return false;
    }
    let is_typescript = |f: &str| matches!(extension(f), "ts" | "tsx") && !f.ends_with(".d.ts");
    let is_application_file = |file: &str| {
        let file = file.to_ascii_lowercase();
        [name, "route", "controller", "service", "model", "handler", "page", "view"]
            .iter()
            .any(|word| file.contains(word))
    };
    let is_in_source_tree = path.split('/').any(|folder| {
        matches!(folder, "src" | "app" | "api" | "pages" | "routes" | "internal" | "pkg" | "cmd")
    });
    let has_scripts = files().any(|file| matches!(extension(file), "js" | "mjs" | "cjs"));
    files().any(is_typescript)
        || name != "dist" && children.iter().any(|child| is_application_file(&child.name))
        || name != "dist" && is_in_source_tree && !has_scripts
}

pub fn is_manifest(name: &str) -> bool {
    MANIFESTS.contains(&name)
        || (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
        || name.starts_with("requirements") && name.ends_with(".txt")
}

/// Whether a file that is not code tells about it.
pub fn is_document(path: &str) -> bool {
    let name = file_name(path);
    let is_yaml = matches!(extension(name), "yml" | "yaml");
    let is_shared_tsconfig = extension(name) == "json"
        && (path.contains("tsconfig") || path.contains("typescript-config"));
    is_manifest(name)
        || is_shared_tsconfig
        || SCHEMA_EXTENSIONS.contains(&extension(name))
        || matches!(name, "README" | "README.md" | "readme.md" | "Readme.md" | "README.rst")
        || is_yaml && (name.starts_with("docker-compose") || name.starts_with("compose."))
        || extension(name) == "xml"
            && (path.to_lowercase().contains("mapper") || path.to_lowercase().contains("dao"))
        || is_settings(path)
        || may_describe_api(path)
}

/// The files from which Spring, node-config and Viper take their default settings.
pub fn is_settings(path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else { return false };
    match (file_name(stem), extension) {
        ("application" | "bootstrap", "properties" | "yml" | "yaml") => true,
        ("default", "json" | "yml" | "yaml") => format!("/{stem}").ends_with("/config/default"),
        ("config", "yml" | "yaml") => true,
        _ => false,
    }
}

/// Whether a build may generate interfaces from this file, going by where it is kept.
pub fn may_describe_api(path: &str) -> bool {
    let path = format!("/{}", path.to_ascii_lowercase());
    let is_named = ["api", "swagger", "contract", "spec"].iter().any(|word| path.contains(word));
    let is_built = path.contains("/src/main/") && !path.contains("/src/main/webapp/");
    match extension(&path) {
        "yml" | "yaml" => is_built || is_named,
        "json" => is_built && is_named,
        _ => false,
    }
}

pub fn has_minified_name(path: &str) -> bool {
    [".min.js", "-min.js", ".min.mjs", ".min.cjs", ".bundle.js"]
        .iter()
        .any(|end| path.ends_with(end))
}

/// A script that is mostly very long lines with hardly a space in them.
pub fn is_minified(path: &str, text: &str) -> bool {
    if !matches!(extension(path), "js" | "mjs" | "cjs") {
        return false;
    }
    let is_packed = |line: &&str| {
        line.len() > 480
            && line.matches(' ').count() * 10 < line.len()
            && line.matches([';', '{']).count() * 200 > line.len()
    };
    text.lines().filter(is_packed).map(str::len).sum::<usize>() * 2 > text.len().max(2000)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
