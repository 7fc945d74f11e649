//! The numbers, tables, headers and options that code goes by.

use super::*;

impl<'w> Reader<'w> {
    /// The pairs in a table of what may follow what.
    pub(super) fn table(&mut self, rows: &[(NodeId, NodeId)], decides: bool) {
        let members = |node: NodeId| -> Option<Vec<NodeId>> {
            let node =
                if let NodeKind::Cast { value, .. } = self.facts[node].kind { value } else { node };
            match &self.facts[node].kind {
                NodeKind::List(all) | NodeKind::Tuple(all) => Some(all.to_vec()),
                NodeKind::Call(call) => Some(call.positional().collect()),
                _ => None,
            }
        };
        let flat =
            |node| Some(members(node)?.into_iter().flat_map(|it| members(it).unwrap_or(vec![it])));
        let pairs = rows
            .iter()
            .flat_map(|(key, row)| flat(*row).into_iter().flatten().map(|it| (*key, it)));
        let spelled = |(key, member)| {
            Some((self.constant(key)?, self.constant(member)?, self.facts[member].line))
        };
        let pairs: Option<Vec<_>> = pairs.map(spelled).collect();
        for (key, member, line) in pairs.filter(|_| rows.len() > 1).unwrap_or_default() {
            let pair = format!("{key} to {member}");
            self.add(TraceKind::Limit, &plain_key(&pair), &pair, line, decides);
        }
    }

    /// A text, what a constant holds, or the name of a variant.
    fn constant(&self, node: NodeId) -> Option<&'w str> {
        let (facts, program) = (self.facts, self.program);
        match (&facts[node].kind, program.meaning(self.file.node(node))) {
            (NodeKind::Text(text), _) => Some(text.as_str()).filter(|it| !is_prose(it)),
            (NodeKind::Name(name) | NodeKind::Member { name, .. }, Meaning::Decl(held)) => {
                match program[*held].body.map(|it| &program[held.file].facts[it].kind) {
                    _ if program[*held].kind.is_callable() || program[*held].kind.is_type() => None,
                    Some(NodeKind::Text(text)) => Some(text),
                    _ => Some(name),
                }
            }
            (NodeKind::Member { name, .. }, _) if name.starts_with(char::is_uppercase) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// An option of a library's that is switched on or off.
    pub(super) fn switch(&mut self, name: &str, value: NodeId, decides: bool) {
        let NodeKind::Bool(is_on) = self.facts[value].kind else { return };
        let kind = if self.is_setting { TraceKind::Limit } else { TraceKind::Other };
        let option = format!("{name}: {is_on}");
        self.add(kind, &option, &option, self.facts[value].line, decides);
    }

    /// `if size > 100 { size = 100 }` is a cap, whatever the size is for.
    pub(super) fn cap(&mut self, arm: &crate::ir::Arm) {
        let number = |node: NodeId| self.number(self.file.node(node), 0).filter(|it| *it > 1.0);
        let mut set = self.facts.statements(arm.body).into_iter();
        let set = set.find_map(|it| match self.facts[it].kind {
            NodeKind::Assign { value, op: None, .. } => number(value),
            _ => None,
        });
        let is_compared = |cap| {
            self.facts.all_within(arm.condition).into_iter().any(|it| number(it) == Some(cap))
        };
        if let Some(cap) = set.filter(|it| is_compared(*it)) {
            self.add_limit(&cap.to_string(), arm.line, true);
        }
    }

    /// A header that is given a fixed value. What the body is, the framework mostly says itself.
    pub(super) fn header(&mut self, pair: [NodeId; 2]) {
        let [NodeKind::Text(name), NodeKind::Text(value)] = pair.map(|it| &self.facts[it].kind)
        else {
            return;
        };
        let name = name.to_ascii_lowercase();
        let is_policy = ["access-control-", "x-", "strict-", "content-security-", "cache-"];
        if is_policy.iter().any(|it| name.starts_with(it)) {
            let header = format!("{name}: {value}");
            self.add_limit(&header, self.facts[pair[0]].line, true);
        }
    }

    /// Which side of a limit is tested, in a form that negating the test does not change.
    pub(super) fn comparison(&mut self, op: BinaryOp, sides: [NodeId; 2], decides: bool) {
        self.limits.extend(sides);
        let are_smaller = match op {
            BinaryOp::Less | BinaryOp::GreaterOrEqual => [true, false],
            BinaryOp::Greater | BinaryOp::LessOrEqual | BinaryOp::RangeInclusive => [false, true],
            BinaryOp::Range => [false, false],
            _ => return,
        };
        for (side, is_smaller) in sides.into_iter().zip(are_smaller) {
            if let Some(limit) = self.number(self.file.node(side), 0).filter(|it| it.abs() > 1.0) {
                let label = format!("{} {limit}", if is_smaller { ">" } else { "<" });
                self.add_limit(&label, self.facts[side].line, decides);
            }
        }
    }

    pub(super) fn add_number(&mut self, number: f64, is_limit: bool, line: u32, decides: bool) {
        let is_status = number.fract() == 0.0 && http::is_status(number as u16);
        // Statuses are facts, but for a refusal that was not followed.
        let is_told = is_status && (self.is_followed || !(400.0..500.0).contains(&number));
        if !is_told && (self.is_schedule || ![-1.0, 0.0, 1.0].contains(&number)) {
            let kind = if is_limit || is_status { TraceKind::Limit } else { TraceKind::Other };
            self.add(kind, &number.to_string(), &number.to_string(), line, decides);
        }
    }

    /// The value of a number, of a constant that holds one, or of a sum or product of such.
    pub(super) fn number(&self, node: NodeRef, depth: u32) -> Option<f64> {
        let of =
            |inner: NodeRef| self.number(inner, depth + 1).filter(|_| depth < DEEPEST_CONSTANT);
        if depth > DEEPEST_CONSTANT {
            return None;
        }
        match &self.program[node].kind {
            NodeKind::Number(digits) => digits.parse().ok(),
            NodeKind::Negate(inner) => Some(-of(node.file.node(*inner))?),
            NodeKind::Binary { op, left, right } => {
                let (a, b) = (of(node.file.node(*left))?, of(node.file.node(*right))?);
                match op {
                    BinaryOp::Add => Some(a + b),
                    BinaryOp::Subtract => Some(a - b),
                    BinaryOp::Multiply => Some(a * b),
                    BinaryOp::ShiftLeft => Some(a * b.exp2()),
                    _ => None,
                }
            }
            NodeKind::Name(_) | NodeKind::Member { .. } => {
                let Meaning::Decl(held) = *self.program.meaning(node) else { return None };
                let decl = &self.program[held];
                let is_fixed = decl.kind == DeclKind::Variable
                    || decl.kind == DeclKind::Field && decl.flags.is_constant;
                of(held.file.node(decl.body.filter(|_| is_fixed)?))
            }
            _ => None,
        }
    }
}
