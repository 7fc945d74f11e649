use serde::Serialize;

use crate::error::{AppError, Result};

const FAST_FROM_KW: u32 = 50;
const STANDARD_CENTS_PER_KWH: u32 = 39;
const FAST_CENTS_PER_KWH: u32 = 59;
const UNLOCK_FEE_CENTS: u32 = 100;
const MAX_BALANCE_CENTS: i64 = 50_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Driver,
    Operator,
}

#[derive(Clone)]
pub struct User {
    pub id: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum StationStatus {
    Available,
    Charging,
    Maintenance,
    Retired,
}

#[derive(Clone, Serialize)]
pub struct Station {
    pub code: String,
    pub power_kw: u32,
    pub status: StationStatus,
}

impl Station {
    pub fn new(code: &str, power_kw: u32) -> Result<Self> {
        if !code.is_ascii() {
            return Err(AppError::Rule("a station's code must be ASCII"));
        }
        Ok(Self { code: code.to_owned(), power_kw, status: StationStatus::Available })
    }

    pub fn retire(&mut self) -> Result<()> {
        match self.status {
            StationStatus::Available | StationStatus::Maintenance => {
                self.status = StationStatus::Retired;
                Ok(())
            }
            _ => Err(AppError::Conflict("station cannot be retired now")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum SessionStatus {
    Running,
    Finished,
}

#[derive(Clone, Serialize)]
pub struct Session {
    pub id: usize,
    pub driver_id: String,
    pub station_code: String,
    pub status: SessionStatus,
    pub cost_cents: u32,
}

#[derive(Clone, Default, Serialize)]
pub struct Wallet {
    pub balance_cents: i64,
}

impl Wallet {
    pub fn top_up(&mut self, amount_cents: i64) -> Result<()> {
        if self.balance_cents + amount_cents > MAX_BALANCE_CENTS {
            return Err(AppError::Rule("the wallet would hold too much"));
        }
        self.balance_cents += amount_cents;
        Ok(())
    }

    pub fn hold(&mut self, amount_cents: i64) -> Result<()> {
        if self.balance_cents < amount_cents {
            return Err(AppError::InsufficientFunds);
        }
        self.balance_cents -= amount_cents;
        Ok(())
    }

    pub fn release(&mut self, amount_cents: i64) {
        self.balance_cents += amount_cents;
    }
}

pub fn price_per_kwh(power_kw: u32) -> u32 {
    if power_kw >= FAST_FROM_KW { FAST_CENTS_PER_KWH } else { STANDARD_CENTS_PER_KWH }
}

pub fn session_cost(energy_kwh: u32, power_kw: u32) -> u32 {
    UNLOCK_FEE_CENTS + energy_kwh * price_per_kwh(power_kw)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_stations_cost_more() {
        assert_eq!(session_cost(10, 150), 690);
    }

    #[test]
    fn an_empty_wallet_cannot_cover_a_hold() {
        let mut wallet = Wallet::default();
        assert!(matches!(wallet.hold(1), Err(AppError::InsufficientFunds)));
    }
}
