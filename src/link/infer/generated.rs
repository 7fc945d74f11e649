//! The accessors and builders that Java records and Lombok generate.

use super::{Answer, Inference};
use crate::ir::*;
use crate::link::members::{Question, Slot};
use crate::link::names::Want;
use crate::link::{DeclRef, Meaning, Type};
use std::sync::Arc;

const BUILDER: &str = "lombok.Builder";

impl Inference<'_> {
    /// The result of `Order::new`, or of a reference to a record's or Lombok's accessor.
    pub(super) fn unspelled_function(&mut self, arg: NodeId) -> Option<Type> {
        let NodeKind::Member { object, name } = &self.facts()[arg].kind else { return None };
        let Type::Class(instance) = self.type_of(*object) else { return None };
        match &**name {
            "new" | "from" | "default" => Some((*instance).clone()),
            _ if self.language() == Language::Java => {
                let field = accessed_field(name, 0).unwrap_or_else(|| name.to_string());
                Some(self.access(&instance, &field, self.scope(arg))?.1)
            }
            _ => None,
        }
    }

    /// A Java accessor or builder that a record or Lombok generates: the field, and the result.
    pub(super) fn accessor(
        &mut self,
        receiver: &Type,
        name: &str,
        call: &Call,
        scope: DeclRef,
    ) -> Option<Answer> {
        if self.language() != Language::Java {
            return None;
        }
        let builder = |built: &Type| Type::External(BUILDER.into(), Arc::new([built.clone()]));
        let mut field = |of: &Type, name: &str| {
            let found = self.program.find(of, Question { name, want: Want::Value, scope });
            let is_field = matches!(
                found.first()?.slot,
                Slot::Decl(it) if self.program[it].kind == DeclKind::Field
            );
            is_field.then(|| self.read(&found, of, name))
        };
        match (receiver, name, call.args.len()) {
            (Type::Class(built), "builder", 0) => Some((Meaning::Unknown, builder(built))),
            (Type::Project(..), "toBuilder", 0) => Some((Meaning::Unknown, builder(receiver))),
            (Type::External(it, built), "build", 0) if it == BUILDER => {
                Some((Meaning::Unknown, built[0].clone()))
            }
            (Type::External(it, built), ..) if it == BUILDER => {
                Some((field(&built[0], name).map_or(Meaning::Unknown, |it| it.0), receiver.clone()))
            }
            (Type::Project(..) | Type::Generic(_), _, count @ (0 | 1)) => {
                let by_prefix = accessed_field(name, count).and_then(|it| field(receiver, &it));
                let (meaning, ty) = by_prefix.or_else(|| field(receiver, name))?;
                Some((meaning, if count == 0 { ty } else { receiver.clone() }))
            }
            _ => None,
        }
    }
}

/// `status` for `getStatus()` and `setStatus(x)`.
fn accessed_field(method: &str, arguments: usize) -> Option<String> {
    let prefixes: &[&str] = if arguments == 0 { &["get", "is"] } else { &["set", "with"] };
    let mut rest = prefixes.iter().find_map(|prefix| method.strip_prefix(prefix))?.chars();
    Some(rest.next().filter(char::is_ascii_uppercase)?.to_lowercase().chain(rest).collect())
}
