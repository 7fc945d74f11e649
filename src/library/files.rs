//! The model and stub files in force: ours, and the project's own in their place.

use super::Model;
use super::rows::Rows;
use crate::grammar;
use crate::ir::Language;
use crate::load::{Document, Role, SourceFile};
use anyhow::Context;
use rayon::prelude::*;
use std::collections::BTreeMap;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// The models of these languages, in the order of their names.
pub fn models(languages: &[Language], user_files: &[Document]) -> anyhow::Result<Vec<Model>> {
    let own = user_files.iter().map(|file| (file.path.as_str(), file.text.as_str()));
    let mut files: BTreeMap<(Language, &str, bool), (&str, &str)> = BTreeMap::new();
    for (path, text) in EMBEDDED.iter().copied().chain(own).filter(|it| !it.0.ends_with(".scm")) {
        let (language, name) = place(path)?;
        if languages.contains(&language) {
            files.insert((language, name, path.ends_with(".toml")), (path, text));
        }
    }
    let listed: Vec<_> = files.iter().filter(|((.., is_model), _)| *is_model).collect();
    let read = listed.into_par_iter().map(|(&(language, name, _), &(path, text))| {
        let rows: Rows = toml::from_str(text).with_context(|| path.to_owned())?;
        let stub = files.get(&(language, name, false)).map(|(path, text)| SourceFile {
            path: format!("<library>/{name}/stub.{}", path.rsplit('.').next().unwrap_or(path)),
            text: (*text).to_owned(),
            language,
            role: Role::Library,
        });
        Ok(Model {
            name: name.into(),
            path: path.to_owned(),
            language,
            rows,
            stub,
            is_imported: false,
        })
    });
    read.collect::<Vec<_>>().into_iter().collect()
}

/// The language and the name of the file at `…/LANGUAGE/NAME.EXTENSION`.
fn place(path: &str) -> anyhow::Result<(Language, &str)> {
    let mut parts = path.rsplit('/');
    let name = parts.next().and_then(|file| file.split('.').next()).unwrap_or(path);
    let folder = parts.next().unwrap_or_default();
    let language = grammar::language_named(folder).with_context(|| {
        format!("{path}: it must be in a folder named typescript, python, go, java or rust")
    })?;
    Ok((language, name))
}
