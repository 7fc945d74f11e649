use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::domain::{Role, Session, Station, StationStatus, User, Wallet};

#[derive(Default)]
pub struct Database {
    pub tokens: HashMap<String, User>,
    pub stations: BTreeMap<String, Station>,
    pub sessions: Vec<Session>,
    pub wallets: HashMap<String, Wallet>,
}

#[derive(Debug)]
pub enum Event {
    SessionStarted(usize),
    SessionFinished(usize),
}

#[derive(Clone, Default)]
pub struct EventBus;

impl EventBus {
    pub fn publish(&self, event: Event) {
        println!("event: {event:?}");
    }
}

/// Simulates the link to the chargers, of which one never answers.
#[derive(Clone, Default)]
pub struct ChargerClient;

impl ChargerClient {
    pub fn unlock(&self, code: &str) -> io::Result<()> {
        if code == "PIER-1" { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
    }
}

#[derive(Clone)]
pub struct AppState {
    db: Arc<Mutex<Database>>,
    pub chargers: ChargerClient,
    pub events: EventBus,
}

impl AppState {
    pub fn db(&self) -> MutexGuard<'_, Database> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn seeded() -> Self {
        let mut db = Database::default();
        for (id, role, balance_cents) in [
            ("driver-1", Role::Driver, 10_000),
            ("driver-2", Role::Driver, 500),
            ("operator-1", Role::Operator, 0),
        ] {
            db.tokens.insert(format!("token-{id}"), User { id: id.to_owned(), role });
            db.wallets.insert(id.to_owned(), Wallet { balance_cents });
        }
        for (code, power_kw) in [("MALL-1", 22), ("MALL-2", 150), ("PIER-1", 22)] {
            let station =
                Station { code: code.to_owned(), power_kw, status: StationStatus::Available };
            db.stations.insert(code.to_owned(), station);
        }
        Self { db: Arc::new(Mutex::new(db)), chargers: ChargerClient, events: EventBus }
    }
}
