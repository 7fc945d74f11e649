use http::{Request, StatusCode};

fn limit(request: Request) -> Result<(), StatusCode> {
    if request.is_over_rate_limit() {
        return Err(StatusCode::TOO_MANY_REQUESTS);
    }
    Ok(())
}
