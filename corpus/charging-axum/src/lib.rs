//! A charging network for electric cars.

mod auth;
pub mod domain;
pub mod error;
mod sessions;
pub mod state;
mod stations;
mod wallets;

use axum::{Router, routing::get};

use state::AppState;

pub fn app(state: AppState) -> Router {
    let api = Router::new()
        .nest("/stations", stations::router())
        .nest("/sessions", sessions::router())
        .merge(wallets::router());
    Router::new().route("/health", get(|| async { "ok" })).nest("/api", api).with_state(state)
}
