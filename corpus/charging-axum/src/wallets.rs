use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use validator::Validate;

use crate::auth::CurrentUser;
use crate::domain::Wallet;
use crate::error::Result;
use crate::state::AppState;

pub fn router() -> Router<AppState> {
    Router::new().route("/wallet", get(show_wallet)).route("/wallet/top-ups", post(top_up_wallet))
}

#[derive(Deserialize, Validate)]
struct TopUp {
    #[validate(range(min = 500, max = 50_000))]
    amount_cents: i64,
}

async fn show_wallet(
    CurrentUser(user): CurrentUser,
    State(state): State<AppState>,
) -> Json<Wallet> {
    Json(state.db().wallets.entry(user.id).or_default().clone())
}

async fn top_up_wallet(
    CurrentUser(user): CurrentUser,
    State(state): State<AppState>,
    Json(top_up): Json<TopUp>,
) -> Result<Json<Wallet>> {
    top_up.validate()?;
    let mut db = state.db();
    let wallet = db.wallets.entry(user.id).or_default();
    wallet.top_up(top_up.amount_cents)?;
    Ok(Json(wallet.clone()))
}
