//! Shapes of the neutral form that the Go, Java and Rust front ends build alike.

use super::builder::{Builder, Place, Scope, Syntax};
use super::faults;
use super::flat::Flat;
use crate::ir::*;
use std::ops::Range;

/// One case of a `switch`. It has no condition if it is the default.
pub struct Case {
    pub condition: Option<NodeId>,
    pub statements: Vec<NodeId>,
    pub value: Option<NodeId>,
    pub falls_through: bool,
    pub place: Place,
}

impl Builder<'_> {
    pub fn open_flat(
        &mut self,
        kind: DeclKind,
        name: Option<Flat<'_>>,
        whole: Flat<'_>,
    ) -> (DeclId, Scope) {
        self.open_decl_at(kind, name.map(Place::from), whole.into(), whole.end_line())
    }

    /// Ends the current declaration and returns its `Define`.
    pub fn close_and_define(&mut self, scope: Scope) -> NodeId {
        let id = self.current();
        let place = Place { line: self.facts[id].line, span: self.facts[id].span };
        self.close_decl(scope);
        self.add(NodeKind::Define(id), place)
    }

    pub fn push_param(&mut self, name: &str, ty: Option<TypeRef>, line: u32) -> &mut Param {
        let position = self.decl().params.len();
        let local = self.declare(name, ty, Origin::Param(position as u32));
        let params = &mut self.decl().params;
        params.push(Param { local, default: None, annotations: Vec::new(), is_rest: false, line });
        &mut params[position]
    }

    pub fn push_import(
        &mut self,
        module: &str,
        item: Imported,
        local: &str,
        line: u32,
    ) -> &mut Import {
        let (module, local, scope) = (module.into(), local.into(), self.current());
        let imports = &mut self.facts.imports;
        let position = imports.len();
        imports.push(Import { module, item, local, is_reexport: false, scope, line });
        &mut imports[position]
    }

    pub fn place_at(&self, node: NodeId) -> Place {
        Place { line: self.facts[node].line, span: self.facts[node].span }
    }

    pub fn free_name(&mut self, name: Flat<'_>) -> NodeId {
        self.add(NodeKind::Name(self.text_of(name).into()), name)
    }

    pub fn opaque(&mut self, parts: Vec<NodeId>, place: impl Into<Place>) -> NodeId {
        self.add(NodeKind::Other(parts.into()), place)
    }

    pub fn cast_to(&mut self, value: NodeId, ty: TypeRef, place: impl Into<Place>) -> NodeId {
        self.add(NodeKind::Cast { value, ty: Box::new(ty) }, place)
    }

    pub fn invoke(
        &mut self,
        style: CallStyle,
        callee: NodeId,
        args: Vec<Arg>,
        place: impl Into<Place>,
    ) -> NodeId {
        let call = Call { style, callee, args: args.into(), type_args: Box::new([]) };
        self.add(NodeKind::Call(call), place)
    }

    /// Joins what there is of `parts` with one operator.
    pub fn join(
        &mut self,
        op: BinaryOp,
        parts: impl IntoIterator<Item = NodeId>,
        place: impl Into<Place>,
    ) -> Option<NodeId> {
        let parts: Vec<NodeId> = parts.into_iter().collect();
        self.join_balanced(op, &parts, place.into())
    }

    /// Halving keeps a case with thousands of labels shallow.
    fn join_balanced(&mut self, op: BinaryOp, parts: &[NodeId], place: Place) -> Option<NodeId> {
        if parts.len() < 2 {
            return parts.first().copied();
        }
        let (left, right) = parts.split_at(parts.len().div_ceil(2));
        let left = self.join_balanced(op, left, place)?;
        let right = self.join_balanced(op, right, place)?;
        Some(self.add(NodeKind::Binary { op, left, right }, place))
    }

    /// Whether a node is a name or a chain of projections of one, so that reading it twice is safe.
    fn is_chain(&self, node: NodeId) -> bool {
        match self.facts[node].kind {
            NodeKind::Name(_) | NodeKind::Local(_) | NodeKind::This => true,
            NodeKind::Member { object: inner, .. }
            | NodeKind::Item { tuple: inner, .. }
            | NodeKind::Payload { value: inner, .. }
            | NodeKind::Cast { value: inner, .. } => self.is_chain(inner),
            _ => false,
        }
    }

    /// `value` if it is a chain, else a temporary whose `Let` goes to `out`.
    pub fn hold(&mut self, value: NodeId, out: &mut Vec<NodeId>) -> NodeId {
        if self.is_chain(value) {
            return value;
        }
        let place = self.place_at(value);
        let (local, statement) = self.define("", None, Some(value), place);
        out.push(statement);
        self.add(NodeKind::Local(local), place)
    }

    /// Another reading of a chain, so that no node has two parents.
    pub fn read_again(&mut self, chain: NodeId) -> NodeId {
        let mut kind = self.facts[chain].kind.clone();
        if let NodeKind::Member { object: inner, .. }
        | NodeKind::Item { tuple: inner, .. }
        | NodeKind::Payload { value: inner, .. }
        | NodeKind::Cast { value: inner, .. } = &mut kind
        {
            *inner = self.read_again(*inner);
        }
        self.add(kind, self.place_at(chain))
    }

    /// `value`, in a block after `setup` if there is any.
    pub fn after(&mut self, setup: Vec<NodeId>, value: NodeId, place: impl Into<Place>) -> NodeId {
        if setup.is_empty() {
            return value;
        }
        self.add(NodeKind::Block { statements: setup.into(), value: Some(value) }, place)
    }

    /// The statement `last`, in a block after `setup` if there is any.
    pub fn then(
        &mut self,
        mut setup: Vec<NodeId>,
        last: NodeId,
        place: impl Into<Place>,
    ) -> NodeId {
        if setup.is_empty() {
            return last;
        }
        setup.push(last);
        self.block(setup, place)
    }

    /// The `If` of a `switch`. A case that falls through ends with the body of the next one.
    pub fn cases(&mut self, cases: Vec<Case>, place: impl Into<Place>) -> NodeId {
        /// Each step nests one level deeper.
        const MAX_FALL: u32 = 32;
        let (mut arms, mut otherwise) = (Vec::new(), None);
        let (mut next, mut fallen) = (None, 0);
        for Case { condition, mut statements, value, falls_through, place } in
            cases.into_iter().rev()
        {
            fallen = if falls_through { fallen + 1 } else { 0 };
            statements.extend(next.filter(|_| (1..=MAX_FALL).contains(&fallen)));
            let body = self.add(NodeKind::Block { statements: statements.into(), value }, place);
            next = Some(body);
            match condition {
                Some(condition) => arms.push(Arm { condition, body, line: place.line }),
                None => otherwise = Some(Otherwise { body, line: place.line }),
            }
        }
        arms.reverse();
        self.add(NodeKind::If { arms: arms.into(), otherwise }, place)
    }

    /// A type where a value stands, as the callee of `new T()` or the class of an `Is`.
    pub fn type_as_value(&mut self, ty: &TypeRef, place: impl Into<Place>) -> NodeId {
        let place = place.into();
        match ty {
            TypeRef::Named { path, .. } if !path.is_empty() => {
                let first = self.add(NodeKind::Name(path[0].clone()), place);
                path[1..].iter().fold(first, |object, name| {
                    self.add(NodeKind::Member { object, name: name.clone() }, place)
                })
            }
            TypeRef::Annotated(inner, _) => self.type_as_value(inner, place),
            _ => self.opaque(Vec::new(), place),
        }
    }

    /// `new T<A>(…)` or `T{…}`.
    pub fn construct(
        &mut self,
        style: CallStyle,
        callee: NodeId,
        ty: TypeRef,
        args: Vec<Arg>,
        place: impl Into<Place>,
    ) -> NodeId {
        let type_args = match ty {
            TypeRef::Named { args, .. } => args,
            _ => Box::default(),
        };
        self.add(NodeKind::Call(Call { style, callee, args: args.into(), type_args }), place)
    }

    /// `target++` or `target--`.
    pub fn step(&mut self, target: NodeId, op: BinaryOp, place: Flat<'_>) -> NodeId {
        let value = self.add(NodeKind::Number("1".into()), place);
        self.add(NodeKind::Assign { target, op: Some(op), value }, place)
    }
}

pub fn unnamed(value: NodeId) -> Arg {
    Arg { name: None, value }
}

pub fn operator(token: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    Some(match token {
        "&&" => And,
        "||" => Or,
        "==" => Equal,
        "!=" => NotEqual,
        "<" => Less,
        "<=" => LessOrEqual,
        ">" => Greater,
        ">=" => GreaterOrEqual,
        "+" => Add,
        "-" => Subtract,
        "*" => Multiply,
        "/" => Divide,
        "%" => Remainder,
        "&" => BitAnd,
        "|" => BitOr,
        "^" => BitXor,
        "<<" => ShiftLeft,
        ">>" | ">>>" => ShiftRight,
        _ => return None,
    })
}

/// The operator of `+=` and its kin.
pub fn compound_operator(token: &str) -> Option<BinaryOp> {
    operator(token.strip_suffix('=')?)
}

/// A number in decimal, from its digits without a type suffix.
pub fn decimal(literal: &str, zero_means_octal: bool) -> Name {
    if literal.bytes().all(|byte| byte.is_ascii_digit())
        && (literal.len() == 1 || !literal.starts_with('0'))
    {
        return literal.into();
    }
    let digits = literal.replace('_', "").to_ascii_lowercase();
    let (radix, rest) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ if zero_means_octal && digits.starts_with('0') => (8, digits.as_str()),
        _ => (10, digits.as_str()),
    };
    match (u128::from_str_radix(rest, radix), digits.parse::<f64>()) {
        (Ok(whole), _) => whole.to_string().into(),
        (_, Ok(real)) if real == 0.0 || (1e-9..1e21).contains(&real) => real.to_string().into(),
        _ => digits.into(),
    }
}

/// What lies between a literal's first and last byte.
pub fn inside_quotes(literal: &str) -> &str {
    literal.get(1..literal.len().saturating_sub(1)).unwrap_or("")
}

/// Resolves the backslash escapes of Go, Java and Rust, which do not contradict one another.
pub fn unescape(text: &str) -> Name {
    if !text.contains('\\') {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let (character, after) = resolve_escape(escape);
        out.extend(character);
        rest = after;
    }
    out.push_str(rest);
    out.into()
}

fn resolve_escape(escape: &str) -> (Option<char>, &str) {
    let Some(first) = escape.chars().next() else { return (None, escape) };
    let rest = &escape[first.len_utf8()..];
    let character = match first {
        'u' if rest.starts_with('{') => {
            let (character, after) = code_point(&rest[1..], 16, 6);
            return (character, after.strip_prefix('}').unwrap_or(after));
        }
        'x' => return code_point(rest, 16, 2),
        'u' => return code_point(rest, 16, 4),
        'U' => return code_point(rest, 16, 8),
        '0'..='7' => return code_point(escape, 8, 3),
        '\n' | '\r' => return (None, rest.trim_start()),
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        's' => ' ',
        'a' => '\x07',
        'b' => '\x08',
        'v' => '\x0b',
        'f' => '\x0c',
        other => other,
    };
    (Some(character), rest)
}

fn code_point(text: &str, radix: u32, most: usize) -> (Option<char>, &str) {
    let length = text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let code = u32::from_str_radix(&text[..length], radix).ok().and_then(char::from_u32);
    (Some(code.unwrap_or(char::REPLACEMENT_CHARACTER)), &text[length..])
}

/// The byte ranges of the whole lines that hold a syntax error, in order.
pub fn faulty_lines(root: Syntax<'_>, text: &str) -> Vec<Range<usize>> {
    let around = |error: Syntax<'_>| {
        let (before, after) = (text.get(..error.start_byte()), text.get(error.end_byte()..));
        let start = before.and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        let rest = after.and_then(|after| after.find('\n'));
        start..rest.map_or(text.len(), |at| error.end_byte() + at)
    };
    let mut lines: Vec<Range<usize>> = faults::errors(root).into_iter().map(around).collect();
    lines.dedup();
    lines
}

/// Where `word` starts in `text[range]`, other than in the middle of a longer word.
pub fn word_starts<'a>(
    text: &'a str,
    range: &Range<usize>,
    word: &'a str,
) -> impl Iterator<Item = usize> + use<'a> {
    let start = range.start;
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text[range.clone()]
        .match_indices(word)
        .map(move |(at, _)| start + at)
        .filter(move |&at| !text[..at].ends_with(in_word))
}
