//! Which rows a run has used, for the authors of models.

use super::{Model, RowId};
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Usage {
    rows: Vec<Row>,
}

struct Row {
    model: usize,
    table: &'static str,
    /// Its place in that table, from 1.
    place: usize,
    is_used: AtomicBool,
}

impl Usage {
    /// Gives each row its id.
    pub fn number(models: &mut [Model]) -> Usage {
        let mut rows: Vec<Row> = Vec::new();
        for (model, own) in models.iter_mut().enumerate() {
            own.rows.r#type.iter_mut().for_each(|row| row.id.model = model);
            for (table, id) in own.rows.ids() {
                *id = RowId { model, serial: rows.len() };
                let before = rows.last().filter(|row| (row.model, row.table) == (model, table));
                let place = before.map_or(1, |row| row.place + 1);
                rows.push(Row { model, table, place, is_used: AtomicBool::new(false) });
            }
        }
        Usage { rows }
    }

    pub fn note(&self, row: RowId) {
        let is_used = &self.rows[row.serial].is_used;
        // Threads share the flag, and only a write would make them fight over it.
        if !is_used.load(Ordering::Relaxed) {
            is_used.store(true, Ordering::Relaxed);
        }
    }

    pub fn rows<'a>(&'a self, models: &'a [Model]) -> impl Iterator<Item = (String, bool)> + 'a {
        self.rows.iter().map(|row| {
            let model = &models[row.model];
            let language = format!("{:?}", model.language).to_lowercase();
            let name = format!("{language}/{} {} {}", model.name, row.table, row.place);
            (name, row.is_used.load(Ordering::Relaxed))
        })
    }
}
