//! A project's annotations and decorators that are put together from a framework's.

use super::eval::{Argument, Evaluator, Use};
use super::handler::{nodes_within, subtree};
use super::rules::Rule;
use crate::ir::{DeclKind, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef};

/// Annotations may be composed from each other in a circle.
const MAX_LEVELS: usize = 3;

impl<'p> Evaluator<'p> {
    /// The rules on a declaration, and those that its annotations are composed from.
    pub fn rules_on(&self, decl: DeclRef) -> Vec<Rule<'p>> {
        let annotations = self.program[decl].annotations.iter();
        annotations.flat_map(|node| self.rules_of(decl.file.node(*node))).collect()
    }

    pub fn rules_of(&self, annotation: NodeRef) -> Vec<Rule<'p>> {
        let holds = |rule: &&Rule| {
            rule.is_declarative()
                && (rule.settings.get("from").is_none() || rule.is_imported(self.program))
        };
        let (mut rules, mut level) = (Vec::new(), vec![annotation]);
        for _ in 0..=MAX_LEVELS {
            for site in &level {
                let through = (*site != annotation).then_some(annotation);
                let new = self.rules.at(*site).iter().filter(holds);
                rules.extend(new.map(|rule| Rule { through, ..*rule }));
            }
            level = level.into_iter().flat_map(|site| self.parts_of(site)).collect();
            level.sort();
            level.dedup();
        }
        rules
    }

    /// The annotations on a Java annotation's type, or the calls that a TypeScript function is
    /// sure to make: `applyDecorators(UseGuards(…), …)`.
    fn parts_of(&self, annotation: NodeRef) -> Vec<NodeRef> {
        let Meaning::Decl(own) = *self.program.meaning(annotation) else { return Vec::new() };
        let facts = self.facts(own.file);
        let nodes = match (self.language(own.file), self.program[own].kind) {
            (Language::Java, DeclKind::Interface) => self.program[own].annotations.clone(),
            (Language::TypeScript, DeclKind::Function | DeclKind::Variable) => {
                let mut nodes = nodes_within(facts, own.decl);
                let branches = nodes
                    .iter()
                    .copied()
                    .filter(|it| matches!(facts[*it].kind, NodeKind::If { .. }));
                let doubtful = subtree(facts, branches);
                let may_leave =
                    doubtful.iter().any(|it| matches!(facts[*it].kind, NodeKind::Return(_)));
                nodes
                    .retain(|it| !may_leave && facts.call(*it).is_some() && !doubtful.contains(it));
                nodes
            }
            _ => Vec::new(),
        };
        nodes.into_iter().map(|node| own.file.node(node)).collect()
    }

    pub fn declared_use(&mut self, rule: Rule<'p>) -> Use<'p> {
        let given = self.arguments_of(rule.written());
        let args = self.arguments_below(rule.written(), given, rule.site, 0).unwrap_or_default();
        Use { rule, name: self.name_of(rule.site).into(), router: None, args, decorated: None }
    }

    /// The arguments that `target` gets when `annotation` is given these.
    fn arguments_below(
        &mut self,
        annotation: NodeRef,
        given: Vec<Argument>,
        target: NodeRef,
        level: usize,
    ) -> Option<Vec<Argument>> {
        if annotation == target {
            return Some(given);
        }
        let Meaning::Decl(own) = *self.program.meaning(annotation) else { return None };
        let parts =
            Some(self.parts_of(annotation)).filter(|it| level < MAX_LEVELS && !it.is_empty())?;
        let is_java = self.language(own.file) == Language::Java;
        if !is_java {
            // Its parameters keep their values after the run.
            let function = self.value_of(&Meaning::Decl(own));
            self.call_now(&function, given.clone(), annotation);
        }
        parts.into_iter().find_map(|part| {
            let mut args = self.arguments_of(part);
            if is_java {
                self.override_attributes(own, part, &given, &mut args);
            }
            self.arguments_below(part, args, target, level + 1)
        })
    }

    /// Hands the attributes of a use of `own` on to `part`, as `@AliasFor` says.
    fn override_attributes(
        &self,
        own: DeclRef,
        part: NodeRef,
        given: &[Argument],
        args: &mut Vec<Argument>,
    ) {
        let name_of = |arg: &Argument| arg.name.clone().unwrap_or("value".into());
        let is_path = |name: &str| matches!(name, "value" | "path");
        for arg in given {
            let Some(name) = self.aliased_attribute(own, &name_of(arg), part) else { continue };
            args.retain(|it| name_of(it) != name && !(is_path(&name) && is_path(&name_of(it))));
            args.push(Argument { name: Some(name), held: arg.held.clone() });
        }
    }

    /// Without an alias, an attribute other than `value` overrides its namesake.
    fn aliased_attribute(&self, own: DeclRef, name: &Name, part: NodeRef) -> Option<Name> {
        let (program, facts) = (self.program, self.facts(own.file));
        let element = program.members(own).iter().find(|it| program[**it].name == *name)?;
        let alias = facts.annotation(&program[*element].annotations, "AliasFor");
        let Some(alias) = alias.and_then(|it| facts.call(it)) else {
            return (name != "value").then(|| name.clone());
        };
        let is_part = |class: NodeId| {
            subtree(facts, [class])
                .into_iter()
                .any(|it| facts.last_name(it).is_some_and(|it| it == self.name_of(part)))
        };
        // Spring's own shortcuts hand their attributes on to `RequestMapping`.
        let is_general = |class: NodeId| {
            program.text(own.file.node(class)).contains("RequestMapping")
                && self.name_of(part).ends_with("Mapping")
        };
        if alias.named("annotation").is_some_and(|class| !is_part(class) && !is_general(class)) {
            return None;
        }
        let target =
            alias.named("attribute").or(alias.named("value")).or(alias.positional().next());
        match target.map(|node| &facts[node].kind) {
            Some(NodeKind::Text(target)) => Some(target.clone()),
            _ => Some(name.clone()),
        }
    }
}
