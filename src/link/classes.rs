//! What each type holds and what it inherits from.

use super::names::{Search, Want, is_for_other_platform};
use super::{DeclRef, FileId, Meaning, NodeRef, Parameter, Program, Type};
use crate::ir::*;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use std::hash::BuildHasher;
use std::sync::OnceLock;

/// What is known of one declaration.
#[derive(Default, Serialize)]
pub struct DeclLinks {
    /// The type that a member or an `impl` belongs to.
    pub class: Option<DeclRef>,
    #[serde(skip)]
    pub shape: Option<Box<Shape>>,
    /// Resolved on first use if it is written; otherwise inferred, in a fixed order.
    #[serde(skip)]
    pub ty: OnceLock<Type>,
    #[serde(skip)]
    pub params: OnceLock<Box<[Type]>>,
    pub implementations: Vec<DeclRef>,
}

#[derive(Default, Serialize)]
pub struct Shape {
    pub members: Vec<DeclRef>,
    /// `members`, in `name_order`.
    by_name: Vec<DeclRef>,
    /// The hash of each one's name, so that a search seldom has to visit a declaration.
    hashes: Vec<u32>,
    /// What its methods assign to `self.name`.
    #[serde(skip)]
    attributes: FxHashMap<Name, Attribute>,
    pub parameters: Vec<Parameter>,
    pub bases: Vec<Type>,
    /// Everything that it inherits from, in the order in which members are looked for.
    pub ancestors: Vec<Type>,
}

#[derive(Default, Serialize)]
pub struct Attribute {
    pub values: Vec<NodeId>,
    #[serde(serialize_with = "if_inferred")]
    pub ty: OnceLock<Type>,
}

fn if_inferred<S: serde::Serializer>(ty: &OnceLock<Type>, to: S) -> Result<S::Ok, S::Error> {
    ty.get().serialize(to)
}

const MAX_ANCESTORS: usize = 64;

fn name_order(name: &str) -> (u32, &str) {
    (FxBuildHasher.hash_one(name) as u32, name)
}

pub fn own_links(file: FileId, facts: &FileFacts, is_script: bool) -> Vec<DeclLinks> {
    let link = |id: DeclId| {
        let decl = &facts[id];
        let is_member = |member: &DeclId| facts[*member].kind != DeclKind::Closure;
        let shape = decl.kind.is_type().then(|| Shape {
            members: decl
                .children
                .iter()
                .copied()
                .filter(is_member)
                .map(|it| file.decl(it))
                .collect(),
            parameters: (0..decl.generics.len() as u32)
                .map(|it| Parameter(file.decl(id), it))
                .collect(),
            ..Shape::default()
        });
        let class = decl.parent.filter(|parent| facts[*parent].kind.is_type() && is_member(&id));
        DeclLinks {
            class: class.map(|it| file.decl(it)),
            shape: shape.map(Box::new),
            ..DeclLinks::default()
        }
    };
    let mut links: Vec<DeclLinks> = facts.decl_ids().map(link).collect();
    for node in facts.nodes.iter().filter(|_| is_script) {
        if let NodeKind::Assign { target, op: None, value } = node.kind
            && let NodeKind::Member { object, name } = &facts[target].kind
            && matches!(facts[*object].kind, NodeKind::This)
            && let Some(class) = std::iter::successors(Some(node.owner), |it| facts[*it].parent)
                .find(|it| facts[*it].kind == DeclKind::Class)
            && let Some(shape) = &mut links[class.index()].shape
        {
            shape.attributes.entry(name.clone()).or_default().values.push(value);
        }
    }
    for shape in links.iter_mut().filter_map(|it| it.shape.as_mut()) {
        let keyed = shape.members.iter().map(|it| (name_order(&facts[it.decl].name), *it));
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by_key(|(order, _)| *order);
        (shape.hashes, shape.by_name) = keyed.into_iter().map(|((hash, _), it)| (hash, it)).unzip();
    }
    links
}

impl Program {
    pub(super) fn shape(&self, class: DeclRef) -> Option<&Shape> {
        self.decls.for_shapes(class.file.index())[class.decl.index()].shape.as_deref()
    }

    /// What the methods of `class` itself assign to `self.name`.
    pub(super) fn attributes(&self, class: DeclRef) -> Option<&FxHashMap<Name, Attribute>> {
        Some(&self.links(class).shape.as_ref()?.attributes)
    }

    fn shape_mut(&mut self, class: DeclRef) -> Option<&mut Shape> {
        self.links_mut(class).shape.as_deref_mut()
    }

    /// Everything that a type inherits from, nearest first, outside types included.
    pub fn ancestors(&self, class: DeclRef) -> &[Type] {
        self.shape(class).map_or(&[], |shape| &shape.ancestors)
    }

    /// The class and then its ancestors in the project.
    pub fn lineage(&self, class: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        std::iter::once(class).chain(self.ancestors(class).iter().filter_map(Type::class))
    }

    pub fn members_named(&self, class: DeclRef, name: &str) -> &[DeclRef] {
        let Some(Shape { by_name, hashes, .. }) = self.shape(class) else { return &[] };
        let (hash, _) = name_order(name);
        let start = hashes.partition_point(|it| *it < hash);
        let count = hashes[start..].iter().take_while(|it| **it == hash).count();
        let mut namesakes =
            by_name[start..start + count].chunk_by(|a, b| self[*a].name == self[*b].name);
        namesakes.find(|members| self[members[0]].name == name).unwrap_or_default()
    }

    /// Whether a member can be what is wanted. Java and Rust keep fields and methods apart.
    pub(super) fn suits(&self, member: DeclRef, want: Want) -> bool {
        let kind = self[member].kind;
        match (want, self.language(member.file)) {
            (Want::Type, _) => kind.is_type() || kind == DeclKind::Variant,
            (_, Language::Java) if kind == DeclKind::Constructor => false,
            (Want::Call, Language::Java) => kind.is_callable(),
            (Want::Value, Language::Java) => !kind.is_callable(),
            (Want::Call, Language::Rust) => kind != DeclKind::Field,
            _ => true,
        }
    }

    /// A member by name alone, inherited ones too.
    pub(super) fn static_member(&self, class: DeclRef, name: &str, want: Want) -> Option<DeclRef> {
        let mut named = self.lineage(class).flat_map(|it| self.members_named(it, name));
        named.find(|member| self.suits(**member, want)).copied()
    }

    /// Applies `work` to every declaration, in parallel, and keeps what it finds in order.
    pub(super) fn each_decl<T: Send>(
        &self,
        work: impl Fn(DeclRef) -> Option<T> + Sync,
    ) -> Vec<(DeclRef, T)> {
        let files = (0..self.files.len() as u32).into_par_iter().map(FileId);
        let decls =
            files.flat_map_iter(|file| self[file].facts.decl_ids().map(move |it| file.decl(it)));
        decls.filter_map(|decl| Some((decl, work(decl)?))).collect()
    }

    pub(super) fn link_classes(&mut self) {
        self.attach_methods();
        for (decl, (bases, parameters)) in self.each_decl(|decl| self.written_bases(decl)) {
            let class =
                if self[decl].kind == DeclKind::Impl { self.class_of(decl) } else { Some(decl) };
            if let Some(shape) = class.and_then(|class| self.shape_mut(class)) {
                shape.bases.extend(bases);
                if shape.parameters.is_empty() && class == Some(decl) {
                    shape.parameters = parameters;
                }
            }
        }
        let inherits = |class| !self.bases(class).is_empty();
        let lines = self.each_decl(|it| inherits(it).then(|| self.linearise(it)));
        for (class, ancestors) in lines {
            if let Some(shape) = self.shape_mut(class) {
                shape.ancestors = ancestors;
            }
        }
    }

    /// Gives Go methods and the items of Rust `impl` blocks to their types.
    fn attach_methods(&mut self) {
        let owners = self.each_decl(|at| Some(self.resolve_type(at, self[at].receiver.as_ref()?)));
        let mut grown = Vec::new();
        for (at, owner) in owners {
            let items: Vec<DeclRef> = match self[at].kind {
                DeclKind::Impl => self[at].children.iter().map(|it| at.file.decl(*it)).collect(),
                _ => vec![at],
            };
            let Type::Project(class, _) = owner else {
                self.add_extension(at, &items);
                continue;
            };
            items.iter().chain([&at]).for_each(|it| self.links_mut(*it).class = Some(class));
            self.shape_mut(class).into_iter().for_each(|shape| shape.members.extend(&items));
            grown.push(class);
        }
        grown.sort();
        grown.dedup();
        for class in grown {
            let mut by_name = self.members(class).to_vec();
            by_name.sort_by_cached_key(|it| {
                let is_elsewhere = is_for_other_platform(&self[it.file].source.path);
                (name_order(&self[*it].name), self.is_test(*it), is_elsewhere)
            });
            let hashes = by_name.iter().map(|it| name_order(&self[*it].name).0).collect();
            if let Some(shape) = self.shape_mut(class) {
                (shape.by_name, shape.hashes) = (by_name, hashes);
            }
        }
    }

    /// An `impl` of a project trait for an outside type, or for every type.
    fn add_extension(&mut self, holder: DeclRef, items: &[DeclRef]) {
        let mut traits =
            self[holder].bases.iter().filter_map(|it| self.resolve_type(holder, it).class());
        let Some(implemented) = traits.next() else { return };
        let is_default =
            |it: &&DeclRef| !items.iter().any(|own| self[*own].name == self[**it].name);
        let defaults: Vec<DeclRef> =
            self.members(implemented).iter().filter(is_default).copied().collect();
        for method in items.iter().chain(&defaults) {
            let name = self[*method].name.clone();
            self.extensions.entry(name).or_default().push((holder, *method));
        }
    }

    /// The bases of a type or `impl`, and the Python type variables that they mention.
    fn written_bases(&self, at: DeclRef) -> Option<(Vec<Type>, Vec<Parameter>)> {
        let decl = &self[at];
        if decl.bases.is_empty() || !decl.kind.is_type() && decl.kind != DeclKind::Impl {
            return None;
        }
        let resolve = |base: &TypeRef| match base {
            TypeRef::Of(node) => self.computed_bases(at.file.node(*node)),
            _ => vec![self.resolve_type(at, base)],
        };
        let mut bases: Vec<Type> = decl.bases.iter().flat_map(resolve).collect();
        bases.retain(|base| base.is_known() && base.class() != Some(at));
        let is_listing =
            |it: &&Type| matches!(it, Type::External(name, _) if name.ends_with("Generic"));
        let mut parameters = Vec::new();
        for base in bases.iter().filter(is_listing).chain(&bases) {
            base.all_parts(|arg| {
                if let Type::Generic(parameter) = arg
                    && self[parameter.0].kind == DeclKind::Variable
                    && !parameters.contains(parameter)
                {
                    parameters.push(*parameter);
                }
                true
            });
        }
        Some((bases, parameters))
    }

    /// `extends mixin(A)` inherits from the classes that it is given; `extends AuthGuard("jwt")`
    /// from something outside.
    fn computed_bases(&self, node: NodeRef) -> Vec<Type> {
        let Some(call) = self[node.file].facts.call(node.node) else {
            return vec![self.type_named_by(node)];
        };
        let is_class = |arg: &NodeId| !matches!(self[node.file.node(*arg)].kind, NodeKind::Text(_));
        let given = call
            .positional()
            .filter(is_class)
            .flat_map(|it| self.computed_bases(node.file.node(it)));
        let mut bases: Vec<Type> = given.filter(|it| it.class().is_some()).collect();
        let maker =
            Search::new(self, node.file).expression(node.file.node(call.callee), Want::Value);
        if let Some(Meaning::External(name)) = maker {
            bases.push(Type::outside(&name));
        }
        bases
    }

    /// Depth first, and a shared ancestor after all who share it, as in Python. Go's embedded
    /// fields are searched by depth.
    fn linearise(&self, class: DeclRef) -> Vec<Type> {
        let is_by_depth = self.language(class.file) == Language::Go;
        let mut line: Vec<Type> = Vec::new();
        let mut pending: std::collections::VecDeque<Type> =
            self.bases(class).iter().cloned().collect();
        for _ in 0..MAX_ANCESTORS * 4 {
            let Some(next) = pending.pop_front().filter(|_| line.len() < MAX_ANCESTORS) else {
                break;
            };
            if let Type::Project(base, _) = next {
                let is_same = |it: &Type| it.class() == Some(base);
                if base == class || is_by_depth && line.iter().any(is_same) {
                    continue;
                }
                line.retain(|it| !is_same(it));
                let bindings = self.bindings_of(&next);
                let above = self.bases(base).iter().map(|it| bindings.apply(it));
                if is_by_depth {
                    pending.extend(above);
                } else {
                    above.rev().for_each(|it| pending.push_front(it));
                }
            } else {
                line.retain(|it| *it != next);
            }
            line.push(next);
        }
        line
    }
}
