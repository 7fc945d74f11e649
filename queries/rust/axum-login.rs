use axum::http::StatusCode;
use axum::response::Redirect;
use axum_login::AuthSession;

fn login_or_refuse(session: AuthSession) -> Result<(), StatusCode> {
    session.user.ok_or(StatusCode::UNAUTHORIZED)?;
    Ok(())
}

fn login_or_redirect(session: AuthSession, login_url: &str) -> Result<(), Redirect> {
    session.user.ok_or(Redirect::temporary(login_url))?;
    Ok(())
}
