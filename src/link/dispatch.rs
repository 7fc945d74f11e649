//! Which types and methods stand behind an interface, a trait or a base class.

use super::names::Want;
use super::{DeclRef, Program};
use crate::ir::{DeclKind, Language};
use rustc_hash::FxHashMap;

/// A type or method, and one that implements it.
type Pairs = Vec<(DeclRef, DeclRef)>;

impl Program {
    pub(super) fn link_implementations(&mut self) {
        let mut go_types: FxHashMap<&str, Vec<DeclRef>> = FxHashMap::default();
        let is_go_type = |at: DeclRef| {
            self.language(at.file) == Language::Go
                && self[at].kind == DeclKind::Class
                && !self.is_test(at)
        };
        for (class, methods) in self.each_decl(|at| is_go_type(at).then(|| self.method_set(at))) {
            methods.iter().for_each(|it| go_types.entry(&self[*it].name).or_default().push(class));
        }
        let found = self.each_decl(|at| match (self[at].kind, self.language(at.file)) {
            _ if self.is_test(at) => None,
            (DeclKind::Interface, Language::Go) => self.structural(at, &go_types),
            (_, Language::Go) => None,
            (DeclKind::Impl, _) => Some(self.in_impl(at)),
            (kind, _) => kind.is_type().then(|| self.inherited(at)),
        });
        let mut pairs: Pairs = found.into_iter().flat_map(|(_, pairs)| pairs).collect();
        pairs.sort();
        pairs.dedup();
        for (declared, implementation) in pairs {
            self.links_mut(declared).implementations.push(implementation);
        }
    }

    fn methods(&self, class: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
        self.members(class).iter().copied().filter(|it| self[*it].kind == DeclKind::Method)
    }

    fn method_set(&self, class: DeclRef) -> Vec<DeclRef> {
        self.lineage(class).flat_map(|it| self.methods(it)).collect()
    }

    fn overrides(&self, method: DeclRef, declared: DeclRef) -> bool {
        let is_by_name = self.language(method.file) != Language::Java;
        let (own, theirs) = (self.param_types(method), self.param_types(declared));
        let agree = |(own, theirs)| own == theirs || super::generics::is_generic(theirs);
        method != declared
            && self[method].kind.is_callable()
            && (is_by_name
                || !self[method].flags.is_static
                    && own.len() == theirs.len()
                    && own.iter().zip(theirs).all(agree))
    }

    fn inherited(&self, class: DeclRef) -> Pairs {
        let mut pairs: Pairs = self.lineage(class).skip(1).map(|it| (it, class)).collect();
        if self.language(class.file) == Language::Rust {
            return pairs;
        }
        for ancestor in self.lineage(class).skip(1) {
            // A class can satisfy an interface with a method that it inherits.
            let reach = if self[ancestor].kind == DeclKind::Interface { usize::MAX } else { 1 };
            let holders = self
                .lineage(class)
                .take(reach)
                .filter(|it| self[*it].kind != DeclKind::Interface || *it == class);
            for method in holders.flat_map(|it| self.methods(it)) {
                let named = self.members_named(ancestor, &self[method].name).iter();
                let overridden = named
                    .filter(|it| self[**it].kind.is_callable() && self.overrides(method, **it));
                pairs.extend(overridden.map(|declared| (*declared, method)));
            }
        }
        pairs
    }

    fn in_impl(&self, holder: DeclRef) -> Pairs {
        let traits =
            self[holder].bases.iter().filter_map(|it| self.resolve_type(holder, it).class());
        let items = || self[holder].children.iter().map(|it| holder.file.decl(*it));
        let pairs = traits.flat_map(|implemented| {
            items().filter_map(move |it| {
                Some((self.static_member(implemented, &self[it].name, Want::Call)?, it))
            })
        });
        pairs.filter(|(declared, _)| self[*declared].kind.is_callable()).collect()
    }

    /// The Go types that have every method of `interface`, with like signatures.
    fn structural(
        &self,
        interface: DeclRef,
        types: &FxHashMap<&str, Vec<DeclRef>>,
    ) -> Option<Pairs> {
        let wanted = self.method_set(interface);
        let having =
            wanted.iter().map(|it| types.get(self[*it].name.as_str()).map_or(&[][..], |it| it));
        let alike = |own: &super::Type, theirs: &super::Type| {
            own == theirs || super::generics::is_generic(own) || super::generics::is_generic(theirs)
        };
        let mut pairs = Pairs::new();
        for class in having.min_by_key(|classes| classes.len())? {
            let matched = wanted.iter().map(|declared| {
                let own = self.static_member(*class, &self[*declared].name, Want::Call)?;
                let (mine, theirs) = (self.param_types(own), self.param_types(*declared));
                let fits = mine.len() == theirs.len()
                    && mine.iter().zip(theirs).all(|(a, b)| alike(a, b))
                    && alike(self.declared_type(own), self.declared_type(*declared));
                fits.then_some((*declared, own))
            });
            if let Some(matched) = matched.collect::<Option<Pairs>>() {
                pairs.push((interface, *class));
                pairs.extend(matched.into_iter().filter(|(_, own)| self[*own].body.is_some()));
            }
        }
        Some(pairs)
    }
}
