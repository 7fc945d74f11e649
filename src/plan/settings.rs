//! What `.shipwrights.yml` says about plans. The file is another tool's, so other keys are ignored.

use anyhow::{Context, bail};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Depth {
    Shallow,
    Medium,
    Deep,
}

impl Depth {
    pub fn name(self) -> &'static str {
        match self {
            Depth::Shallow => "shallow",
            Depth::Medium => "medium",
            Depth::Deep => "deep",
        }
    }

    pub fn named(name: &str) -> Option<Depth> {
        [Depth::Shallow, Depth::Medium, Depth::Deep].into_iter().find(|depth| depth.name() == name)
    }
}

pub struct Settings {
    /// Without a leading `./` or a trailing `/`.
    pub output: String,
    pub depth: Depth,
    pub is_strict: bool,
    pub needs_approval: bool,
    pub hard_rules: Vec<String>,
    frozen: Vec<GlobMatcher>,
}

/// One file's keys. Read its `parent`, then lay it `over` that.
#[derive(Default)]
pub struct Layer(Value);

impl Layer {
    pub fn parse(text: &str) -> anyhow::Result<Layer> {
        match super::yaml::parse(text)? {
            Value::Null => Ok(Layer(Value::Object(Default::default()))),
            keys @ Value::Object(_) => Ok(Layer(keys)),
            _ => bail!("expected keys and values"),
        }
    }

    pub fn parent(&self) -> anyhow::Result<Option<String>> {
        self.get("/extends", "a path")
    }

    pub fn over(self, mut parent: Layer) -> Layer {
        merge(&mut parent.0, self.0);
        parent
    }

    fn get<T: for<'a> Deserialize<'a>>(
        &self,
        pointer: &str,
        expected: &str,
    ) -> anyhow::Result<Option<T>> {
        let value = self.0.pointer(pointer).unwrap_or(&Value::Null);
        let key = pointer[1..].replace('/', ".");
        Option::deserialize(value).ok().with_context(|| format!("`{key}` must be {expected}"))
    }
}

fn merge(parent: &mut Value, child: Value) {
    match (parent, child) {
        (Value::Object(parent), Value::Object(child)) => {
            for (key, value) in child {
                merge(parent.entry(key).or_insert(Value::Null), value);
            }
        }
        (parent, child) => *parent = child,
    }
}

impl Settings {
    pub fn new(keys: &Layer) -> anyhow::Result<Settings> {
        keys.get::<serde_json::Map<String, Value>>("/spec", "a map")?;
        let output: Option<String> = keys.get("/spec/output_dir", "a path")?;
        let output = output.as_deref().unwrap_or("docs/backlog/specs");
        let segments: Vec<&str> = output.split('/').filter(|it| !matches!(*it, "" | ".")).collect();
        if output.starts_with('/') || segments.contains(&"..") {
            bail!("`spec.output_dir` must be a relative path inside the project, not {output}");
        }
        let depth: Option<String> = keys.get("/spec/context_depth", "shallow, medium or deep")?;
        let enforcement: Option<String> = keys.get("/spec/enforcement", "strict or loose")?;
        Ok(Settings {
            output: if segments.is_empty() { ".".to_owned() } else { segments.join("/") },
            depth: Depth::named(depth.as_deref().unwrap_or("medium"))
                .context("`spec.context_depth` must be shallow, medium or deep")?,
            is_strict: match enforcement.as_deref() {
                None | Some("strict") => true,
                Some("loose") => false,
                Some(_) => bail!("`spec.enforcement` must be strict or loose"),
            },
            needs_approval: keys.get("/spec/approval_required", "true or false")?.unwrap_or(true),
            hard_rules: keys.get("/hard_rules", "a list of strings")?.unwrap_or_default(),
            frozen: frozen(keys)?,
        })
    }

    /// The glob that freezes `path`, or a folder above it.
    pub fn freezing(&self, path: &str) -> Option<&str> {
        let covers = |glob: &&GlobMatcher| {
            let is_folder = |rest: &str| rest.starts_with('/');
            glob.is_match(path) || path.strip_prefix(glob.glob().glob()).is_some_and(is_folder)
        };
        self.frozen.iter().find(covers).map(|glob| glob.glob().glob())
    }
}

fn frozen(keys: &Layer) -> anyhow::Result<Vec<GlobMatcher>> {
    #[derive(Deserialize)]
    struct Stage {
        freeze_paths: Option<Vec<String>>,
    }
    let expected = "a list of stages whose `freeze_paths` are lists of globs";
    let stages: Vec<Stage> = keys.get("/pipeline", expected)?.unwrap_or_default();
    let compile = |glob: String| {
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let built = GlobBuilder::new(glob).literal_separator(true).build();
        Ok(built.context("`freeze_paths`")?.compile_matcher())
    };
    stages.into_iter().filter_map(|stage| stage.freeze_paths).flatten().map(compile).collect()
}
