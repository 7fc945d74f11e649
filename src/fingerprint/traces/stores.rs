//! What queries go by where no call spells it out, and the stored fields that are assigned.

use super::*;

impl<'w> Reader<'w> {
    /// A repository's method that has no body says its query in an annotation, or in its name.
    pub(super) fn declared_query(&mut self, method: DeclRef) {
        let decl = &self.program[method];
        decl.annotations.iter().for_each(|mark| self.visit(*mark, false));
        let owner = self.program.class_of(method).map_or("", |it| &self.program[it].name);
        if let Some(sql) = self.world.tables.queries.get(owner, &decl.name) {
            self.add_criteria(queries::of_sql(sql, ""), decl.line);
        }
        let is_derived = self.reading.traces.is_empty() && self.reading.links.is_empty();
        let class = self.program.class_of(method).filter(|_| is_derived);
        let row =
            class.into_iter().flat_map(|it| self.program.bases(it)).find_map(|base| match base {
                Type::External(_, args) => args.first()?.class(),
                _ => None,
            });
        if let Some(row) = row {
            self.add_criteria(
                queries::of_method_name(&decl.name, &self.program[row].name),
                decl.line,
            );
        }
    }

    /// Texts that are added up, with a placeholder for whatever else is among them.
    pub(super) fn joined_text(&self, node: NodeRef, depth: u32) -> String {
        let (mut pieces, mut rest) = (Vec::new(), node);
        while let NodeKind::Binary { op: BinaryOp::Add, left, right } = self.program[rest].kind {
            pieces.push(node.file.node(right));
            rest = node.file.node(left);
        }
        let text = |piece: NodeRef| match (&self.program[piece].kind, self.program.meaning(piece)) {
            (NodeKind::Text(text), _) => text.to_string(),
            (NodeKind::Name(_) | NodeKind::Member { .. }, Meaning::Decl(held))
                if let Some(value) = self.program[*held].body
                    && !self.program[*held].kind.is_callable()
                    && depth < DEEPEST_CONSTANT =>
            {
                self.joined_text(held.file.node(value), depth + 1)
            }
            _ => " ? ".to_owned(),
        };
        [rest].into_iter().chain(pieces.into_iter().rev()).map(text).collect()
    }

    /// What the class around `node` says that its queries start from.
    pub(super) fn table_of_view(&self, node: NodeId) -> Option<String> {
        let class = self.program.enclosing_class(self.file.decl(self.facts[node].owner))?;
        let mut fields =
            ["queryset", "model"].into_iter().flat_map(|it| self.program.members_named(class, it));
        let start = self.program[*fields.find(|it| it.file == self.file)?].body?;
        self.facts.all_within(start).into_iter().find_map(|it| match &self.facts[it].kind {
            NodeKind::Name(model) => Some(queries::table_key(model)),
            _ => None,
        })
    }

    /// The method behind `Loom.objects.idle()`, in a class that the model's manager is made from.
    pub(super) fn own_query(&self, call: &Call) -> Option<DeclRef> {
        let (facts, program) = (self.facts, self.program);
        let NodeKind::Member { object, name } = &facts[call.callee].kind else { return None };
        let inner = |node: &NodeId| match &facts[*node].kind {
            NodeKind::Call(link) => Some(link.callee),
            NodeKind::Member { object, .. } => Some(*object),
            _ => None,
        };
        let manager = std::iter::successors(Some(*object), inner).find_map(|node| {
            let Meaning::Decl(field) = *program.meaning(self.file.node(node)) else { return None };
            program.class_of(field).filter(|it| self.world.stored.contains(it))?;
            Some((
                field.file,
                program[field].body.filter(|_| program[field].kind == DeclKind::Field)?,
            ))
        });
        let (file, made) = manager?;
        program[file].facts.all_within(made).into_iter().find_map(|node| {
            let Meaning::Decl(class) = *program.meaning(file.node(node)) else { return None };
            program.members_named(class, name).first().copied()
        })
    }

    /// `Loom.owner == …` narrows a query, wherever it is kept until then.
    pub(super) fn column_test(&mut self, side: NodeId) {
        if let NodeKind::Member { object, name } = &self.facts[side].kind
            && let Meaning::Decl(class) = self.program.meaning(self.file.node(*object))
            && self.world.stored.contains(class)
            && name.starts_with(char::is_lowercase)
        {
            self.add_criteria(
                queries::of_column(&self.program[*class].name, name),
                self.facts[side].line,
            );
        }
    }

    /// The field of a stored object that an assignment or a setter gives a value, and that value.
    pub(super) fn stored_field(&self, node: NodeId) -> Option<(&'w str, NodeId)> {
        let facts = self.facts;
        let (member, value) = match &facts[node].kind {
            NodeKind::Assign { target, value, .. } => (*target, *value),
            NodeKind::Call(call) if call.args.len() == 1 => (call.callee, call.args[0].value),
            _ => return None,
        };
        let NodeKind::Member { object, name } = &facts[member].kind else { return None };
        let is_call = facts.call(node).is_some();
        // A relation gains or loses a row.
        if is_call
            && matches!(name.as_str(), "add" | "remove")
            && let Meaning::Decl(field) = *self.program.meaning(self.file.node(*object))
            && self.program[field].kind == DeclKind::Field
            && self.program.class_of(field).is_some_and(|it| self.world.stored.contains(&it))
        {
            return Some((&self.program[field].name, value));
        }
        let name = if is_call { name.strip_prefix("set")? } else { name };
        let is_stored = match self.program.type_of(self.file.node(*object)) {
            // What a form is about to store.
            Type::Unknown if facts.last_name(*object).is_some_and(|it| it == "instance") => {
                matches!(facts[*object].kind, NodeKind::Member { .. })
            }
            Type::Unknown => {
                self.writes
                    && !is_call
                    && matches!(facts[*object].kind, NodeKind::Local(it) if matches!(
                        facts[it].origin,
                        Origin::Let(_) | Origin::ItemOf(_)
                    ))
            }
            ty => ty.class().is_some_and(|class| {
                self.world.stored.contains(&class) || self.writes && self.world.is_entity(class)
            }),
        };
        let is_setter = !is_call || name.starts_with(char::is_uppercase);
        let is_own = self.facts[facts[node].owner].kind == DeclKind::Constructor;
        (is_stored && is_setter && !is_own && !name.starts_with('_')).then_some((name, value))
    }
}
