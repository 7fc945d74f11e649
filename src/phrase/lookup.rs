//! Lookups: what was searched for, and by which keys.

use super::{Speaker, without_article};
use crate::summary::vocabulary::{
    is_lookup_name, is_plumbing_name, is_query_option, is_store_word, result_name, served_words,
};
use crate::term::{Callee, Op, Sort, Term};
use crate::words;

const NOT_DELETED: &str = "it is not deleted";

impl Speaker<'_> {
    /// Whether a term is something fetched from a store or a map by a key.
    pub(super) fn is_lookup(&self, term: &Term) -> bool {
        let is_thing = term.label.entity.is_some_and(|class| !self.world.is_service(class));
        match &term.op {
            Op::Index => is_thing,
            Op::Item(0) | Op::Attempt(_) => {
                term.label.sort != Sort::Bool && self.is_lookup(&term.parts[0])
            }
            Op::Call(_) if takes_first(term) && self.is_lookup(&term.parts[0]) => true,
            Op::Call(_) if term.label.sort == Sort::Bool || term.label.sort == Sort::Text => false,
            Op::Call(callee) if callee.decl.is_none() && is_text_search(&callee.name) => false,
            Op::Call(_)
                if term.parts[0].label.name.as_ref().is_some_and(|name| name.ends_with("jar")) =>
            {
                false
            }
            Op::Call(callee) => {
                let is_named_so = is_lookup_name(&callee.name)
                    || is_thing && callee.name.to_ascii_lowercase().contains("by");
                let is_in_store = callee
                    .decl
                    .and_then(|decl| self.program.class_of(decl))
                    .is_some_and(|class| self.world.is_store(class));
                let writes = matches!(
                    words::first_word(&callee.name).as_str(),
                    "add" | "create" | "insert" | "save"
                );
                let is_named_so = is_named_so || is_in_store && is_thing && !writes;
                let has_keys = term.parts.len() > 1 || matches!(term.parts[0].op, Op::Call(_));
                let is_by_label = term.parts.get(1).is_none_or(|key| key.as_text().is_some())
                    && term.parts[1..].iter().all(Term::is_constant)
                    && !matches!(term.parts[0].op, Op::Call(_));
                is_named_so && has_keys && (is_thing || !is_by_label && self.reads_store(term))
            }
            _ => false,
        }
    }

    pub(super) fn reads_store(&self, call: &Term) -> bool {
        let is_store = |name: &str| {
            words::split(name)
                .iter()
                .any(|word| is_store_word(word) || word == "service" || word == "query")
        };
        call.contains(|part| match &part.op {
            Op::Field(name) | Op::Global(name, _) => is_store(name),
            Op::Call(callee) => {
                callee.name.starts_with("find")
                    || callee.name == "createQueryBuilder"
                    || callee.name.starts_with("fetch_")
                    || words::split(&callee.name).iter().any(|word| word == "by")
            }
            _ => part.label.name.as_deref().is_some_and(is_store),
        })
    }

    /// What a lookup finds, without an article.
    pub(super) fn found_noun(&self, lookup: &Term) -> String {
        if takes_first(lookup) && lookup.label.entity.is_none() && lookup.label.name.is_none() {
            return self.found_noun(&lookup.parts[0]);
        }
        let class = || {
            lookup.find(&mut |part| match part.op {
                Op::Global(_, Some(class))
                    if self.program[class].kind.is_type() && !self.world.is_service(class) =>
                {
                    Some(self.class_noun(class))
                }
                Op::Field(ref manager)
                    if manager == "objects"
                        && let Op::Global(model, _) = &part.parts[0].op =>
                {
                    Some(words::humanize(model))
                }
                Op::Global(ref path, None) => {
                    path.strip_suffix(".objects")?.rsplit('.').next().map(words::humanize)
                }
                _ => None,
            })
        };
        let table = || {
            lookup.find(&mut |part| table_in(part.as_text()?)).map(|table| words::humanize(&table))
        };
        let by_callee = || {
            if let Op::Call(callee) = &lookup.op {
                result_name(callee.name.trim_start_matches("count").trim_start_matches("exists"))
                    .filter(|_| {
                        callee.decl.is_some()
                            || matches!(
                                &lookup.parts[0].op,
                                Op::Global(store, _) if store == "database"
                            )
                    })
                    .map(|name| words::humanize(&name))
            } else {
                None
            }
        };
        let by_store = || {
            let mut link = lookup;
            while let (Op::Call(_), Some(receiver)) = (&link.op, link.parts.first()) {
                link = receiver;
            }
            let (Op::Field(name) | Op::Global(name, _)) = &link.op else { return None };
            // SeaORM's `user::Entity`.
            let module = match (&link.op, link.parts.first().map(|owner| &owner.op)) {
                (Op::Field(_), Some(Op::Global(module, _))) if name == "Entity" => module,
                _ => name,
            };
            if module != name {
                return Some(words::humanize(module));
            }
            let served = served_words(module.rsplit('.').find(|part| *part != "Entity")?);
            (!served.is_empty()
                && !served.iter().all(|word| is_store_word(word) || word == "query"))
            .then(|| words::join(&served))
        };
        let by_variable = || {
            self.own_name(lookup)
                .map(|own| without_article(&own).trim_start_matches("existing ").to_owned())
        };
        let asked_for =
            lookup.parts.iter().find_map(Term::class_literal).map(|class| words::humanize(class));
        let noun = asked_for
            .or_else(|| self.type_noun(lookup))
            .or_else(by_callee)
            .or_else(class)
            .or_else(table)
            .or_else(by_store)
            .or_else(by_variable);
        match noun.as_deref().map_or("record", |noun| noun.trim_end_matches(" row")) {
            "meta" | "model" => "record".to_owned(),
            "cache" | "memcache" | "redis" => "cached entry".to_owned(),
            noun => words::singular(noun),
        }
    }

    fn keys(&self, part: &Term, keys: &mut Vec<String>, filters: &mut Vec<String>) {
        match &part.op {
            Op::Named(name) if is_query_option(name) || is_plumbing_name(name) => {}
            Op::Named(name) if words::first_word(name) == "with" => {}
            _ if is_page_size(part) => {}
            // The constants in a project's own condition objects are columns and operators.
            Op::Record(class) if class.decl.is_some_and(|class| !self.world.is_entity(class)) => {
                let values = part
                    .parts
                    .iter()
                    .filter(|inner| !inner.parts.first().is_some_and(Term::is_constant));
                values.for_each(|inner| self.keys(inner, keys, filters));
            }
            Op::Field(name) if words::last_word(name) == "class" => {}
            Op::Call(callee) if callee.name == "def" => {}
            Op::Named(name)
                if part.parts[0].is_constant()
                    || matches!(&part.parts[0].op, Op::Call(callee) if callee.name == "IsNull") =>
            {
                let wanted = if part.parts[0].is_constant() && part.parts[0].op != Op::Null {
                    self.noun(&part.parts[0])
                } else {
                    "unset".to_owned()
                };
                filters.push(match words::first_word(name) == "deleted" && wanted == "unset" {
                    true => NOT_DELETED.to_owned(),
                    false => format!("{} is {wanted}", words::code(name)),
                });
            }
            Op::Text(text)
                if !text.contains([' ', '?', '='])
                    && text.len() < 30
                    && part.label.name.is_some() =>
            {
                keys.push(self.noun(part))
            }
            Op::Global(..)
            | Op::Text(_)
            | Op::Null
            | Op::Bool(_)
            | Op::Number(_)
            | Op::Quoted(_) => {}
            // A column, as opposed to a field of what another query found.
            Op::Field(_)
                if matches!(
                    part.root().op,
                    Op::Global(_, Some(class)) if self.program[class].kind.is_type()
                ) && !part.contains(|link| matches!(link.op, Op::Call(_))) => {}
            // A variable that the query is to fill.
            Op::Varying(_)
                if part.parts.is_empty()
                    && (self.own_name(part).is_none() || part.label.sort == Sort::Bool) => {}
            _ if part.label.entity.is_none() && part.label.name.as_deref() == Some("client") => {}
            Op::Field(_)
                if matches!(part.root().op, Op::Global(..))
                    && part.size <= 2
                    && !self.noun(part).contains("given") => {}
            Op::Call(callee)
                if callee.name.contains("Page")
                    || part.label.name.as_deref().is_some_and(|name| name.starts_with("page")) => {}
            Op::Varying(_) | Op::Record(_)
                if part.parts.is_empty() && part.label.sort == Sort::Object => {}
            Op::Call(callee) if is_query_option(&callee.name) => {
                self.keys(&part.parts[0], keys, filters)
            }
            Op::Call(callee) if self.is_query_step(part, callee) => {
                self.call_keys(part, keys, filters)
            }
            Op::Named(_)
            | Op::Record(_)
            | Op::Equal
            | Op::All
            | Op::List
            | Op::Tuple
            | Op::Template
                if part.op != Op::Template || part.label.name.is_none() =>
            {
                part.parts.iter().for_each(|inner| self.keys(inner, keys, filters));
            }
            // An object that is spread into another.
            Op::Element if part.label.name.is_none() && part.parts[0].class().is_some() => {
                self.keys(&part.parts[0], keys, filters)
            }
            Op::Not | Op::Any | Op::Less { .. } | Op::In | Op::IsSet => {
                filters.push(self.clause(part))
            }
            _ if self.world.is_plumbing(part) || self.world.is_service_value(part) => {}
            // How a query is put together is no key of it.
            _ if self.is_obscure(part) && part.label.name.is_none() => {
                keys.push(self.last_resort("other values".to_owned()))
            }
            _ => keys.push(self.noun(part)),
        }
    }

    /// Whether a call only builds the query, so that the keys are inside it.
    fn is_query_step(&self, call: &Term, callee: &Callee) -> bool {
        let is_query =
            |name: &str| ["statement", "stmt", "query", "q", "qs", "filter"].contains(&name);
        let is_unnamed = call.label.name.as_deref().is_none_or(is_query);
        let is_rooted_in_code = matches!(call.root().op, Op::Global(..) | Op::Call(_))
            || self.world.is_plumbing(call.root());
        is_unnamed
            && is_rooted_in_code
            && (callee.decl.is_none() || call.label.entity.is_none())
            && self.request_call(call, callee).is_none()
            && !self.noun(call).starts_with("the given")
    }

    fn call_keys(&self, call: &Term, keys: &mut Vec<String>, filters: &mut Vec<String>) {
        if matches!(&call.op, Op::Call(callee) if matches!(
            callee.name.as_str(),
            "exclude" | "Not" | "not_" | "whereNot"
        )) {
            self.keys(&call.parts[0], keys, filters);
            filters.push("some values are excluded".to_owned());
            return;
        }
        if matches!(call.parts[0].op, Op::Call(_) | Op::Equal) && !self.is_owner(&call.parts[0]) {
            self.call_keys(&call.parts[0], keys, filters);
        }
        if !matches!(
            &call.op,
            Op::Call(callee)
                if is_query_option(&callee.name) && callee.name != "select"
        ) {
            let names_columns = match &call.op {
                Op::Call(callee) if callee.decl.is_none() => words::split(&callee.name),
                _ => Vec::new(),
            };
            // A builder is told its columns by name: all that it selects or joins, and the first of
            // a test.
            let columns = match names_columns.last().map(String::as_str) {
                Some("select" | "join" | "first" | "returning" | "on") => usize::MAX,
                Some("in") if call.parts.len() > 2 => 1,
                _ if call.parts.len() > 2 && names_columns.iter().any(|it| it == "where") => 1,
                _ => 0,
            };
            // After the key come options, or the new values of `findOneAndUpdate`.
            let has_one_key = names_columns.iter().any(|it| it == "pk")
                || names_columns.windows(2).any(|it| it == ["and", "update"]);
            let most = if has_one_key { 1 } else { usize::MAX };
            let is_column = |at: usize, arg: &Term| {
                at < columns && matches!(arg.op, Op::Text(_) | Op::Symbol(..) | Op::Template)
            };
            let args = selecting_arguments(call)
                .take(most)
                .enumerate()
                .filter(|(at, arg)| !is_column(*at, arg));
            args.for_each(|(_, arg)| self.keys(arg, keys, filters));
        }
    }

    /// Whether a receiver is a thing of the domain that the search is confined to.
    fn is_owner(&self, receiver: &Term) -> bool {
        receiver.label.sort == Sort::Object
            && receiver.label.entity.is_some_and(|class| self.world.is_entity(class))
            && receiver.label.name.is_some()
            && !self.world.is_service_value(receiver)
            || receiver.op == Op::This
                && receiver.label.entity.is_some_and(|class| self.world.is_entity(class))
    }

    /// The noun with its filters and owner, and the keys as a list.
    fn search(&self, lookup: &Term, noun: &str) -> (String, Option<String>) {
        if matches!(lookup.op, Op::Item(_) | Op::Attempt(_)) {
            return self.search(&lookup.parts[0], noun);
        }
        let (mut keys, mut filters) = (Vec::new(), Vec::new());
        self.call_keys(lookup, &mut keys, &mut filters);
        let mut seen = vec![
            super::noun::REQUEST.to_owned(),
            "the value".to_owned(),
            "the given values".to_owned(),
            "the out".to_owned(),
            "the dest".to_owned(),
        ];
        keys.retain(|key| {
            !seen.contains(key) && !key.ends_with(" class") && {
                seen.push(key.clone());
                true
            }
        });
        let excludes_one = |sql: &str| sql.contains("id != ") || sql.contains("id <> ");
        if lookup.contains(|part| part.as_text().is_some_and(|sql| excludes_one(sql))) {
            keys.retain(|key| !key.ends_with(" id"));
            filters.push("some ids are excluded".to_owned());
        }
        filters.dedup();
        let mut receiver = &lookup.parts[0];
        while matches!(receiver.op, Op::Field(_) | Op::Call(_)) && !self.is_owner(receiver) {
            receiver = &receiver.parts[0];
        }
        let is_told = keys.iter().chain(&filters).all(|it| self.is_plain(it));
        if !is_told {
            return (format!("matching {noun}"), None);
        }
        let mut subject = noun.to_owned();
        if self.is_owner(receiver)
            && self
                .type_noun(receiver)
                .is_some_and(|class| !class.is_empty() && !class.contains("path") && class != noun)
        {
            subject = format!("{subject} of {}", self.noun(receiver));
        }
        if !filters.is_empty() {
            subject = match &filters[..] {
                [only] if only.ends_with(" are excluded") => format!("other {subject}"),
                [only] if only == NOT_DELETED => format!("undeleted {subject}"),
                _ => format!("{subject} (where {})", words::list(&filters, "and")),
            };
        }
        (
            subject,
            (1..=4)
                .contains(&keys.len())
                .then(|| words::list(&keys, if is_by_any_key(lookup) { "or" } else { "and" })),
        )
    }

    /// Whether a condition is only that a row which was just found is not found by its own id.
    pub fn says_found_row_is_gone(&self, condition: &Term) -> bool {
        let (test, holds) = condition.literal();
        let is_absence = !holds && matches!(test.op, Op::IsSet | Op::Truthy);
        let Some(lookup) = test.parts.first().filter(|it| is_absence && self.is_lookup(it)) else {
            return false;
        };
        let kind = self.found_noun(lookup);
        let is_own_id = |part: &Term| {
            matches!(&part.op, Op::Field(name) if name.eq_ignore_ascii_case("id"))
                && self.is_lookup(&part.parts[0])
                && self.found_noun(&part.parts[0]) == kind
        };
        lookup.contains(is_own_id)
            && self.search(lookup, &kind) == (kind.clone(), Some(format!("the {kind}'s id")))
    }

    pub(super) fn keys_of(&self, lookup: &Term) -> Option<String> {
        self.search(lookup, "").1
    }

    /// "the toggle `night-mode`", for a row that is always looked up by one fixed key.
    pub(super) fn keyed_row(&self, lookup: &Term) -> Option<String> {
        let (Op::Call(_), [_, key]) = (&lookup.op, &lookup.parts[..]) else { return None };
        let is_name = key.as_text().is_some_and(|key| !key.contains(' '));
        let kind = self.type_noun(lookup).filter(|_| lookup.label.sort != Sort::Collection)?;
        (is_name || matches!(key.op, Op::Symbol(..)))
            .then(|| format!("the {kind} {}", self.noun(key)))
    }

    /// "no order matches the given id", or its opposite.
    pub(super) fn found(&self, lookup: &Term, holds: bool) -> String {
        let writes = |sql: &str| {
            ["insert ", "update ", "delete "]
                .iter()
                .any(|verb| sql.to_ascii_lowercase().contains(verb))
                && sql.to_ascii_lowercase().contains("returning")
        };
        if lookup.contains(|part| part.as_text().is_some_and(|sql| writes(sql))) {
            return super::clause::rows_changed(holds);
        }
        let (subject, keys) = self.search(lookup, &self.found_noun(lookup));
        let says_by_what =
            |keys: &String| ![&*subject, "item", "query"].contains(&super::without_article(keys));
        let keys = keys.filter(says_by_what);
        match ((subject, keys), holds) {
            ((subject, Some(keys)), false) => format!("no {subject} matches {keys}"),
            ((subject, Some(keys)), true) => format!("{} matches {keys}", with_article(&subject)),
            ((subject, None), false) => format!("no {subject} is found"),
            ((subject, None), true) => format!("{} is found", with_article(&subject)),
        }
    }

    /// "orders that match the customer".
    pub(super) fn matching(&self, lookup: &Term) -> String {
        match self.search(lookup, &words::plural(&self.found_noun(lookup))) {
            (subject, Some(keys)) => format!("{subject} that match {keys}"),
            (subject, None) => subject,
        }
    }
}

/// A query's arguments, less those that its SQL numbers only outside its last WHERE.
fn selecting_arguments(call: &Term) -> impl Iterator<Item = &Term> {
    let args = &call.parts[1..];
    let sql = args.iter().enumerate().find_map(|(at, arg)| {
        let sql = arg.as_text().filter(|sql| sql.contains("$1"))?.to_ascii_lowercase();
        let (before, filter) = sql.rsplit_once("where")?;
        let is_outermost = before.matches('(').count() == before.matches(')').count();
        is_outermost.then(|| (at, filter.to_owned()))
    });
    let selects = move |at: usize| match &sql {
        Some((start, filter)) if at > *start => filter.contains(&format!("${}", at - start)),
        _ => true,
    };
    args.iter().enumerate().filter(move |(at, _)| selects(*at)).map(|(_, arg)| arg)
}

/// Whether a query joins its conditions with OR.
fn is_by_any_key(lookup: &Term) -> bool {
    let is_or = |name: &str| {
        matches!(name, "orWhere" | "or_" | "Or" | "OR" | "$or" | "or_filter" | "or_where")
    };
    let (mut has_or, mut has_and) = (false, false);
    lookup.visit(&mut |part| match &part.op {
        Op::Call(callee) => has_or |= is_or(&callee.name),
        Op::Named(name) => has_or |= is_or(name),
        Op::Text(sql) if sql.contains('=') => {
            let sql = sql.to_ascii_lowercase();
            has_or |= sql.split_whitespace().any(|word| word == "or");
            has_and |= sql.split_whitespace().any(|word| word == "and");
        }
        _ => {}
    });
    has_or && !has_and
}

fn is_page_size(argument: &Term) -> bool {
    let name =
        if let Op::Field(name) = &argument.op { Some(name) } else { argument.label.name.as_ref() };
    name.is_some_and(|name| {
        matches!(
            words::split(name).join("_").as_str(),
            "limit" | "offset" | "batch_size" | "page_size" | "per_page"
        )
    })
}

/// Whether a call only takes the first row of its receiver.
fn takes_first(call: &Term) -> bool {
    call.parts.len() == 1
        && matches!(&call.op, Op::Call(callee) if matches!(
            callee.name.as_str(),
            "next" | "pop" | "findFirst" | "findAny"
        ))
}

fn is_text_search(function: &str) -> bool {
    matches!(function, "find_iter" | "findall" | "finditer" | "findIndex")
        || function.starts_with("Find")
            && (function.contains("String") || function.contains("Submatch"))
}

fn with_article(subject: &str) -> String {
    let head = [" of ", " (where "]
        .iter()
        .filter_map(|word| subject.find(word))
        .min()
        .unwrap_or(subject.len());
    (words::indefinite(&subject[..head]) + &subject[head..]).replacen("an other ", "another ", 1)
}

fn table_in(sql: &str) -> Option<String> {
    let lower = sql.trim_start().to_ascii_lowercase();
    let mut words = lower.split_whitespace().skip_while(|word| *word != "from").skip(1);
    let table = words.next().filter(|_| {
        lower.starts_with("select")
            && lower.matches("select").count()
                == 1 + usize::from(lower.starts_with("select exists"))
    })?;
    Some(table.trim_matches(|c: char| !c.is_alphanumeric()).to_owned())
}
