use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use validator::Validate;

use crate::auth::CurrentUser;
use crate::domain::{Role, Session, SessionStatus, StationStatus, User, session_cost};
use crate::error::{AppError, Result};
use crate::state::{AppState, Database, Event};

const DEPOSIT_CENTS: i64 = 2_000;

pub fn router() -> Router<AppState> {
    Router::new()
        .route("/", post(start_session))
        .route("/{id}", get(show_session))
        .route("/{id}/stop", post(stop_session))
}

#[derive(Deserialize)]
struct NewSession {
    station_code: String,
}

#[derive(Deserialize, Validate)]
struct MeterReading {
    #[validate(range(max = 200))]
    energy_kwh: u32,
}

fn find_session(db: &Database, id: usize, user: &User) -> Result<Session> {
    let Some(session) = db.sessions.get(id) else {
        return Err(AppError::NotFound("session"));
    };
    if session.driver_id != user.id && user.role != Role::Operator {
        return Err(AppError::Forbidden);
    }
    Ok(session.clone())
}

async fn start_session(
    CurrentUser(driver): CurrentUser,
    State(state): State<AppState>,
    Json(body): Json<NewSession>,
) -> Result<(StatusCode, Json<Session>)> {
    let db = &mut *state.db();
    let station = db.stations.get_mut(&body.station_code).ok_or(AppError::NotFound("station"))?;
    if station.status != StationStatus::Available {
        return Err(AppError::Conflict("station is not available"));
    }
    let wallet = db.wallets.entry(driver.id.clone()).or_default();
    wallet.hold(DEPOSIT_CENTS)?;
    if state.chargers.unlock(&station.code).is_err() {
        wallet.release(DEPOSIT_CENTS);
        return Err(AppError::ChargerOffline);
    }
    station.status = StationStatus::Charging;

    let session = Session {
        id: db.sessions.len(),
        driver_id: driver.id,
        station_code: body.station_code,
        status: SessionStatus::Running,
        cost_cents: 0,
    };
    db.sessions.push(session.clone());
    state.events.publish(Event::SessionStarted(session.id));
    Ok((StatusCode::CREATED, Json(session)))
}

async fn show_session(
    CurrentUser(user): CurrentUser,
    State(state): State<AppState>,
    Path(id): Path<usize>,
) -> Result<Json<Session>> {
    find_session(&state.db(), id, &user).map(Json)
}

async fn stop_session(
    CurrentUser(user): CurrentUser,
    State(state): State<AppState>,
    Path(id): Path<usize>,
    Json(reading): Json<MeterReading>,
) -> Result<Json<Session>> {
    reading.validate()?;
    let mut db = state.db();
    let mut session = find_session(&db, id, &user)?;
    if session.status != SessionStatus::Running {
        return Err(AppError::Conflict("session has already ended"));
    }
    if let Some(station) = db.stations.get_mut(&session.station_code) {
        station.status = StationStatus::Available;
        session.cost_cents = session_cost(reading.energy_kwh, station.power_kw);
    }
    session.status = SessionStatus::Finished;
    let wallet = db.wallets.entry(session.driver_id.clone()).or_default();
    wallet.release(DEPOSIT_CENTS - i64::from(session.cost_cents));
    db.sessions[id] = session.clone();
    state.events.publish(Event::SessionFinished(id));
    Ok(Json(session))
}
