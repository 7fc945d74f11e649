use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use validator::Validate;

use crate::auth::Operator;
use crate::domain::{Station, StationStatus};
use crate::error::{AppError, Result};
use crate::state::{AppState, Database};

pub fn router() -> Router<AppState> {
    Router::new()
        .route("/", get(list_stations).post(register_station))
        .route("/{code}", get(show_station).delete(retire_station))
        .route("/{code}/maintenance", post(start_maintenance).delete(end_maintenance))
}

#[derive(Deserialize, Validate)]
struct NewStation {
    #[validate(length(min = 3, max = 12))]
    code: String,
    #[validate(range(min = 3, max = 350))]
    power_kw: u32,
}

fn find_station<'a>(db: &'a mut Database, code: &str) -> Result<&'a mut Station> {
    db.stations.get_mut(code).ok_or(AppError::NotFound("station"))
}

async fn list_stations(State(state): State<AppState>) -> Json<Vec<Station>> {
    Json(state.db().stations.values().cloned().collect())
}

async fn show_station(
    State(state): State<AppState>,
    Path(code): Path<String>,
) -> Result<Json<Station>> {
    Ok(Json(find_station(&mut state.db(), &code)?.clone()))
}

async fn register_station(
    _: Operator,
    State(state): State<AppState>,
    Json(body): Json<NewStation>,
) -> Result<(StatusCode, Json<Station>)> {
    body.validate()?;
    let station = Station::new(&body.code, body.power_kw)?;
    let mut db = state.db();
    if db.stations.contains_key(&station.code) {
        return Err(AppError::Conflict("code is taken"));
    }
    db.stations.insert(body.code, station.clone());
    Ok((StatusCode::CREATED, Json(station)))
}

async fn start_maintenance(
    _: Operator,
    State(state): State<AppState>,
    Path(code): Path<String>,
) -> Result<Json<Station>> {
    let mut db = state.db();
    let station = find_station(&mut db, &code)?;
    if station.status != StationStatus::Available {
        return Err(AppError::Conflict("station is not idle"));
    }
    station.status = StationStatus::Maintenance;
    Ok(Json(station.clone()))
}

async fn end_maintenance(
    _: Operator,
    State(state): State<AppState>,
    Path(code): Path<String>,
) -> Result<Json<Station>> {
    let mut db = state.db();
    let station = find_station(&mut db, &code)?;
    if !matches!(station.status, StationStatus::Maintenance) {
        return Err(AppError::Conflict("station is not under maintenance"));
    }
    station.status = StationStatus::Available;
    Ok(Json(station.clone()))
}

async fn retire_station(
    _: Operator,
    State(state): State<AppState>,
    Path(code): Path<String>,
) -> Result<StatusCode> {
    find_station(&mut state.db(), &code)?.retire()?;
    Ok(StatusCode::NO_CONTENT)
}
