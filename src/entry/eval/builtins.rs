//! The library functions and methods that set-up code builds its lists and wraps its values with.

use super::*;

/// Methods that give back what they are called on, for our purposes.
const SAME: [&str; 24] = [
    "clone",
    "to_owned",
    "to_string",
    "toString",
    "String",
    "into",
    "as_str",
    "as_ref",
    "unwrap",
    "expect",
    "iter",
    "into_iter",
    "collect",
    "to_vec",
    "copy",
    "slice",
    "filter",
    "sort",
    "flat",
    "stream",
    "toList",
    "toArray",
    "context",
    "map_err",
];

/// Functions that give back their first argument, by the end of their path.
const WRAPPERS: [&str; 23] = [
    "Ok",
    "Some",
    "Box.new",
    "Box.pin",
    "Arc.new",
    "Rc.new",
    "String.from",
    "Object.freeze",
    "Array.from",
    "Promise.all",
    "Promise.resolve",
    "list",
    "tuple",
    "sorted",
    "set",
    "str",
    "string",
    "String",
    "re.compile",
    "path.Clean",
    "_",
    "format_suffix_patterns",
    "createRoute",
];

/// Whether a method changes its receiver or calls what it is given.
pub fn has_effects(name: &str) -> bool {
    matches!(name, "forEach" | "for_each" | "push" | "append" | "extend" | "then")
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', ':', '/']))
}

impl<'p> Evaluator<'p> {
    pub(super) fn builtin_function(
        &mut self,
        path: &str,
        args: &[Argument],
        site: NodeRef,
    ) -> Value {
        let all: Vec<Held> = positional(args).cloned().collect();
        let first = all.first().map(|it| it.value.clone()).unwrap_or_default();
        let is = |ends: &[&str]| ends.iter().any(|end| ends_with(path, end));
        if is(&["Vec.new", "Vec.with_capacity", "ArrayList"])
            || (is(&["make", "list"]) && all.len() != 1)
        {
            self.heap.list(Vec::new())
        } else if is(&WRAPPERS) {
            first
        } else if is(&[
            "List.of",
            "Set.of",
            "Arrays.asList",
            "i18n_patterns",
            "compose",
            "routes",
            "catchers",
            "openapi_get_routes",
        ]) {
            self.heap.list(all)
        } else if path == "append" {
            let mut items = self.items(&first).unwrap_or_default();
            items.extend(all.into_iter().skip(1));
            self.heap.list(items)
        } else if is(&["Lazy.new", "LazyLock.new", "forwardRef"]) {
            self.call_now(&first, Vec::new(), site)
        } else if is(&["Object.keys", "Object.values", "Object.entries"]) {
            self.view(&first.at(site), path.rsplit('.').next().unwrap_or(""))
        } else if is(&["Object.assign", "dict"]) {
            let mut object = Object { is_partial: true, ..Object::default() };
            let fields: Vec<_> = all.iter().flat_map(|it| self.fields(&it.value)).collect();
            let named = args.iter().filter_map(|it| Some((it.name.clone()?, it.held.clone())));
            fields.into_iter().chain(named).for_each(|(name, held)| object.set(&name, held));
            self.heap.object(object)
        } else if path == "importlib.import_module"
            && let Some(name) = self.force(&first).plain()
        {
            self.value_of(&self.program.module_named(site.file.decl(DeclId::MODULE), &name))
        } else if matches!(path, "config.get" | "github.com/spf13/viper.GetString") {
            self.library_setting(&first, site).unwrap_or_default()
        } else if matches!(path, "flag.String" | "github.com/spf13/pflag.String") && all.len() == 3
        {
            self.default_text(&all[1])
        } else if path == "getattr" && all.len() == 2 {
            self.index(first, &all[1].value, site)
        } else if path == "new"
            && let Value::Class(class) = first
        {
            self.heap.object(Object { class: Some(class), is_literal: true, ..Object::default() })
        } else {
            self.text_function(path, args)
        }
    }

    pub(super) fn builtin_method(
        &mut self,
        object: &Value,
        name: &Name,
        args: Vec<Argument>,
        site: NodeRef,
    ) -> Value {
        let first = args.first().map(|it| it.held.value.clone()).unwrap_or_default();
        let receiver = self.resolve(object);
        match (&receiver, name.as_str()) {
            (_, "then") if !matches!(receiver, Value::Later(_) | Value::Unknown) => {
                self.call_now(&first, vec![receiver.at(site).positional()], site)
            }
            (Value::Router(_), "get" | "select" | "resolve") => Value::Unknown,
            (Value::Later(_) | Value::Unknown, "get" | "getOrThrow")
                if let Some(value) =
                    first.plain().and_then(|key| self.registered_setting(&key, site)) =>
            {
                value
            }
            (Value::Object(id), _) if self.heap.objects[*id].sources.is_some() => {
                self.config_method(*id, name, &args, site)
            }
            // Whatever else a router is asked to do, the chain goes on with it.
            (Value::Router(_), _) => receiver,
            (Value::Object(id), _) if self.heap.objects[*id].router.is_some() => receiver,
            (Value::Function(it), "bind") => Value::function(it.decl, it.frame, first),
            (Value::Function(it), "call") if !args.is_empty() => {
                self.invoke(&Closure { this: first, ..(**it).clone() }, args[1..].to_vec(), site)
            }
            (Value::Later(_) | Value::Unknown, "unwrap_or" | "orElse" | "get" | "getOrDefault") => {
                let has_key = name.starts_with("get");
                args.get(usize::from(has_key))
                    .map_or(Value::Unknown, |it| self.default_text(&it.held))
            }
            (Value::Later(_) | Value::Unknown, "unwrap_or_else") => {
                let default = self.call_now(&first, Vec::new(), site);
                self.default_text(&default.at(site))
            }
            (_, name) if SAME.contains(&name) => receiver,
            (Value::List(list), _) => self.list_method(*list, name, &args, site),
            (Value::Text(text), _) => self.text_method(text, name, &args),
            (Value::Object(_), "items" | "keys" | "values") => self.view(&receiver.at(site), name),
            (Value::Object(_), "get" | "pop") => {
                let key = first.plain().unwrap_or_default();
                let found = self.fields(&receiver).into_iter().find(|(name, _)| *name == key);
                let held = found.map(|(_, held)| held).or(args.get(1).map(|it| it.held.clone()));
                held.map(|held| held.value).unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    /// The keys, the values or the pairs of a map.
    fn view(&mut self, map: &Held, part: &str) -> Value {
        let Some(pairs) = self.pairs(map) else { return Value::Unknown };
        let items = pairs.into_iter().map(|(key, value)| match part {
            "keys" => key,
            "values" => value,
            _ => self.heap.list(vec![key, value]).at(map.site),
        });
        let items = items.collect();
        self.heap.list(items)
    }

    fn list_method(&mut self, list: usize, name: &str, args: &[Argument], site: NodeRef) -> Value {
        let given: Vec<Held> = positional(args).cloned().collect();
        let callback = given.last().map(|it| it.value.clone()).unwrap_or_default();
        let own = self.items(&Value::List(list)).unwrap_or_default();
        let is_rust = self.language(site.file) == Language::Rust;
        let spread = |this: &mut Self| -> Vec<Held> {
            given.iter().flat_map(|it| this.items(&it.value).unwrap_or(vec![it.clone()])).collect()
        };
        let added = match name {
            "forEach" | "for_each" | "map" | "flatMap" => {
                let call =
                    |it: Held| self.apply(callback.clone(), vec![it.positional()], site).at(site);
                let results = own.into_iter().map(call).collect();
                return self.heap.list(results);
            }
            "fold" | "reduce" if given.len() == 2 => {
                let (start, step) = if is_rust { (0, 1) } else { (1, 0) };
                return own.into_iter().fold(given[start].value.clone(), |sum, it| {
                    let args = vec![sum.at(site).positional(), it.positional()];
                    self.call_now(&given[step].value, args, site)
                });
            }
            "join" => return self.concatenate(&own, &callback.plain().unwrap_or_default()),
            "concat" if is_rust && own.iter().any(|it| matches!(it.value, Value::Text(_))) => {
                return self.concatenate(&own, "");
            }
            "concat" | "chain" => {
                let items = [own, spread(self)].concat();
                return self.heap.list(items);
            }
            "append" if is_rust => spread(self),
            "extend" | "addAll" => spread(self),
            "push" | "append" | "add" | "unshift" => given,
            "insert" => given.last().cloned().into_iter().collect(),
            _ => return Value::Unknown,
        };
        let items = &mut self.heap.lists[list];
        let at = if name == "unshift" { 0 } else { items.len() };
        items.splice(at..at, added);
        items.truncate(MAX_LIST);
        Value::Unknown
    }
}
