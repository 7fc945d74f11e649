use http::{Request, Response, StatusCode};

fn require_authorization(request: Request, secret: &str) -> Result<(), StatusCode> {
    let given = request.headers().get("authorization").ok_or(StatusCode::UNAUTHORIZED)?;
    if !given.contains(secret) {
        return Err(StatusCode::UNAUTHORIZED);
    }
    Ok(())
}

fn require_accept(request: Request, media_type: &str) -> Result<(), StatusCode> {
    if let Some(accept) = request.headers().get("accept") {
        if !accept.allows(media_type) {
            return Err(StatusCode::NOT_ACCEPTABLE);
        }
    }
    Ok(())
}

fn check(request: Request, validate: impl Fn(Request) -> Result<(), Response>) -> Result<(), Response> {
    validate(request)?;
    Ok(())
}
