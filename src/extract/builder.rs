//! Builds one file's neutral form. It keeps the scopes, so every front end binds names alike.

use crate::ir::*;
use rustc_hash::FxHashMap;

pub type Syntax<'tree> = tree_sitter::Node<'tree>;

/// A place in the original text.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub line: u32,
    pub span: Span,
}

impl From<Syntax<'_>> for Place {
    fn from(syntax: Syntax<'_>) -> Self {
        let span = Span { start: syntax.start_byte() as u32, end: syntax.end_byte() as u32 };
        Place { line: syntax.start_position().row as u32 + 1, span }
    }
}

pub struct Builder<'text> {
    pub text: &'text str,
    pub facts: FileFacts,
    current: DeclId,
    visible: FxHashMap<Name, LocalId>,
    /// Each binding of the open scopes, with the one that it hides.
    bindings: Vec<(Name, Option<LocalId>)>,
}

/// Where a scope began; hand it back to `Builder::close_scope`.
#[must_use]
pub struct Scope(usize);

impl<'text> Builder<'text> {
    pub fn new(text: &'text str) -> Self {
        let mut module = Decl::new(DeclKind::Module, Name::default());
        module.span.end = text.len() as u32;
        module.end_line = text.lines().count().max(1) as u32;
        Builder {
            text,
            facts: FileFacts { decls: vec![module], ..FileFacts::default() },
            current: DeclId::MODULE,
            visible: FxHashMap::default(),
            bindings: Vec::new(),
        }
    }

    pub fn text_of(&self, place: impl Into<Place>) -> &'text str {
        let span = place.into().span;
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    pub fn add(&mut self, kind: NodeKind, place: impl Into<Place>) -> NodeId {
        let Place { mut line, span } = place.into();
        match &kind {
            NodeKind::Call(call) => line = self.facts[call.callee].line,
            NodeKind::Assign { target, .. } => {
                if let NodeKind::Local(local) = self.facts[*target].kind {
                    self.facts.locals[local.index()].is_reassigned = true;
                }
            }
            _ => {}
        }
        self.facts.nodes.push(Node { kind, owner: self.current, line, span });
        NodeId(self.facts.nodes.len() as u32 - 1)
    }

    /// `object.name`, placed on the line of the name.
    pub fn member(
        &mut self,
        object: NodeId,
        name: impl Into<Place>,
        whole: impl Into<Place>,
    ) -> NodeId {
        let name: Place = name.into();
        let kind = NodeKind::Member { object, name: self.text_of(name).into() };
        self.add(kind, Place { line: name.line, ..whole.into() })
    }

    pub fn block(&mut self, statements: Vec<NodeId>, place: impl Into<Place>) -> NodeId {
        self.add(NodeKind::Block { statements: statements.into(), value: None }, place)
    }

    /// A use of `name`: the local that it means here, or a free name.
    pub fn reference(&mut self, name: &str, place: impl Into<Place>) -> NodeId {
        let kind = self.lookup(name).map_or_else(|| NodeKind::Name(name.into()), NodeKind::Local);
        self.add(kind, place)
    }

    pub fn lookup(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name).copied()
    }

    /// Binds a local in the innermost scope. An empty name makes a temporary.
    pub fn declare(&mut self, name: &str, ty: Option<TypeRef>, origin: Origin) -> LocalId {
        let id = LocalId(self.facts.locals.len() as u32);
        let name = Name::from(name);
        if !name.is_empty() {
            let hidden = self.visible.insert(name.clone(), id);
            self.bindings.push((name.clone(), hidden));
        }
        self.facts.locals.push(Local {
            name,
            owner: self.current,
            ty,
            origin,
            is_reassigned: false,
        });
        id
    }

    /// Binds a local and makes the `Let` that gives it its value.
    pub fn define(
        &mut self,
        name: &str,
        ty: Option<TypeRef>,
        value: Option<NodeId>,
        place: impl Into<Place>,
    ) -> (LocalId, NodeId) {
        let local = self.declare(name, ty, Origin::Let(value));
        (local, self.add(NodeKind::Let { local, value }, place))
    }

    pub fn open_scope(&mut self) -> Scope {
        Scope(self.bindings.len())
    }

    pub fn close_scope(&mut self, scope: Scope) {
        for (name, hidden) in self.bindings.drain(scope.0..).rev() {
            match hidden {
                Some(local) => self.visible.insert(name, local),
                None => self.visible.remove(&name),
            };
        }
    }

    /// Starts a declaration inside the current one; what is added next belongs to it.
    pub fn open_decl_at(
        &mut self,
        kind: DeclKind,
        name: Option<Place>,
        whole: Place,
        end_line: u32,
    ) -> (DeclId, Scope) {
        let id = DeclId(self.facts.decls.len() as u32);
        let named_at = name.unwrap_or(whole);
        let mut decl = Decl::new(kind, name.map_or("", |name| self.text_of(name)).into());
        decl.parent = Some(self.current);
        decl.line = named_at.line;
        decl.name_offset = named_at.span.start;
        decl.end_line = end_line;
        decl.span = whole.span;
        decl.flags.is_test = self.facts[self.current].flags.is_test;
        self.decl().children.push(id);
        self.facts.decls.push(decl);
        self.current = id;
        (id, self.open_scope())
    }

    pub fn close_decl(&mut self, scope: Scope) {
        self.close_scope(scope);
        self.current = self.facts[self.current].parent.unwrap_or(DeclId::MODULE);
    }

    pub fn current(&self) -> DeclId {
        self.current
    }

    /// The declaration being built.
    pub fn decl(&mut self) -> &mut Decl {
        &mut self.facts.decls[self.current.index()]
    }
}

/// A front end in whose language a block is a scope and no more.
pub trait BlockScopes<'text>: Sized {
    fn builder(&mut self) -> &mut Builder<'text>;

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.builder().open_scope();
        let lowered = lower(self);
        self.builder().close_scope(scope);
        lowered
    }
}
