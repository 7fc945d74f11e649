//! Recognises writes to a store, and what they write.

use super::effects::Spoken;
use super::{Call, Runner};
use crate::ir::{Language, Name, NodeId};
use crate::link::Type;
use crate::mine::rule::{Effect, EffectKind, Outcome, SetRole};
use crate::mine::term::{Label, Op, Sort, Term, positional};
use crate::mine::vocabulary::{is_state_name, is_store_word, served_words};
use crate::words;

impl Runner<'_> {
    pub(super) fn written_by_statement(&self, call: &Call) -> Option<Effect> {
        let effect = |kind: EffectKind, table: &str| {
            let verb = match kind {
                EffectKind::Create => "create",
                EffectKind::Delete => "delete",
                _ => "update",
            };
            Effect {
                kind,
                verb: verb.into(),
                thing: Term::global(words::singular(table)),
                is_attempted: false,
            }
        };
        if call.path.starts_with("diesel")
            || call.path.starts_with("sqlalchemy")
            || call.path.starts_with("sqlmodel")
        {
            let kind = write_kind(call.name.split('_').next()?).filter(|_| {
                matches!(call.name.as_str(), "insert_into" | "insert" | "update" | "delete")
            })?;
            let subject = call.arg(0)?;
            let table = subject.find(&mut |part| match &part.op {
                Op::Global(path, _) => {
                    path.rsplit('.').find(|name| !matches!(*name, "table" | "dsl")).map(Name::from)
                }
                Op::Field(name) if name == "table" => {
                    if let Op::Global(table, _) = &part.parts[0].op {
                        Some(table.clone())
                    } else {
                        None
                    }
                }
                _ => None,
            });
            return Some(match (subject.label.entity, table) {
                (None, Some(table)) => effect(kind, &table),
                _ => Effect { thing: subject.clone(), ..effect(kind, "") },
            });
        }
        let text = positional(&call.args).take(3).find_map(|arg| {
            if arg.op == Op::Template { arg.parts[0].as_text() } else { arg.as_text() }
                .filter(|text| text.len() > 16)
        })?;
        let is_formatting =
            matches!(call.name.as_str(), "Sprintf" | "format" | "Errorf" | "New" | "text");
        sql_write(text).filter(|_| !is_formatting).map(|(kind, table)| effect(kind, &table))
    }

    pub(super) fn store_write(&self, spoken: &Spoken, shows_effects: bool) -> Option<Effect> {
        let call = spoken.call;
        if call.named("commit").is_some_and(|commit| commit.as_bool() == Some(false)) {
            return None;
        }
        let is_either = spoken.name.windows(2).any(|pair| pair[0] == "or" && pair[1] == "create")
            || spoken.name.windows(2).any(|pair| pair[0] == "and" && pair[1] == "update");
        if spoken.name.last().is_some_and(|made| {
            matches!(made.as_str(), "manager" | "factory" | "transaction" | "statement")
        }) && spoken.verb() == "create"
            && self.language == Language::Java
            && call.args.is_empty()
        {
            return None;
        }
        let kind = if is_either { EffectKind::Save } else { write_kind(spoken.verb())? };
        let class = spoken.decl.and_then(|decl| self.program.class_of(decl));
        let is_store_class = class.is_some_and(|class| self.world.is_store(class));
        let is_on_store = spoken.receiver.iter().any(|word| is_store_word(word) && word != "pool")
            || spoken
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
        let is_active_record = match (self.language, call.name.as_str()) {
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
            None => is_on_store && !self.only_builds(spoken) || is_on_model || is_active_record,
        };
        let verb = if is_either { "store".to_owned() } else { spoken_verb(spoken) };
        is_write.then(|| Effect {
            kind,
            verb: verb.into(),
            thing: self.written_thing(spoken),
            is_attempted: false,
        })
    }

    /// Whether a delete or an update is of all rows that pass a filter, rather than of one by its key.
    pub(super) fn is_bulk(&self, effect: &Effect, call: &Call) -> bool {
        if !matches!(effect.kind, EffectKind::Delete | EffectKind::Update) {
            return false;
        }
        let is_key = |part: &Term| matches!(&part.op, Op::Named(name) if matches!(name.as_str(), "id" | "pk" | "uuid"));
        let is_filter = |part: &Term| matches!(&part.op, Op::Call(callee) if matches!(callee.name.as_str(), "filter" | "filter_by" | "exclude"));

        let sql = positional(&call.args)
            .take(3)
            .find_map(Term::as_text)
            .map(|sql| sql.to_ascii_lowercase());
        let filter =
            sql.as_deref().and_then(|sql| sql.split_once("where")).map(|(_, filter)| filter);
        call.name.to_ascii_lowercase().ends_with("many")
            || filter.is_some_and(|filter| {
                let mut columns = filter.split(|c: char| !c.is_alphanumeric() && c != '_');
                filter.contains(['<', '>'])
                    || filter.contains(" in ")
                    || filter.contains("any(")
                    || !columns.any(|column| matches!(column, "id" | "uuid"))
            })
            || self.language == Language::Python
                && (is_filter(&call.receiver) && !call.receiver.parts.iter().any(is_key)
                    || call.args.is_empty() && self.text_after(call).starts_with(".where("))
    }

    fn takes_connection(&self, call: &Call) -> bool {
        call.args.iter().any(|arg| self.world.is_plumbing(arg))
    }

    /// TypeORM's `create` and `merge` only make objects, and a web session is no database.
    fn only_builds(&self, spoken: &Spoken) -> bool {
        let is_repository =
            spoken.is_on(&["repository", "repo", "manager"]) && !spoken.is_on(&["prisma"]);
        self.language == Language::TypeScript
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
            || self.language == Language::Go && spoken.verb() == "add"
            || self.language == Language::Rust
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
            || spoken.is_on(&["json", "node", "map"])
            || self.language == Language::Java
                && spoken.call.name == "put"
                && spoken.call.arg(0).is_some_and(|key| key.as_text().is_some())
    }

    fn written_thing(&self, spoken: &Spoken) -> Term {
        let call = spoken.call;
        let is_thing = |term: &&Term| {
            term.label.entity.is_some_and(|class| {
                !self.world.is_service(class)
                    && self.program[class].kind != crate::ir::DeclKind::Enum
                    && (self.world.is_entity(class)
                        || !matches!(
                            words::last_word(&self.program[class].name).as_str(),
                            "id" | "name" | "path" | "uuid"
                        ))
            })
        };
        let values = || {
            call.args
                .iter()
                .map(|arg| if matches!(arg.op, Op::Named(_)) { &arg.parts[0] } else { arg })
                .filter(|arg| !self.world.is_plumbing(arg))
        };
        let class_named = |term: &Term| match term.op {
            Op::Global(_, Some(class))
                if self.program[class].kind.is_type() && !self.world.is_service(class) =>
            {
                Some(term.relabel(|label| label.entity = Some(class)))
            }
            _ => None,
        };
        let receiver = &call.receiver;
        let held_by = || {
            let stored = receiver
                .label
                .entity
                .into_iter()
                .flat_map(|class| self.program.bases(class))
                .find_map(|base| match base {
                    Type::Project(_, args) | Type::External(_, args) => {
                        args.first().and_then(|arg| self.world.label(arg).entity)
                    }
                    _ => None,
                })?;
            Some(Term::labelled(
                Op::Global(self.program[stored].name.clone(), Some(stored)),
                Vec::new(),
                Label { entity: Some(stored), ..Label::default() },
            ))
        };
        let served = || {
            let names = receiver.find(&mut |link| {
                let own = if let Op::Field(name) | Op::Global(name, _) = &link.op {
                    name.rsplit('.').next()
                } else {
                    None
                };
                let class = link
                    .label
                    .entity
                    .filter(|_| link.op != Op::This || std::ptr::eq(link, receiver))
                    .map(|class| self.program[class].name.as_str());
                own.into_iter().chain(class).map(served_words).find(|words| {
                    words.concat().len() > 2 && !words.iter().all(|word| is_store_word(word))
                })
            })?;
            let holds_entries = matches!(names.last()?.as_str(), "queue" | "cache" | "index");
            Some(Term::global(
                words::singular(&names.join("_")) + if holds_entries { "_entry" } else { "" },
            ))
        };
        let is_model = |class: &Term| {
            self.language != Language::Python
                || class.label.entity.is_some_and(|class| self.world.is_entity(class))
        };
        let named_in_chain = || receiver.find(&mut |link| class_named(link).filter(is_model));
        let is_related = matches!(receiver.op, Op::Field(_))
            && self.language == Language::Python
            && call.name != "save"
            && call.name != "delete";
        // `order.line_set.filter(…).delete()` deletes lines, not the order.
        let related_rows = || {
            let mut link = Some(receiver).filter(|link| {
                self.language == Language::Python && matches!(link.op, Op::Call(_) | Op::Field(_))
            })?;
            while let Op::Call(_) = link.op {
                link = &link.parts[0];
            }
            let Op::Field(name) = &link.op else { return None };
            let rows = name.strip_suffix("_set").or(Some(name.as_str()).filter(|name| {
                words::is_plural(name) && !is_store_word(name) && link != receiver
            }))?;
            Some(Term::global(if call.name == "create" {
                words::singular(rows)
            } else {
                format!("matching_{}", words::plural(rows))
            }))
        };
        (spoken.object().filter(|_| spoken.decl.is_some()))
            .or_else(related_rows)
            .or_else(|| is_related.then(|| named_in_chain().or_else(served)).flatten())
            .or_else(|| {
                Some(receiver)
                    .filter(is_thing)
                    .filter(|receiver| {
                        (!matches!(receiver.op, Op::Call(_))
                            && receiver.label.sort != Sort::Collection)
                            || values().next().is_none()
                    })
                    .cloned()
            })
            .or_else(|| {
                values()
                    .next()
                    .filter(is_thing)
                    .filter(|first| first.label.sort != Sort::Unknown)
                    .cloned()
                    .filter(|_| named_in_chain().is_none())
            })
            .or_else(named_in_chain)
            .or_else(|| values().find_map(class_named))
            .or_else(|| {
                values().find(is_thing).filter(|_| receiver.label.sort == Sort::Collection).cloned()
            })
            .or_else(held_by)
            .or_else(|| {
                Some(receiver)
                    .filter(|receiver| {
                        values().next().is_none()
                            && receiver.op != Op::Null
                            && !matches!(receiver.op, Op::Global(..))
                    })
                    .cloned()
            })
            .or_else(served)
            .or_else(|| values().next().filter(|first| first.label.name.is_some()).cloned())
            .unwrap_or_else(|| Term::global("record"))
    }

    /// `update(id, { status: Paid })` is a transition as much as an assignment is.
    pub(super) fn note_written_fields(&mut self, effect: &Effect, call: &Call) {
        let in_objects = call
            .args
            .iter()
            .filter(|arg| arg.class().is_some_and(|class| class.lineage.is_empty()))
            .flat_map(|object| &object.part_named("data").unwrap_or(object).parts);
        for part in call.args.iter().chain(in_objects) {
            let Op::Named(field) = &part.op else { continue };
            let value = &part.parts[0];
            let role = match value.op {
                Op::Symbol(..) | Op::Text(_) if is_state_name(field) => {
                    if effect.kind == EffectKind::Create {
                        SetRole::InitialState
                    } else {
                        SetRole::State
                    }
                }
                Op::Now if field.to_ascii_lowercase().starts_with("deleted") => SetRole::State,
                _ if value.label.formula.is_some() => SetRole::Formula,
                _ => continue,
            };
            let target = Term::new(Op::Field(field.clone()), vec![effect.thing.clone()]);
            let site = self.line_of_key(call, field).unwrap_or_else(|| self.site(call.node));
            self.emit(Outcome::Set { target, value: value.clone(), role }, site);
        }
    }

    /// `byId[key] = entity`, where the map outlives the call.
    pub(super) fn store_in_map(&mut self, map: &Term, value: Term, node: NodeId) {
        let is_entity = value.label.entity.is_some_and(|class| self.world.is_entity(class))
            && value.label.sort == Sort::Object;
        let says_cache = |name: &str| name.to_ascii_lowercase().contains("cache");
        let is_cache = says_cache(&self.program[self.function].name)
            || matches!(&map.op, Op::Field(name) | Op::Global(name, _) if says_cache(name));
        if is_entity && !is_cache && matches!(map.root().op, Op::This | Op::Global(..)) {
            self.emit(
                Outcome::Effect(Effect {
                    kind: EffectKind::Save,
                    verb: "save".into(),
                    thing: value,
                    is_attempted: false,
                }),
                self.site(node),
            );
        }
    }
}

/// The verb of a write as a sentence has it.
pub(super) fn spoken_verb(spoken: &Spoken) -> String {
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

/// The name of the prepared statement that a call runs: `queries.DeleteUser.Exec(id)`.
pub(super) fn prepared_statement(call: &Call) -> Option<&Name> {
    let runs = ["Exec", "MustExec", "Get", "Select", "Query"]
        .iter()
        .any(|verb| call.name.starts_with(verb));
    match &call.receiver.op {
        Op::Field(name)
            if runs
                && words::split(name).len() > 1
                && crate::mine::vocabulary::is_verb(&words::first_word(name)) =>
        {
            Some(name)
        }
        _ => None,
    }
}

pub(super) fn write_kind(verb: &str) -> Option<EffectKind> {
    Some(match verb {
        "create" | "insert" | "add" | "persist" => EffectKind::Create,
        "save" | "store" | "put" | "upsert" | "merge" => EffectKind::Save,
        "update" | "updates" | "patch" | "increment" | "decrement" | "mark" | "rename"
        | "archive" | "revoke" => EffectKind::Update,
        "delete" | "remove" | "destroy" | "purge" | "truncate" => EffectKind::Delete,
        _ => return None,
    })
}

/// The write that an SQL statement makes, and its table.
fn sql_write(text: &str) -> Option<(EffectKind, String)> {
    let code = text.lines().map(|line| line.split("--").next().unwrap_or(line));
    let words: Vec<String> = code
        .flat_map(|line| line.split([' ', '\t', '(', ')', ';']))
        .filter(|word| !word.is_empty())
        .take(400)
        .map(str::to_ascii_lowercase)
        .collect();
    if !matches!(words.first()?.as_str(), "insert" | "update" | "delete" | "with" | "replace") {
        return None;
    }
    let table = |name: &str| {
        name.rsplit('.').next().unwrap_or(name).trim_matches(['"', '`', '[', ']']).to_owned()
    };
    (0..words.len()).find_map(|at| {
        let rest: Vec<&str> = words[at..].iter().take(5).map(String::as_str).collect();
        match rest.as_slice() {
            ["insert" | "replace", "into", name, ..]
            | ["insert", "or", _, "into", name]
            | ["insert", "ignore", "into", name, ..] => Some((EffectKind::Create, table(name))),
            ["delete", "from", name, ..] => Some((EffectKind::Delete, table(name))),
            ["update", name, "set", ..] | ["update", name, _, "set", ..] => {
                Some((EffectKind::Update, table(name)))
            }
            _ => None,
        }
    })
}
