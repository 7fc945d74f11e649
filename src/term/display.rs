//! Terms in a notation for those who work on specmine or on a model. Users see `phrase`'s words.

use super::{Op, Term};
use std::fmt::{Display, Formatter, Result};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.op {
            Op::Text(text) => write!(f, "{text:?}")?,
            Op::Number(bits) => write!(f, "{}", f64::from_bits(*bits))?,
            Op::Field(name) => return write!(f, "{}.{name}", self.parts[0]),
            Op::Named(name) => return write!(f, "{name}={}", self.parts[0]),
            Op::Symbol(name, _) | Op::Global(name, _) | Op::Sentinel(name) => write!(f, "{name}")?,
            Op::Call(callee) => write!(f, "call:{}", callee.name)?,
            Op::Record(class) => write!(f, "new:{}", class.name())?,
            Op::Request(part) => write!(f, "@{part:?}")?,
            op => {
                let in_full = format!("{op:?}");
                f.write_str(in_full.split([' ', '(']).next().unwrap_or_default())?;
                match (self.as_bool(), &self.label.name) {
                    (Some(value), _) => write!(f, ":{value}")?,
                    (None, Some(name)) => write!(f, ":{name}")?,
                    (None, None) => {}
                }
            }
        }
        if self.parts.is_empty() {
            return Ok(());
        }
        let parts: Vec<String> = self.parts.iter().map(Term::to_string).collect();
        write!(f, "({})", parts.join(", "))
    }
}
