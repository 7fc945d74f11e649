//! The checks that a library makes on input before a handler sees it.

mod annotations;
mod chains;
mod forms;
mod json_schema;
mod pydantic;
mod schemas;
mod tags;

pub(super) use annotations::bean_rules;
pub(super) use forms::django_model_rules;
pub use forms::model_of;

use super::expr::Expr;
use super::fields::{all_fields, children, held_type, imports, lineage, outside_bases};
use super::rule::{Rule, meaning, plain_key, tidy};
use crate::ir::{DeclKind, Language, Name};
use crate::link::{DeclRef, FileId, NodeRef, Program};

/// Objects inside one another whose fields are still listed.
const MAX_DEPTH: usize = 3;

/// Everything that one field of some input must satisfy.
#[derive(Clone, Debug)]
pub struct Check {
    /// The objects that the field is inside, outermost first, each with whether it is a list.
    pub inside: Vec<(String, bool)>,
    pub field: String,
    pub rules: Vec<Rule>,
    /// The canonical text that gets fingerprinted.
    pub meaning: String,
    pub file: FileId,
    pub line: u32,
}

impl PartialEq for Check {
    fn eq(&self, other: &Check) -> bool {
        self.meaning == other.meaning
    }
}

impl Eq for Check {}

impl std::hash::Hash for Check {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.meaning.hash(state);
    }
}

/// How a library is asked to check a type.
#[derive(Clone, Debug, Default)]
pub struct Checking {
    /// Nothing is required: `partial=True`, `skipMissingProperties`.
    pub partial: bool,
    /// The validation groups, by simple name. None stands for the default group.
    pub groups: Vec<Name>,
    /// The only Go struct tag that is read; without one, any.
    pub tag: Option<Name>,
    /// Only what deserialising demands, and not what a validator adds.
    pub shape_only: bool,
}

/// A function of the project that the library calls while it validates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validator {
    pub function: DeclRef,
    /// The fields whose value it is given. None stands for the whole object.
    pub fields: Vec<String>,
}

#[derive(Clone)]
struct Field {
    name: String,
    rules: Vec<Rule>,
    /// The fields of the object that it is, or of each that it holds.
    inner: Vec<Field>,
    is_list: bool,
    file: FileId,
    line: u32,
}

impl Field {
    fn new(name: &str, rules: Vec<Rule>, file: FileId, line: u32) -> Self {
        Field { name: name.into(), rules, inner: Vec::new(), is_list: false, file, line }
    }

    fn declared(program: &Program, decl: DeclRef, rules: Vec<Rule>) -> Self {
        Field::new(&program[decl].name, rules, decl.file, program[decl].line)
    }

    /// With the fields of the project's type that `decl` holds.
    fn descend(mut self, program: &Program, decl: DeclRef, depth: usize) -> Self {
        if let Some((class, is_list)) = held_type(&program.type_of_decl(decl)) {
            (self.inner, self.is_list) = (fields_of_type(program, class, depth + 1), is_list);
        }
        self
    }

    fn make_optional(&mut self) {
        self.rules.retain(|rule| *rule != Rule::Required);
    }
}

/// The checks of a request type: its annotations, tags or field objects, inherited ones too.
pub fn checks_of_type(program: &Program, class: DeclRef, how: &Checking) -> Vec<Check> {
    if how.shape_only {
        return Vec::new();
    }
    let mut fields = fields_of_type(program, class, 0);
    if how.partial {
        fields.iter_mut().for_each(Field::make_optional);
    }
    checks(fields)
}

/// The checks of an expression that is, or names, a schema or a chain of validators.
pub fn checks_of_schema(program: &Program, schema: NodeRef) -> Vec<Check> {
    checks(schemas::fields(Expr { program, at: schema }))
}

/// The checks that are written on one parameter.
pub fn checks_of_param(program: &Program, function: DeclRef, index: usize) -> Vec<Check> {
    let Some(param) = program[function].params.get(index) else { return Vec::new() };
    let field = match program[function.file].source.language {
        // Elsewhere an annotation is only a hint.
        Language::Python => ["fastapi", "ninja", "litestar"]
            .iter()
            .any(|framework| imports(program, function.file, framework))
            .then(|| pydantic::parameter(program, function, param)),
        Language::Java => Some(annotations::bean_parameter(program, function, param)),
        Language::TypeScript => annotations::piped_parameter(program, function, param),
        Language::Go | Language::Rust => None,
    };
    checks(field.into_iter().collect())
}

/// The hand-written methods that the library calls while it validates.
pub fn validators_of_type(program: &Program, class: DeclRef) -> Vec<Validator> {
    const DECORATORS: [&str; 6] = [
        "field_validator",
        "model_validator",
        "validator",
        "root_validator",
        "validates",
        "validates_schema",
    ];
    let hook = outside_bases(program, class).find_map(|base| match base.split('.').next()? {
        "django" => Some("clean"),
        "rest_framework" | "wtforms" | "flask_wtf" => Some("validate"),
        _ => None,
    });
    let is_hook = |method: &DeclRef| {
        let rest = hook.and_then(|hook| program[*method].name.strip_prefix(hook));
        program[*method].kind == DeclKind::Method
            && (rest.is_some_and(|rest| {
                rest.is_empty() || (rest.starts_with('_') && rest != "_on_submit")
            }) || Expr::annotations_of(program, *method)
                .any(|mark| DECORATORS.contains(&mark.name())))
    };
    let members =
        lineage(program, class).into_iter().flat_map(|ancestor| children(program, ancestor));
    let mut hooks: Vec<DeclRef> = Vec::new();
    for method in members.filter(is_hook) {
        if !hooks.iter().any(|nearer| program[*nearer].name == program[method].name) {
            hooks.push(method);
        }
    }
    let validator = |function: DeclRef| {
        let named =
            hook.and_then(|hook| program[function].name.strip_prefix(hook)?.strip_prefix('_'));
        let marks = Expr::annotations_of(program, function);
        let listed = marks.flat_map(Expr::args).filter_map(Expr::text);
        Validator { function, fields: listed.chain(named).map(str::to_owned).collect() }
    };
    hooks.into_iter().map(validator).collect()
}

fn fields_of_type(program: &Program, class: DeclRef, depth: usize) -> Vec<Field> {
    if depth >= MAX_DEPTH {
        return Vec::new();
    }
    let each = |read: fn(&Program, DeclRef, usize) -> Field| {
        all_fields(program, class).into_iter().map(|field| read(program, field, depth)).collect()
    };
    match program[class.file].source.language {
        Language::TypeScript => annotations::decorated_class(program, class, depth),
        Language::Java => each(annotations::bean_field),
        Language::Go => each(tags::go_field),
        Language::Rust => each(tags::rust_field),
        Language::Python if pydantic::is_model(program, class) => each(pydantic::field),
        Language::Python => forms::fields(program, class),
    }
}

fn checks(fields: Vec<Field>) -> Vec<Check> {
    let mut checks = Vec::new();
    for field in fields {
        flatten(field, &[], &mut checks);
    }
    checks
}

fn flatten(field: Field, inside: &[(String, bool)], checks: &mut Vec<Check>) {
    let path: String = inside.iter().map(|(name, _)| name.as_str()).chain([&*field.name]).collect();
    let rules = tidy(field.rules);
    if !rules.is_empty() && !plain_key(&field.name).is_empty() {
        checks.push(Check {
            meaning: format!("{}: {}", plain_key(&path), meaning(&rules)),
            inside: inside.to_vec(),
            field: field.name.clone(),
            rules,
            file: field.file,
            line: field.line,
        });
    }
    let inside = [inside, &[(field.name, field.is_list)]].concat();
    for inner in field.inner {
        flatten(inner, &inside, checks);
    }
}
