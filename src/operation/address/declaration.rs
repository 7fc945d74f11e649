//! What middleware reads of the route that it stands in front of: the handler's annotations and
//! name, and the route's options.

use crate::entry::Entry;
use crate::ir::Name;
use crate::library::Part;
use crate::link::NodeRef;
use crate::summary::run::Runner;
use crate::summary::world::World;
use crate::term::{Op, Rewriter, Term, named_among, positional};

pub struct Declaration<'a> {
    pub world: &'a World<'a>,
    pub entry: &'a Entry,
}

impl Declaration<'_> {
    /// The test with what the declaration says put in. None if it asks nothing of that.
    pub fn settled(&self, test: &Term) -> Option<Term> {
        if let Some(holds) = self.names_endpoint(test) {
            return Some(Term::bool(holds));
        }
        test.contains(|part| self.value(part).is_some())
            .then(|| Rewriter::of_all(|part: &Term| self.value(part)).rewrite(test))
    }

    fn value(&self, term: &Term) -> Option<Term> {
        match &term.op {
            Op::Field(key) if is_route_config(&term.parts[0]) => {
                let options = Runner::arguments_at(self.world, self.entry.declared_by?);
                let config = options.iter().find_map(|it| it.part_named("config"));
                Some(config.and_then(|it| it.part_named(key)).cloned().unwrap_or_else(Term::null))
            }
            Op::Call(callee) if term.parts.len() == 1 => {
                let args = Runner::arguments_at(self.world, self.annotation(&term.parts[0])??);
                let unnamed = || positional(&args).next().filter(|_| callee.name == "value");
                named_among(&args, &callee.name).or_else(unnamed).cloned()
            }
            Op::Call(callee)
                if matches!(&*callee.name, "hasMethodAnnotation" | "isAnnotationPresent") =>
            {
                Some(Term::bool(self.mark(term.parts.last()?.class_literal()?).is_some()))
            }
            Op::IsSet => Some(Term::bool(self.annotation(&term.parts[0])?.is_some())),
            _ => None,
        }
    }

    /// If a value is an annotation that was asked of the handler: that annotation, if it is there.
    fn annotation(&self, value: &Term) -> Option<Option<NodeRef>> {
        match &value.op {
            Op::Call(callee) if callee.decl.is_none() && callee.name.ends_with("Annotation") => {
                Some(self.mark(value.parts.last()?.class_literal()?))
            }
            Op::Param { .. } => self.mark(&self.world.program[value.label.entity?].name).map(Some),
            _ => None,
        }
    }

    fn mark(&self, name: &str) -> Option<NodeRef> {
        let (program, handler) = (self.world.program, self.entry.handler?);
        let class = self.entry.controller.or(program.class_of(handler));
        [handler].into_iter().chain(class).find_map(|holder| {
            let found = program[holder.file].facts.annotation(&program[holder].annotations, name);
            Some(holder.file.node(found?))
        })
    }

    /// Flask's `request.endpoint` is the handler's name, after that of its blueprint.
    fn names_endpoint(&self, test: &Term) -> Option<bool> {
        let (Op::Equal | Op::In, [subject, wanted]) = (&test.op, &test.parts[..]) else {
            return None;
        };
        is_field_of_request(subject, "endpoint").then_some(())?;
        let own = &self.world.program[self.entry.handler?].name;
        let listed = if test.op == Op::In { &wanted.parts[..] } else { &test.parts[1..] };
        let names: Vec<&Name> = listed.iter().map(Term::as_text).collect::<Option<_>>()?;
        (!names.is_empty()).then(|| names.iter().any(|it| it.rsplit('.').next() == Some(own)))
    }
}

fn is_field_of_request(term: &Term, field: &str) -> bool {
    matches!(&term.op, Op::Field(name) if name == field)
        && term.parts[0].op == Op::Request(Part::Request)
}

/// Fastify's `config` option, as a hook gets it.
fn is_route_config(term: &Term) -> bool {
    is_field_of_request(term, "routeConfig")
        || matches!(&term.op, Op::Field(name) if name == "config")
            && ["routeOptions", "context"].iter().any(|it| is_field_of_request(&term.parts[0], it))
}
