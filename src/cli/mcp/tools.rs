//! The tools: what each takes, and the command that answers it.

use super::answer;
use super::served::Served;
use anyhow::{Context, bail};
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// With the flags that it always gets.
    command: &'static str,
    parameters: &'static [Parameter],
}

struct Parameter {
    name: &'static str,
    description: &'static str,
    role: Role,
    is_required: bool,
}

enum Role {
    /// Text for the flag of this name.
    Flag(&'static str),
    /// A number for the flag of the parameter's name; 1 if it is left out.
    Count,
    Positional,
    /// Applied to the command's output.
    Filter,
    Page,
}

const fn optional(name: &'static str, role: Role, description: &'static str) -> Parameter {
    Parameter { name, description, role, is_required: false }
}

const fn required(name: &'static str, role: Role, description: &'static str) -> Parameter {
    Parameter { name, description, role, is_required: true }
}

const PAGE: Parameter = optional("page", Role::Page, "Which page of a long answer, from 1");
const DEPTH: Parameter = optional("depth", Role::Count, "The most calls in a row; 1 by default");
const SYMBOL: &str = "A name, `Type.name`, a file's path or a symbol id";

pub static TOOLS: [Tool; 16] = [
    Tool {
        name: "scope",
        description: "The features of the codebase: what each does, and where it lives.",
        command: "scope",
        parameters: &[
            optional(
                "focus",
                Role::Flag("focus-area"),
                "Only those that match these words or this path",
            ),
            PAGE,
        ],
    },
    Tool {
        name: "routes",
        description: "HTTP routes at their full paths, and other entry points, each with its \
            handler, its [gate] if one was found, and its place.",
        command: "routes",
        parameters: &[
            optional("contains", Role::Filter, "Only the rows that hold this text"),
            PAGE,
        ],
    },
    Tool {
        name: "access",
        description: "Who may call what: each operation's level, the roles or permissions that it \
            needs, and the checks that demand them.",
        command: "access",
        parameters: &[
            optional("role", Role::Flag("role"), "Only those that need this role or permission"),
            optional("level", Role::Flag("level"), "public, signed-in, privileged or unknown"),
            PAGE,
        ],
    },
    Tool {
        name: "callers",
        description: "The functions that call a symbol, each with the line of the call.",
        command: "graph",
        parameters: &[required("symbol", Role::Flag("to"), SYMBOL), DEPTH, PAGE],
    },
    Tool {
        name: "callees",
        description: "The project's functions that a symbol calls, each with the line of the call.",
        command: "graph",
        parameters: &[required("symbol", Role::Flag("from"), SYMBOL), DEPTH, PAGE],
    },
    Tool {
        name: RULES,
        description: "A capability's Requirements and Invariants, as the code enforces them now. \
            With no capability, lists the capabilities.",
        command: "mine",
        parameters: &[
            optional("capability", Role::Flag("capability"), "Its name, in kebab case"),
            PAGE,
        ],
    },
    Tool {
        name: "explain",
        description: "One Requirement or Invariant with the source lines behind each sentence, or \
            the rules that come from one line. For a file that was skipped, why.",
        command: "explain",
        parameters: &[
            required(
                "what",
                Role::Positional,
                "A block's id, `METHOD /path`, `FILE:LINE`, `FILE`, an entity or a role",
            ),
            PAGE,
        ],
    },
    Tool {
        name: "search",
        description: "The rules that plain words are about, best first. Start with `who` for the \
            checks of the caller.",
        command: "explain --as=words",
        parameters: &[required("words", Role::Positional, "Such as `who can delete a page`"), PAGE],
    },
    Tool {
        name: "contract",
        description: "One operation: who may call it, what it takes, returns and writes, and each \
            way in which it answers.",
        command: "explain --as=block --brief",
        parameters: &[
            required("operation", Role::Positional, "`METHOD /path`, or a block's id"),
            PAGE,
        ],
    },
    Tool {
        name: "affects",
        description: "What changing a function may affect: the rules that come from it, and every \
            operation that runs it.",
        command: "explain --as=function",
        parameters: &[required("symbol", Role::Positional, "A name, or `Type.name`"), PAGE],
    },
    Tool {
        name: "untested",
        description: "The rules that no test was matched to. Tests are read, not run.",
        command: "explain --untested",
        parameters: &[
            optional("what", Role::Positional, "Only those of this capability, operation or file"),
            PAGE,
        ],
    },
    Tool {
        name: "data",
        description: "Each stored entity: its fields, constraints and cascades, and the \
             operations that write it.",
        command: "data",
        parameters: &[optional("entity", Role::Flag("entity"), "Only this entity or table"), PAGE],
    },
    Tool {
        name: "states",
        description: "Each entity's status transitions: from, to, and by which operation.",
        command: "states",
        parameters: &[optional("entity", Role::Flag("entity"), "Only this entity's"), PAGE],
    },
    Tool {
        name: "coverage",
        description: "What could not be read in the code that entry points reach, and so may be \
            missing from every other answer.",
        command: "coverage",
        parameters: &[PAGE],
    },
    Tool {
        name: "check",
        description: "Where the code's behaviour has left the specs in openspec/specs.",
        command: "check",
        parameters: &[PAGE],
    },
    Tool {
        name: "diff",
        description: "How behaviour differs between two git revisions. Needs no specs.",
        command: "diff",
        parameters: &[
            required(
                "base",
                Role::Positional,
                "The older revision; `HEAD` shows what is uncommitted",
            ),
            optional("head", Role::Positional, "The newer revision; the working tree by default"),
            PAGE,
        ],
    },
];

/// Its command writes specs unless it is asked for JSON.
const RULES: &str = "rules";

impl Tool {
    pub fn described(&self) -> rmcp::model::Tool {
        let properties = self.parameters.iter().map(|it| (it.name.to_owned(), it.schema()));
        let required = self.parameters.iter().filter(|it| it.is_required).map(|it| it.name);
        let schema = rmcp::model::object(json!({
            "type": "object",
            "properties": JsonObject::from_iter(properties),
            "required": Vec::from_iter(required),
            "additionalProperties": false,
        }));
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        rmcp::model::Tool::new(self.name, self.description, schema).annotate(annotations)
    }

    pub fn call(&self, mut given: JsonObject, served: &Served) -> anyhow::Result<String> {
        let (mut command, mut positionals) =
            (Vec::from_iter(self.command.split(' ').map(str::to_owned)), Vec::new());
        let (mut filter, mut page) = (None, 1);
        // A value is joined to its flag or comes after `--`, so that none can pass for a flag.
        for parameter @ Parameter { name, role, .. } in self.parameters {
            let value = given.remove(*name).filter(|value| !value.is_null() && *value != "");
            match role {
                Role::Flag(flag) => {
                    command.extend(parameter.text(value)?.map(|it| format!("--{flag}={it}")))
                }
                Role::Count => command.push(format!("--{name}={}", parameter.number(value)?)),
                Role::Positional => positionals.extend(parameter.text(value)?),
                Role::Filter => filter = parameter.text(value)?,
                Role::Page => page = parameter.number(value)?,
            }
        }
        if let Some(unknown) = given.keys().next() {
            let known: Vec<&str> = self.parameters.iter().map(|it| it.name).collect();
            bail!("`{}` takes no `{unknown}`, only: {}", self.name, known.join(", "));
        }
        let mut printed = match self.name {
            RULES => answer::rules(command, served)?,
            _ => served.run(&[command, vec!["--".to_owned()], positionals].concat())?,
        };
        if let Some(text) = filter {
            printed.stdout = answer::rows_with(&printed.stdout, &text);
        }
        answer::page(&printed, page)
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        match self.role {
            Role::Count | Role::Page => {
                json!({ "type": "integer", "minimum": 1, "description": self.description })
            }
            _ => json!({ "type": "string", "description": self.description }),
        }
    }

    fn text(&self, value: Option<Value>) -> anyhow::Result<Option<String>> {
        match value {
            Some(Value::String(text)) => Ok(Some(text)),
            None if !self.is_required => Ok(None),
            _ => bail!("`{}` must be a string: {}", self.name, self.description),
        }
    }

    fn number(&self, value: Option<Value>) -> anyhow::Result<usize> {
        let number = value.map_or(Some(1), |value| usize::try_from(value.as_u64()?).ok());
        let wrong = || format!("`{}` must be a whole number from 1", self.name);
        number.filter(|number| *number > 0).with_context(wrong)
    }
}
