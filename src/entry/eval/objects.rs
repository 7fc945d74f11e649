//! Making objects: constructors, struct literals, and classes that extend a router.

use super::*;

impl Evaluator<'_> {
    pub(super) fn construct(
        &mut self,
        class: DeclRef,
        args: Vec<Argument>,
        site: NodeRef,
    ) -> Value {
        match self.language(class.file) {
            // A conversion to a named type.
            Language::Go => {
                return args.into_iter().next().map(|it| it.held.value).unwrap_or_default();
            }
            Language::Rust => return self.literal(&Value::Class(class), args, site),
            _ => {}
        }
        let id = self.heap.objects.len();
        let made_at = Some(site);
        let this = self.heap.object(Object { class: Some(class), made_at, ..Object::default() });
        self.instances.insert(class, this.clone());
        self.run_constructor(class, id, args, site);
        this
    }

    fn run_constructor(&mut self, class: DeclRef, id: usize, args: Vec<Argument>, site: NodeRef) {
        if let Some(decl) = self.program.constructor(class, args.len()) {
            self.invoke(&Closure { decl, frame: None, this: Value::Object(id) }, args, site);
        } else if !self.construct_router(class, id, &args, site) {
            self.fill(class, id, args);
        }
    }

    fn construct_router(
        &mut self,
        class: DeclRef,
        id: usize,
        args: &[Argument],
        site: NodeRef,
    ) -> bool {
        let bases = outside_bases(self.program, class);
        let Some((framework, is_app)) = bases.iter().find_map(|it| self.rules.creator(it)) else {
            return false;
        };
        self.heap.objects[id].router = Some(self.create(framework, is_app, args, site));
        true
    }

    pub(super) fn calls_base_constructor(&self, at: At, call: &Call) -> bool {
        let facts = self.facts(at.file);
        match &facts[call.callee].kind {
            NodeKind::Member { object, name } => {
                name == "__init__" && matches!(facts[*object].kind, NodeKind::Super)
            }
            kind => matches!(kind, NodeKind::Super),
        }
    }

    pub(super) fn construct_base(&mut self, at: At, args: Vec<Argument>, site: NodeRef) {
        let class = self.program.class_of(self.heap.frames[at.frame].decl);
        let (Value::Object(id), Some(class)) = (self.this(at), class) else { return };
        match lineage(self.program, class).get(1) {
            Some(base) => self.run_constructor(*base, id, args, site),
            None => drop(self.construct_router(class, id, &args, site)),
        }
    }

    /// A struct literal. One of an outside type is kept as a call, so that it can be asked about.
    pub(super) fn literal(&mut self, ty: &Value, args: Vec<Argument>, site: NodeRef) -> Value {
        let id = self.heap.objects.len();
        let class = match ty {
            Value::Class(class) => Some(*class),
            Value::External(path) if path.contains('.') => {
                return self.apply(ty.clone(), args, site);
            }
            _ => None,
        };
        let made_at = Some(site);
        let this =
            self.heap.object(Object { class, made_at, is_literal: true, ..Object::default() });
        match class {
            Some(class) => {
                self.instances.insert(class, this.clone());
                self.fill(class, id, args);
            }
            None => {
                let named = |(at, it): (usize, Argument)| {
                    (it.name.unwrap_or(at.to_string().into()), it.held)
                };
                self.heap.objects[id].fields = args.into_iter().enumerate().map(named).collect();
            }
        }
        this
    }

    /// Hands arguments to the fields of a struct, record or data class, by name or in order.
    fn fill(&mut self, class: DeclRef, id: usize, args: Vec<Argument>) {
        let program = self.program;
        let is_field = |it: &&DeclRef| program[**it].kind == DeclKind::Field;
        let fields: Vec<_> = program.members(class).iter().filter(is_field).collect();
        for (at, arg) in args.into_iter().enumerate() {
            let field = match &arg.name {
                Some(name) => fields.iter().find(|field| program[***field].name == *name),
                None => fields.get(at),
            };
            if let Some(&&field) = field {
                self.remember_router(&Value::Object(id), field, &arg.held);
            }
            let name = arg.name.or(field.map(|field| program[**field].name.clone()));
            self.heap.objects[id].set(&name.unwrap_or(at.to_string().into()), arg.held);
        }
    }
}
