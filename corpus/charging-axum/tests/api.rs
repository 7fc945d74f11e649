use axum::body::Body;
use axum::http::{Request, StatusCode};
use charging::{app, state::AppState};
use tower::ServiceExt;

#[tokio::test]
async fn drivers_cannot_retire_a_station() {
    let request = Request::delete("/api/stations/MALL-1")
        .header("authorization", "Bearer token-driver-1")
        .body(Body::empty())
        .unwrap();
    let response = app(AppState::seeded()).oneshot(request).await.unwrap();
    assert_eq!(response.status(), StatusCode::FORBIDDEN);
}

#[tokio::test]
async fn the_deposit_returns_when_the_charger_is_offline() {
    let state = AppState::seeded();
    let request = Request::post("/api/sessions")
        .header("authorization", "Bearer token-driver-1")
        .header("content-type", "application/json")
        .body(Body::from(r#"{"station_code": "PIER-1"}"#))
        .unwrap();
    let response = app(state.clone()).oneshot(request).await.unwrap();
    assert_eq!(response.status(), StatusCode::BAD_GATEWAY);
    assert_eq!(state.db().wallets["driver-1"].balance_cents, 10_000);
}
