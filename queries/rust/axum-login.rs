use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Redirect;
use axum_login::AuthSession;

fn login_or_refuse(request: Request) -> Result<(), StatusCode> {
    AuthSession::from_request_parts(request).user.ok_or(StatusCode::UNAUTHORIZED)?;
    Ok(())
}

fn login_or_redirect(request: Request, login_url: &str) -> Result<(), Redirect> {
    AuthSession::from_request_parts(request).user.ok_or(Redirect::temporary(login_url))?;
    Ok(())
}

fn permit_or_refuse(request: Request, permission: &str) -> Result<(), StatusCode> {
    let user = AuthSession::from_request_parts(request).user.ok_or(StatusCode::UNAUTHORIZED)?;
    if !user.has_permission(permission) {
        return Err(StatusCode::FORBIDDEN);
    }
    Ok(())
}
