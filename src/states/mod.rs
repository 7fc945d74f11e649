//! Each entity's status transitions as plain data, which the renderers beside it print.

pub mod render;

use crate::model;
use crate::words::{nearest, printable, split};
use serde::Serialize;

#[derive(Serialize)]
pub struct States {
    pub machines: Vec<Machine>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub entity: String,
    pub field: String,
    pub states: Vec<String>,
    /// Those that make an entity come first, then the rest in the order of `states`.
    pub transitions: Vec<Transition>,
    /// The Requirements that set it to a state which their caller gives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen_by: Vec<String>,
}

#[derive(Serialize)]
pub struct Transition {
    /// Empty where the code does not restrict it.
    pub from: Vec<String>,
    pub to: String,
    pub initial: bool,
    /// The name of the Requirement, in inline Markdown.
    pub by: String,
    pub file: String,
    pub line: u32,
}

impl States {
    pub fn new(machines: &[model::Machine]) -> States {
        States { machines: machines.iter().map(Machine::new).collect() }
    }

    /// `order-item` and `order_item` name `OrderItem` too.
    pub fn of_entity(mut self, name: &str) -> anyhow::Result<States> {
        let wanted = split(name).concat();
        let is_wanted = |machine: &Machine| split(&machine.entity).concat() == wanted;
        if !self.machines.iter().any(is_wanted) {
            let hint = match nearest(name, self.machines.iter().map(|it| it.entity.as_str())) {
                Some(entity) => format!("the nearest is `{entity}`"),
                None => "no entity has any".to_owned(),
            };
            anyhow::bail!("no states were found for `{}`; {hint}", printable(name));
        }
        self.machines.retain(is_wanted);
        Ok(self)
    }
}

impl Machine {
    fn new(machine: &model::Machine) -> Machine {
        let shown = |names: &[String]| names.iter().map(|name| printable(name)).collect();
        let position = |state: &String| machine.states.iter().position(|known| known == state);
        let mut sorted: Vec<&model::Transition> = machine.transitions.iter().collect();
        sorted.sort_by_key(|it| {
            (!it.initial, it.from.is_empty(), it.from.first().and_then(position), position(&it.to))
        });
        let transition = |it: &model::Transition| Transition {
            from: shown(&it.from),
            to: printable(&it.to),
            initial: it.initial,
            by: it.by.clone(),
            file: it.file.clone(),
            line: it.line,
        };
        Machine {
            entity: printable(&machine.entity),
            field: printable(&machine.field),
            states: shown(&machine.states),
            transitions: sorted.into_iter().map(transition).collect(),
            chosen_by: machine.chosen_by.clone(),
        }
    }

    /// The states that no transition enters or leaves.
    fn untouched(&self) -> Vec<&str> {
        let is_touched = |state: &&String| {
            self.transitions.iter().any(|it| it.to == **state || it.from.contains(state))
        };
        self.states.iter().filter(|state| !is_touched(state)).map(String::as_str).collect()
    }
}
