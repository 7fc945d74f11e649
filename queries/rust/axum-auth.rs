use axum::extract::Request;
use axum::http::StatusCode;

fn credentials(request: Request) -> Result<String, StatusCode> {
    request.headers().get("authorization").ok_or(StatusCode::BAD_REQUEST)
}
