//! Chooses among methods of one name by the number and the types of the arguments.

use super::members::{Found, Slot};
use super::{DeclRef, Program, Type, library};
use crate::ir::{DeclKind, Language};

/// How well an argument suits a parameter; a choice adds these up.
#[derive(Clone, Copy)]
enum Fit {
    Unsure = 1,
    Loose = 2,
    Subtype = 3,
    Same = 4,
}

/// The Java types that nearly anything is.
fn is_marker(path: &str) -> bool {
    matches!(library::last(path), "Object" | "Serializable" | "Comparable" | "Cloneable")
}

impl Program {
    pub(super) fn takes(&self, function: DeclRef, arguments: usize) -> bool {
        let params = &self[function].params;
        let required = params.iter().filter(|it| it.default.is_none() && !it.is_rest).count();
        required <= arguments && (arguments <= params.len() || params.iter().any(|it| it.is_rest))
    }

    /// The candidates that suit best, in their order: one, unless the types do not settle it.
    /// With `through_class`, a method's first argument is its receiver.
    pub(super) fn best_overloads<'a>(
        &self,
        candidates: &'a [Found],
        args: &[Type],
        through_class: bool,
    ) -> Vec<(DeclRef, &'a Type)> {
        let mut scored: Vec<(u32, DeclRef, &Type)> = Vec::new();
        for found in candidates {
            let Slot::Decl(method) = found.slot else { continue };
            let skipped = usize::from(through_class && self.takes_receiver(method));
            let is_overridden = scored.iter().any(|(_, nearer, _)| self.hides(*nearer, method));
            if let Some(score) =
                self.score(method, &found.owner, args.get(skipped..).unwrap_or(&[]))
                && !is_overridden
            {
                scored.push((score, method, &found.owner));
            }
        }
        let best = scored.iter().map(|(score, ..)| *score).max();
        scored
            .into_iter()
            .filter(|(score, ..)| Some(*score) == best)
            .map(|(_, it, owner)| (it, owner))
            .collect()
    }

    /// Whether `Type::method(x)` passes `x` as `self`.
    pub(super) fn takes_receiver(&self, method: DeclRef) -> bool {
        matches!(self.language(method.file), Language::Rust | Language::Python)
            && matches!(self[method].kind, DeclKind::Method | DeclKind::Constructor)
            && !self[method].flags.is_static
    }

    fn hides(&self, nearer: DeclRef, other: DeclRef) -> bool {
        self.class_of(nearer) != self.class_of(other)
            && self.language(nearer.file) == Language::Java
            && (self.param_types(nearer) == self.param_types(other)
                || self.implementations(other).contains(&nearer))
    }

    fn score(&self, method: DeclRef, owner: &Type, args: &[Type]) -> Option<u32> {
        if !self.takes(method, args.len()) {
            return None;
        }
        let (params, language) = (self.param_types(method), self.language(method.file));
        let is_variadic = self[method].params.last().is_some_and(|it| it.is_rest);
        let mut score = 0;
        for (position, arg) in args.iter().enumerate() {
            let param = match params.get(position).or(params.last())? {
                Type::List(item)
                    if is_variadic
                        && position + 1 >= params.len()
                        && !matches!(arg, Type::List(_)) =>
                {
                    item
                }
                param => param,
            };
            score += 2 * self.fit(param, arg, language)? as u32;
        }
        let holder = self[method].parent.map(|it| method.file.decl(it));
        if let Some(holder) = holder.filter(|it| self[*it].kind == DeclKind::Impl) {
            // An inherent method hides a trait's.
            score += self.fit(self.declared_type(holder), owner, language)? as u32;
            score += 100 * u32::from(self[holder].bases.is_empty());
        }
        // Java tries variable arity last.
        Some(score + 100 * u32::from(!is_variadic))
    }

    /// `None` if the argument surely cannot be passed.
    fn fit(&self, param: &Type, arg: &Type, language: Language) -> Option<Fit> {
        use Type::*;
        let is_java = language == Language::Java;
        let inner = |p: &Type, a: &Type| match self.fit(p, a, language)? {
            Fit::Unsure | Fit::Loose => Some(Fit::Subtype),
            fit => Some(fit),
        };
        match (param, arg) {
            (_, Unknown | Generic(_) | AnyOf(_) | AllOf(_))
            | (Unknown | AnyOf(_) | AllOf(_), _) => Some(Fit::Unsure),
            (Generic(_), _) => Some(Fit::Unsure),
            (Optional(p), Optional(a)) | (List(p), List(a)) | (Class(p), Class(a)) => inner(p, a),
            (_, Optional(null)) if is_java && !null.is_known() => {
                (!matches!(param, Bool)).then_some(Fit::Unsure)
            }
            (Text, Text) | (Number, Number) | (Bool, Bool) | (Map(_), Map(_)) => Some(Fit::Same),
            (Fallible(_), Fallible(_)) | (Tuple(_), Tuple(_)) | (Signature(..), Signature(..)) => {
                Some(Fit::Same)
            }
            (Project(wanted, p), Project(class, a)) if wanted == class => {
                p.iter().zip(&**a).try_fold(Fit::Same, |_, (p, a)| inner(p, a))
            }
            (Project(wanted, _), Project(class, _)) => {
                self.is_subtype(*class, *wanted).then_some(Fit::Subtype)
            }
            (Signature(params, _), Function(function)) => {
                let is_lambda = self[*function].kind == DeclKind::Closure;
                (!is_lambda || self[*function].params.len() == params.len()).then_some(Fit::Subtype)
            }
            (Project(class, _), Function(_)) => {
                (self[*class].kind == DeclKind::Interface).then_some(Fit::Loose)
            }
            (External(wanted, _), External(name, _))
                if library::last(wanted) == library::last(name) =>
            {
                Some(Fit::Same)
            }
            (External(wanted, _), _) if is_marker(wanted) => Some(Fit::Unsure),
            (External(..), External(..) | Function(_)) => Some(Fit::Loose),
            (External(wanted, _), Project(class, _)) => {
                // An outside base may inherit from the wanted type, unless it is only a marker.
                let fits = self.ancestors(*class).iter().filter_map(|it| match it {
                    External(name, _) if library::last(name) == library::last(wanted) => {
                        Some(Fit::Subtype)
                    }
                    External(name, _) if !is_marker(name) => Some(Fit::Unsure),
                    _ => None,
                });
                fits.max_by_key(|fit| *fit as u32)
            }
            (List(_) | Map(_) | Signature(..), External(..)) => Some(Fit::Unsure),
            (List(_) | Map(_) | Signature(..), Project(class, _)) => {
                let is_alike =
                    |it: &Type| std::mem::discriminant(it) == std::mem::discriminant(param);
                self.ancestors(*class).iter().any(is_alike).then_some(Fit::Subtype)
            }
            _ => None,
        }
    }
}
