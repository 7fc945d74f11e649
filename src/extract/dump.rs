//! Prints the neutral form compactly, for the tests of the front ends.
//!
//! A local is `$name`, a temporary is `$N`, and an alias shows what it stands for: `$a<-$0.a`.

use super::{Extractor, Queries};
use crate::grammar;
use crate::ir::*;
use crate::load::{Role, SourceFile};
use std::sync::LazyLock;

/// The facts of one file; its language comes from `path`.
pub fn facts(path: &str, text: &str) -> FileFacts {
    static QUERIES: LazyLock<Queries> = LazyLock::new(Queries::default);
    let language = grammar::language_of(path).expect("a known extension");
    let file =
        SourceFile { path: path.into(), text: text.into(), language, role: Role::Production };
    Extractor::default().extract(&QUERIES, &file)
}

/// A line for each import, top-level declaration or statement, export and problem.
pub fn file(path: &str, text: &str) -> String {
    let facts = &facts(path, text);
    let dump = Dump(facts);
    let mut lines: Vec<String> = facts.imports.iter().map(import).collect();
    if let Some(NodeKind::Block { statements, .. }) =
        facts[DeclId::MODULE].body.map(|body| &facts[body].kind)
    {
        lines.extend(statements.iter().map(|statement| dump.node(*statement)));
    }
    lines.extend(facts.exports.iter().map(|e| format!("export {} as {}", e.local, e.name)));
    lines.extend(facts.problems.iter().map(|problem| {
        let decl = problem.decl.map_or("the file", |decl| &facts[decl].name);
        format!("problem in {decl} at {}: {}", problem.line.unwrap_or(0), problem.reason)
    }));
    lines.join("\n")
}

/// The body of the first function or method.
pub fn body(path: &str, text: &str) -> String {
    let facts = &facts(path, text);
    assert!(facts.problems.is_empty(), "{:?}", facts.problems);
    let function = facts.decls.iter().find(|decl| decl.kind.is_callable()).expect("a function");
    let body = Dump(facts).node(function.body.expect("a body"));
    body[1..body.len() - 1].to_string()
}

/// A line for each mark of the query file `query`.
pub fn marks(path: &str, text: &str, query: &str) -> String {
    let facts = &facts(path, text);
    let capture = |(name, target): &(Name, Target)| match target {
        Target::Node(node) => format!("@{name} {}", Dump(facts).node(*node)),
        Target::Decl(decl) => format!("@{name} decl {}", facts[*decl].name),
        Target::Text(text) => format!("@{name} '{text}'"),
    };
    let mark = |mark: &Mark| {
        let settings = mark.settings.iter().map(|(key, value)| format!("{key}={value}"));
        join(mark.captures.iter().map(capture).chain(settings), " ")
    };
    join(facts.marks.iter().filter(|mark| mark.query == query).map(mark), "\n")
}

/// The names of the symbols, the exported ones with a `+`.
pub fn symbols(path: &str, text: &str) -> String {
    let symbols = facts(path, text).decls.into_iter().filter(|decl| decl.flags.is_symbol);
    join(symbols.map(|decl| format!("{}{}", when(decl.flags.is_exported, "+"), decl.name)), " ")
}

fn import(import: &Import) -> String {
    let verb = if import.is_reexport { "reexport" } else { "import" };
    let item = match &import.item {
        Imported::Module => String::new(),
        Imported::Named(name) => format!("#{name}"),
        Imported::All => "#*".into(),
    };
    let local = when(!import.local.is_empty(), " as ");
    format!("{verb} {}{item}{local}{}", import.module, import.local)
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

#[derive(Clone, Copy)]
pub struct Dump<'a>(pub &'a FileFacts);

impl Dump<'_> {
    pub fn decl(self, id: DeclId) -> String {
        let decl = &self.0[id];
        let Flags { is_static, is_property, is_constant, is_test, is_embedded, .. } = decl.flags;
        let mut out = self.annotations(&decl.annotations);
        out.extend([when(is_test, "test "), when(is_static, "static "), when(is_property, "get ")]);
        out.extend([when(is_constant, "const "), when(is_embedded, "embedded ")]);
        out += &format!("{:?}", decl.kind).to_lowercase();
        out.extend(decl.receiver.iter().map(|receiver| format!(" ({})", self.ty(receiver))));
        out.extend([when(!decl.name.is_empty(), " "), &decl.name]);
        if !decl.generics.is_empty() {
            let generic = |g: &Generic| {
                format!("{}{}{}", g.name, when(!g.bounds.is_empty(), ": "), self.tys(&g.bounds))
            };
            out += &format!("<{}>", join(decl.generics.iter().map(generic), ", "));
        }
        if decl.kind.is_callable() {
            out += &format!("({})", join(decl.params.iter().map(|p| self.param(p)), ", "));
        }
        out += &self.typed(&decl.ty);
        out.extend([when(!decl.bases.is_empty(), " < "), &self.tys(&decl.bases)]);
        let is_value =
            matches!(decl.kind, DeclKind::Field | DeclKind::Variable | DeclKind::Variant);
        out + &self.optional(if is_value { " = " } else { " " }, decl.body)
    }

    fn annotations(self, annotations: &[NodeId]) -> String {
        annotations.iter().map(|node| format!("@{} ", self.node(*node))).collect()
    }

    fn param(self, param: &Param) -> String {
        let before = self.annotations(&param.annotations) + when(param.is_rest, "...");
        before + &self.binding(param.local) + &self.optional(" = ", param.default)
    }

    fn typed(self, ty: &Option<TypeRef>) -> String {
        ty.as_ref().map_or(String::new(), |ty| format!(": {}", self.ty(ty)))
    }

    fn tys(self, types: &[TypeRef]) -> String {
        join(types.iter().map(|ty| self.ty(ty)), ", ")
    }

    fn type_args(self, args: &[TypeRef]) -> String {
        if args.is_empty() { String::new() } else { format!("<{}>", self.tys(args)) }
    }

    pub fn ty(self, ty: &TypeRef) -> String {
        match ty {
            TypeRef::Named { path, args } => path.join(".") + &self.type_args(args),
            TypeRef::List(item) => format!("[{}]", self.ty(item)),
            TypeRef::Map(key, value) => format!("map[{}]{}", self.ty(key), self.ty(value)),
            TypeRef::Tuple(items) => format!("({})", self.tys(items)),
            TypeRef::Union(items) => join(items.iter().map(|ty| self.ty(ty)), " | "),
            TypeRef::Intersection(items) => join(items.iter().map(|ty| self.ty(ty)), " & "),
            TypeRef::Function { params, result } => {
                format!("fn({}) -> {}", self.tys(params), self.ty(result))
            }
            TypeRef::Object(fields) => {
                let fields = fields.iter().map(|(name, ty)| format!("{name}: {}", self.ty(ty)));
                format!("{{{}}}", join(fields, ", "))
            }
            TypeRef::Literal(text) => format!("{text:?}"),
            TypeRef::Null => "null".into(),
            TypeRef::Annotated(inner, nodes) => self.annotations(nodes) + &self.ty(inner),
            TypeRef::Of(node) => format!("typeof {}", self.node(*node)),
            TypeRef::Unknown => "?".into(),
        }
    }

    fn local(self, id: LocalId) -> String {
        let local = &self.0[id];
        let name = if local.name.is_empty() { id.0.to_string() } else { local.name.to_string() };
        match local.origin {
            Origin::Alias(source) => format!("${name}<-{}", self.node(source)),
            _ => format!("${name}"),
        }
    }

    fn binding(self, id: LocalId) -> String {
        self.local(id) + &self.typed(&self.0[id].ty)
    }

    fn optional(self, prefix: &str, node: Option<NodeId>) -> String {
        node.map_or(String::new(), |node| format!("{prefix}{}", self.node(node)))
    }

    fn list(self, nodes: &[NodeId]) -> String {
        join(nodes.iter().map(|node| self.node(*node)), ", ")
    }

    pub fn node(self, id: NodeId) -> String {
        use NodeKind::*;
        let show = |node: &NodeId| self.node(*node);
        match &self.0[id].kind {
            Null => "null".into(),
            Bool(value) => value.to_string(),
            Number(text) | Name(text) => text.to_string(),
            Text(text) => format!("{text:?}"),
            Template(parts) => format!("template({})", self.list(parts)),
            Pattern(source) => format!("/{source}/"),
            List(items) => format!("[{}]", self.list(items)),
            Tuple(items) => format!("tuple({})", self.list(items)),
            Object(properties) => {
                let key = |p: &Property| p.key.map_or(String::new(), |key| show(&key) + ": ");
                format!("{{{}}}", join(properties.iter().map(|p| key(p) + &show(&p.value)), ", "))
            }
            Spread(value) => format!("...{}", show(value)),
            Local(local) => self.local(*local),
            This => "this".into(),
            Super => "super".into(),
            Import(import) => format!("import({})", self.0[*import].module),
            Member { object, name } => format!("{}.{name}", show(object)),
            Index { object, index } => format!("{}[{}]", show(object), show(index)),
            Item { tuple, position } => format!("{}#{position}", show(tuple)),
            Payload { value, variant, position } => {
                format!("{}#{}.{position}", show(value), show(variant))
            }
            Call(call) => self.call(call),
            Not(value) => format!("!{}", show(value)),
            Negate(value) => format!("-{}", show(value)),
            Binary { op, left, right } => format!("({} {op:?} {})", show(left), show(right)),
            Is { value, class } => format!("({} is {})", show(value), show(class)),
            Cast { value, ty } => format!("({} as {})", show(value), self.ty(ty)),
            Propagate(value) => format!("{}?", show(value)),
            Each { item, over, filter, value } => {
                let (item, filter) = (self.local(*item), self.optional(" if ", *filter));
                format!("each({item} in {}{filter}: {})", show(over), show(value))
            }
            Function(decl) | Define(decl) => self.decl(*decl),
            Other(parts) => format!("other({})", self.list(parts)),
            statement => self.statement(statement),
        }
    }

    fn call(self, call: &Call) -> String {
        let arg = |arg: &Arg| {
            arg.name.as_ref().map_or(String::new(), |name| format!("{name}="))
                + &self.node(arg.value)
        };
        let args = join(call.args.iter().map(arg), ", ");
        let callee = self.node(call.callee) + &self.type_args(&call.type_args);
        match call.style {
            CallStyle::Plain | CallStyle::Annotation => format!("{callee}({args})"),
            CallStyle::New => format!("new {callee}({args})"),
            CallStyle::Literal => format!("{callee}{{{args}}}"),
            CallStyle::Macro => format!("{callee}!({args})"),
        }
    }

    fn statement(self, kind: &NodeKind) -> String {
        use NodeKind::*;
        let show = |node: &NodeId| self.node(*node);
        let bound = |prefix: &str, local: Option<LocalId>| {
            local.map_or(String::new(), |local| format!("{prefix}{}", self.local(local)))
        };
        match kind {
            Block { statements, value } => {
                let value = value.iter().map(|value| format!("=> {}", show(value)));
                format!("{{{}}}", join(statements.iter().map(show).chain(value), "; "))
            }
            If { arms, otherwise } => {
                let arm = |arm: &Arm| format!("if {} {}", show(&arm.condition), show(&arm.body));
                let last = otherwise.as_ref().map(|otherwise| otherwise.body);
                join(arms.iter().map(arm), " else ") + &self.optional(" else ", last)
            }
            Loop(each) => {
                let head = bound(" key ", each.key) + &bound(" ", each.item);
                let range =
                    self.optional(" in ", each.over) + &self.optional(" while ", each.condition);
                format!("loop{head}{range} {}", show(&each.body))
            }
            Try { body, catches, finally } => {
                let catch = |c: &Catch| {
                    let local = bound(" ", c.local);
                    format!(" catch({}){local} {}", self.list(&c.classes), show(&c.body))
                };
                let catches = join(catches.iter().map(catch), "");
                format!("try {}{catches}{}", show(body), self.optional(" finally ", *finally))
            }
            Let { local, value } => {
                format!("let {}{}", self.binding(*local), self.optional(" = ", *value))
            }
            Assign { target, op, value } => {
                let op = op.map_or(String::new(), |op| format!("{op:?}"));
                format!("{} {op}= {}", show(target), show(value))
            }
            Return(value) => format!("return{}", self.optional(" ", *value)),
            Throw(value) => format!("throw{}", self.optional(" ", *value)),
            Defer(value) => format!("defer {}", show(value)),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}
