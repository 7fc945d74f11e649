//! Django models, which code names by strings and reaches through relations that no class declares.

use super::paths::closeness;
use super::{DeclRef, FileId, NodeRef, Program, Type, library};
use crate::ir::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Models {
    by_name: FxHashMap<Name, Vec<DeclRef>>,
    /// What a relation adds to the model that it points at, such as `order_set`.
    reverse: FxHashMap<(DeclRef, Name), Type>,
}

const RELATIONS: [&str; 3] = ["ForeignKey", "OneToOneField", "ManyToManyField"];

impl Program {
    pub(super) fn index_models(&mut self) {
        let is_model = |at: DeclRef| {
            self[at].kind == DeclKind::Class
                && self[at].parent == Some(DeclId::MODULE)
                && self.language(at.file) == Language::Python
                && self[at.file].source.path.contains("models")
        };
        for (class, name) in self.each_decl(|at| is_model(at).then(|| self[at].name.clone())) {
            self.models.by_name.entry(name).or_default().push(class);
        }
    }

    pub(super) fn link_relations(&mut self) {
        for (_, (key, ty)) in self.each_decl(|field| self.reverse_relation(field)) {
            self.models.reverse.entry(key).or_insert(ty);
        }
    }

    fn reverse_relation(&self, field: DeclRef) -> Option<((DeclRef, Name), Type)> {
        let value =
            field.file.node(self[field].body.filter(|_| self[field].kind == DeclKind::Field)?);
        let (target, facts) = (self.related_model(value)?, &self[field.file].facts);
        let (class, is_single) =
            (self.class_of(field)?, facts.last_name(value.node)? == "OneToOneField");
        let name = match facts.call(value.node)?.named("related_name").map(|it| &facts[it].kind) {
            Some(NodeKind::Text(name)) => name.clone(),
            _ => (self[class].name.to_lowercase() + if is_single { "" } else { "_set" }).into(),
        };
        let own = Type::instance(class);
        Some(((target, name), if is_single { own } else { library::query(own) }))
    }

    /// The model that `ForeignKey(…)` or its kin points at.
    pub(super) fn related_model(&self, node: NodeRef) -> Option<DeclRef> {
        let facts = &self[node.file].facts;
        let call =
            facts.call(node.node).filter(|_| self.language(node.file) == Language::Python)?;
        facts.last_name(call.callee).filter(|name| RELATIONS.contains(&name.as_str()))?;
        let target = call.positional().next().or_else(|| call.named("to"))?;
        match &facts[target].kind {
            NodeKind::Text(name) if name == "self" => {
                self.enclosing_class(node.file.decl(self[node].owner))
            }
            NodeKind::Text(label) => {
                let (app, name) = label.rsplit_once('.').unwrap_or(("", label));
                self.model_named(app, name, node.file)
            }
            _ => self.type_named_by(node.file.node(target)).class(),
        }
    }

    /// The class that `get_model("shop", "Order")` gives.
    pub(super) fn loaded_model(&self, node: NodeRef) -> Option<DeclRef> {
        let facts = &self[node.file].facts;
        let call = facts.call(node.node)?;
        let ([app, name], "get_model") = (&*call.args, facts.last_name(call.callee)?.as_str())
        else {
            return None;
        };
        match (&facts[app.value].kind, &facts[name.value].kind) {
            (NodeKind::Text(app), NodeKind::Text(name)) => self.model_named(app, name, node.file),
            _ => None,
        }
    }

    fn model_named(&self, app: &str, name: &str, from: FileId) -> Option<DeclRef> {
        let path = |class: &DeclRef| &self[class.file].source.path;
        let in_app =
            |class: &&DeclRef| app.is_empty() || path(class).split('/').any(|it| it == app);
        let candidates = self.models.by_name.get(name)?.iter().filter(in_app);
        candidates
            .max_by_key(|it| (!self.is_test(**it), closeness(path(it), &self[from].source.path)))
            .copied()
    }

    pub(super) fn reverse_member(&self, class: DeclRef, name: &str) -> Option<Type> {
        let reverse = Some(&self.models.reverse).filter(|it| !it.is_empty())?;
        self.lineage(class).find_map(|it| reverse.get(&(it, name.into()))).cloned()
    }
}
