//! Recognises writes to a store.

use super::spoken::Spoken;
use crate::ir::{Language, NodeId};
use crate::summary::rule::{Effect, EffectKind, Outcome};
use crate::summary::run::{Call, Runner};
use crate::summary::vocabulary::is_store_word;
use crate::term::{Op, Sort, Term, positional};

impl Runner<'_> {
    pub fn store_write(&self, spoken: &Spoken, shows_effects: bool) -> Option<Effect> {
        let call = spoken.call;
        if call.named("commit").is_some_and(|commit| commit.as_bool() == Some(false)) {
            return None;
        }
        let is_either = spoken.name.windows(2).any(|pair| pair[0] == "or" && pair[1] == "create")
            || spoken.name.windows(2).any(|pair| pair[0] == "and" && pair[1] == "update");
        if spoken.name.last().is_some_and(|made| {
            matches!(made.as_str(), "manager" | "factory" | "transaction" | "statement")
        }) && spoken.verb() == "create"
            && self.frame.language == Language::Java
            && call.args.is_empty()
        {
            return None;
        }
        let kind = if is_either { EffectKind::Save } else { write_kind(spoken.verb())? };
        let class = spoken.decl.and_then(|decl| self.program.class_of(decl));
        let is_store_class = class.is_some_and(|class| self.world.is_store(class));
        if call.arg(0).is_some_and(is_address) {
            return None;
        }
        let is_on_store = spoken.receiver.iter().any(|word| {
            is_store_word(word)
                && word != "pool"
                && (word != "objects" || self.frame.language == Language::Python)
        }) || spoken
            .receiver
            .windows(2)
            .any(|pair| matches!(pair[0].as_str(), "entity" | "query") && pair[1] == "manager");
        let model = match call.receiver.op {
            Op::Global(_, Some(class)) => Some(class),
            _ => call.receiver.label.entity,
        };
        let is_on_model = spoken.name.len() <= 2
            && spoken.verb() != "add"
            && call.receiver.label.sort != Sort::Collection
            && model.is_some_and(|class| self.world.stored.contains(&class));
        let has_only_keywords = positional(&call.args).all(|arg| arg.op == Op::Element);
        let is_active_record = match (self.frame.language, call.name.as_str()) {
            (_, _)
                if call.receiver.op == Op::Null
                    || !call.path.is_empty() && !call.path.starts_with("django.db") =>
            {
                false
            }
            (
                Language::Python,
                "save" | "delete" | "asave" | "adelete" | "create" | "get_or_create"
                | "update_or_create" | "bulk_create",
            ) => has_only_keywords || call.name == "bulk_create",
            (Language::Python, "update") => {
                has_only_keywords && matches!(call.receiver.op, Op::Call(_))
            }
            (Language::TypeScript, "save" | "destroy") => call.args.is_empty(),
            // A method that a derive macro makes.
            (Language::Rust, "save" | "delete" | "insert" | "update") => {
                call.args.len() == 1
                    && self.takes_connection(call)
                    && call.receiver.label.sort != Sort::Collection
            }
            _ => false,
        };
        let is_write = match spoken.decl {
            Some(decl) => {
                is_store_class
                    || !shows_effects
                        && (is_on_store && self.program[decl].body.is_none()
                            || is_on_model && spoken.name.len() == 1)
                    || shows_effects
                        && self.takes_connection(call)
                        && call
                            .receiver
                            .label
                            .entity
                            .is_some_and(|class| !self.world.is_service(class))
                        && spoken.name.len() == 1
            }
            None => {
                is_store_class
                    || is_on_store && !self.only_builds(spoken)
                    || is_on_model
                    || is_active_record
            }
        };
        let verb = if is_either { "store".to_owned() } else { spoken_verb(spoken) };
        let thing = is_write.then(|| self.written_thing(spoken))?;
        // What a write goes through is never what it changes.
        let is_service = thing.label.entity.is_some_and(|class| self.world.is_service(class));
        let is_store = is_on_store && thing == call.receiver && thing.label.outside.is_some();
        let is_means = is_service
            || is_store
            || self.world.is_plumbing(&thing) && thing.label.entity.is_none();
        Some(Effect::new(kind, &verb, if is_means { Term::global("record") } else { thing }))
    }

    /// Whether a write is of any number of rows, rather than of one by its key.
    pub fn is_bulk(&self, effect: &Effect, call: &Call) -> bool {
        if !matches!(effect.kind, EffectKind::Delete | EffectKind::Update) {
            return effect.kind == EffectKind::Create
                && (crate::words::last_word(&call.name) == "many" || call.name == "bulk_create");
        }
        let is_key = |part: &Term| {
            matches!(
                &part.op,
                Op::Named(name) if matches!(name.as_str(), "id" | "pk" | "uuid")
            )
        };
        let is_filter = |part: &Term| {
            matches!(&part.op, Op::Call(callee) if matches!(
                callee.name.as_str(),
                "filter" | "filter_by" | "exclude"
            ))
        };
        call.name.to_ascii_lowercase().ends_with("many")
            || is_filter(&call.receiver) && !call.receiver.parts.iter().any(is_key)
    }

    fn takes_connection(&self, call: &Call) -> bool {
        call.args.iter().any(|arg| self.world.is_plumbing(arg))
    }

    /// TypeORM's `create` and `merge` only make objects, and a web session is no database.
    fn only_builds(&self, spoken: &Spoken) -> bool {
        let is_repository =
            spoken.is_on(&["repository", "repo", "manager"]) && !spoken.is_on(&["prisma"]);
        self.frame.language == Language::TypeScript
            && is_repository
            && matches!(spoken.call.name.as_str(), "create" | "merge")
            || spoken.is_on(&["session"]) && spoken.is_on(&["request", "req"])
            || spoken.name.iter().any(|word| {
                matches!(
                    word.as_str(),
                    "query"
                        | "builder"
                        | "select"
                        | "where"
                        | "order"
                        | "listener"
                        | "criteria"
                        | "index"
                        | "filter"
                        | "group"
                )
            })
            || self.frame.language == Language::Go && spoken.verb() == "add"
            || self.frame.language == Language::Rust
                && !self.takes_connection(spoken.call)
                && !spoken
                    .call
                    .args
                    .last()
                    .and_then(|value| value.label.entity)
                    .is_some_and(|class| self.world.is_entity(class))
                && (spoken.call.receiver.label.sort == Sort::Collection
                    || spoken.call.name == "insert" && spoken.call.args.len() == 2)
            || spoken.is_on(&["cache"])
            || spoken
                .call
                .arg(0)
                .and_then(|it| it.label.entity)
                .is_some_and(|it| crate::words::has_word(&self.program[it].name, &["cache"]))
            || matches!(spoken.call.owner_name(), "Table" | "Index" | "ForeignKey")
            || spoken.is_on(&["json", "node", "map"])
            || self.frame.language == Language::Java
                && spoken.call.name == "put"
                && spoken.call.arg(0).is_some_and(|key| key.as_text().is_some())
    }

    /// `byId[key] = entity`, where the map outlives the call.
    pub fn store_in_map(&mut self, map: &Term, value: Term, node: NodeId) {
        let is_entity = value.label.entity.is_some_and(|class| self.world.is_entity(class))
            && value.label.sort == Sort::Object;
        let says_cache = |name: &str| name.to_ascii_lowercase().contains("cache");
        let is_cache = says_cache(&self.program[self.frame.function].name)
            || matches!(&map.op, Op::Field(name) | Op::Global(name, _) if says_cache(name));
        let is_result = map.contains(|it| matches!(it.op, Op::Call(_)));
        if is_entity
            && !is_cache
            && !is_result
            && matches!(map.root().op, Op::This | Op::Global(..))
        {
            self.emit(
                Outcome::Effect(Effect::new(EffectKind::Save, "save", value)),
                self.site(node),
            );
        }
    }
}

/// The verb of a write as a sentence has it.
pub fn spoken_verb(spoken: &Spoken) -> String {
    let state = spoken
        .name
        .iter()
        .skip_while(|word| *word != "as")
        .take_while(|word| !matches!(word.as_str(), "by" | "for"));
    match spoken.verb() {
        "mark" if state.clone().count() > 1 => {
            state.fold("mark".to_owned(), |verb, word| verb + " " + word)
        }
        "add" | "put" | "merge" | "persist" if spoken.name.len() == 1 || spoken.decl.is_none() => {
            "save".to_owned()
        }
        "upsert" | "put" => "save".to_owned(),
        "insert" => "create".to_owned(),
        "destroy" => "delete".to_owned(),
        "updates" | "patch" | "mark" => "update".to_owned(),
        verb => verb.to_owned(),
    }
}

pub fn write_kind(verb: &str) -> Option<EffectKind> {
    Some(match verb {
        "create" | "insert" | "add" | "persist" => EffectKind::Create,
        "save" | "store" | "put" | "upsert" | "merge" => EffectKind::Save,
        "update" | "updates" | "patch" | "increment" | "decrement" | "mark" | "rename"
        | "archive" | "revoke" => EffectKind::Update,
        "delete" | "remove" | "destroy" | "purge" | "truncate" => EffectKind::Delete,
        _ => return None,
    })
}

fn is_address(value: &Term) -> bool {
    let start = if value.op == Op::Template { &value.parts[0] } else { value };
    start.as_text().is_some_and(|it| it.starts_with("http://") || it.starts_with("https://"))
}
