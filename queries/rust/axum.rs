use axum::extract::Request;
use axum::http::StatusCode;

/// `TypedHeader<Authorization<…>>` rejects with 400, as for any missing header, and not with 401.
fn authorization(request: Request) -> Result<String, StatusCode> {
    request.headers().get("authorization").ok_or(StatusCode::BAD_REQUEST)
}
