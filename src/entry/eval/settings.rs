//! The defaults of settings: from files, from a Flask app's `config`, and from libraries' tables.

use super::*;
use crate::entry::frameworks::django;
use crate::entry::rules::Rule;
use crate::link::Meaning;

/// A placeholder's value may hold placeholders, and those may lead back to it.
const MAX_PLACEHOLDERS: usize = 32;
/// The keys of Go's struct tags under which libraries for settings look for a default.
const DEFAULT_TAGS: [&str; 3] = ["default", "envDefault", "env-default"];

impl<'p> Evaluator<'p> {
    fn setting_in_files(&self, file: FileId, key: &str) -> Option<&str> {
        let files = self.settings_files.get_or_init(|| SettingsFiles::read(self.program));
        files.get(self.companions.of(file), key)
    }

    /// What follows `prefix` in each key that starts with it.
    pub fn setting_keys(&self, file: FileId, prefix: &str) -> Vec<String> {
        let files = self.settings_files.get_or_init(|| SettingsFiles::read(self.program));
        let keys = files.keys(self.companions.of(file));
        keys.filter_map(|key| Some(key.strip_prefix(prefix)?.to_owned())).collect()
    }

    /// The items of a setting that is a list, or a text with commas.
    pub fn listed_setting(&self, file: FileId, key: &str) -> Option<Vec<String>> {
        let item = |at: usize| {
            self.setting_in_files(file, &format!("{key}.{at}"))
                .or_else(|| self.setting_in_files(file, &format!("{key}[{at}]")))
        };
        let texts = self.setting_in_files(file, key).into_iter().chain((0..).map_while(item));
        let texts: Vec<String> = texts.map(|it| self.without_placeholders(it, file)).collect();
        let items = texts.iter().flat_map(|it| it.split(',')).map(|it| it.trim().to_owned());
        (!texts.is_empty()).then(|| items.collect())
    }

    /// `${api.base:/v1}` as the app's settings have it, or else as its default, or else as a hole.
    pub fn without_placeholders(&self, text: &str, file: FileId) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_PLACEHOLDERS {
            let Some(start) = text.rfind("${") else { return text };
            let Some(end) = text[start..].find('}').map(|at| start + at) else { return text };
            let inside = &text[start + 2..end];
            let (key, default) =
                inside.split_once(':').map_or((inside, None), |it| (it.0, Some(it.1)));
            let value =
                self.setting_in_files(file, key).or(default).filter(|it| it.len() < MAX_TEXT);
            let value =
                value.map_or_else(|| hole(key.rsplit('.').next().unwrap_or(key)), str::to_owned);
            text.replace_range(start..=end, &value);
        }
        hole("setting")
    }

    /// What `config.get("api.prefix")` and `viper.GetString("api.prefix")` give by default.
    pub(super) fn library_setting(&mut self, key: &Value, site: NodeRef) -> Option<Value> {
        let key = key.plain()?;
        if let Some(text) = self.setting_in_files(site.file, &key) {
            return Some(Value::text(text).as_default());
        }
        self.registered_setting(&key, site)
    }

    /// The default that set-up code gives a key: `registerAs("app", () => ({ prefix }))`,
    /// `ConfigModule.forRoot({ load })` or `viper.SetDefault("app.prefix", …)`.
    pub(super) fn registered_setting(&mut self, key: &str, site: NodeRef) -> Option<Value> {
        let is_registration = |rule: &&Rule| rule.settings.is("read", "settings");
        for rule in self.rules.all.iter().filter(is_registration) {
            if !self.companions.runs_with(site.file, rule.site.file) {
                continue;
            }
            let args = self.arguments_of(rule.site);
            let (rest, sources) = match &args[..] {
                [name, source] => {
                    match name.held.value.plain().and_then(|it| key.strip_prefix(&it)) {
                        Some(rest) if rest.is_empty() || rest.starts_with('.') => {
                            (rest, vec![source.held.clone()])
                        }
                        _ => continue,
                    }
                }
                _ => {
                    (key, self.named(&args, "load").map(|it| self.leaves(&it)).unwrap_or_default())
                }
            };
            for source in sources {
                let table = match self.resolve(&source.value) {
                    factory @ Value::Function(_) => self.call_now(&factory, Vec::new(), site),
                    value => value,
                };
                let mut names = rest.split('.').filter(|name| !name.is_empty());
                if let Some(value) =
                    names.try_fold(table, |of, name| Some(self.property(&of, name)?.value))
                {
                    return Some(self.default_text(&value.at(site)));
                }
            }
        }
        None
    }

    /// The default that a Go struct tag or Spring's `@Value` gives a field.
    pub(super) fn annotated_default(&mut self, field: DeclRef) -> Option<Value> {
        let (facts, annotations) = (self.facts(field.file), &self.program[field].annotations);
        let is_java = self.language(field.file) == Language::Java;
        let names: &[&str] = if is_java { &["Value"] } else { &DEFAULT_TAGS };
        let annotation = names.iter().find_map(|name| facts.annotation(annotations, name))?;
        let text = self.arguments_of(field.file.node(annotation)).first()?.held.value.plain()?;
        Some(Value::text(self.without_placeholders(&text, field.file)).as_default())
    }

    /// The `config` of a Flask app.
    pub(super) fn config_of(&mut self, app: RouterId) -> Value {
        let heap = &mut self.heap;
        let empty = || heap.object(Object { sources: Some(Vec::new()), ..Object::default() });
        self.configs.entry(app).or_insert_with(empty).clone()
    }

    /// `config.from_object(…)` and the other methods of a Flask app's `config`.
    pub(super) fn config_method(
        &mut self,
        config: usize,
        name: &str,
        args: &[Argument],
        site: NodeRef,
    ) -> Value {
        let first = positional(args).next().map(|it| self.force(&it.value)).unwrap_or_default();
        let source = match (name, first.plain()) {
            ("get", Some(key)) => {
                let known = self.config_value(config, &key, site);
                return known
                    .or_else(|| Some(self.default_text(&args.get(1)?.held)))
                    .unwrap_or_default();
            }
            ("setdefault", Some(key)) if let Some(default) = args.get(1) => {
                let fields = vec![(key.into(), default.held.clone())];
                let source = self.heap.object(Object { fields, ..Object::default() });
                self.heap.objects[config].sources.get_or_insert_default().insert(0, source);
                return Value::Unknown;
            }
            ("from_object" | "from_pyfile", Some(path)) => {
                let dotted = path.trim_end_matches(".py").replace([':', '/'], ".");
                let relative = if name == "from_pyfile" { format!(".{dotted}") } else { dotted };
                match self.program.module_named(site.file.decl(DeclId::MODULE), &relative) {
                    Meaning::Module(module) => Value::Module(module),
                    _ => django::named(self, &relative, site.file).unwrap_or_default(),
                }
            }
            ("from_object", None) => first,
            ("from_mapping" | "update", _) => self.builtin_function("dict", args, site),
            _ => return Value::Unknown,
        };
        self.heap.objects[config].sources.get_or_insert_default().push(source);
        Value::Unknown
    }

    /// The last source that has the key wins. One that is chosen at run time may be any of the
    /// app's classes, so it counts if they agree.
    pub(super) fn config_value(
        &mut self,
        config: usize,
        key: &str,
        site: NodeRef,
    ) -> Option<Value> {
        if let Some(held) = self.heap.objects[config].get(key) {
            return Some(held.value.clone());
        }
        let sources = self.heap.objects[config].sources.clone()?;
        for source in sources.iter().rev().filter(|it| **it != Value::Object(config)) {
            let value = match source {
                Value::Object(id) if self.heap.objects[*id].sources.is_some() => None,
                Value::Object(_) | Value::Class(_) | Value::Module(_) => {
                    self.own_member(source, &key.into(), site)
                }
                _ => self.agreed_attribute(key, site.file),
            };
            if let Some(value) = value {
                return Some(self.force(&value).as_default());
            }
        }
        None
    }

    pub(super) fn agreed_attribute(&mut self, name: &str, near: FileId) -> Option<Value> {
        let program = self.program;
        let files =
            program.file_ids().filter(|file| self.companions.distance(near, *file) == Some(0));
        let decls =
            files.flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
        let is_attribute = |it: &DeclRef| {
            program[*it].kind == DeclKind::Field
                && program[*it].name == name
                && !program.is_test(*it)
        };
        let attributes: Vec<_> = decls.filter(is_attribute).collect();
        let mut texts = attributes.into_iter().map(|it| {
            let value = self.value_of(&Meaning::Decl(it));
            self.force(&value).plain()
        });
        let first = texts.next()??;
        texts.all(|it| it.as_ref() == Some(&first)).then(|| Value::text(first))
    }
}
