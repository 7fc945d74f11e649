use actix_web::{HttpRequest, HttpResponse};

fn limit(request: HttpRequest) -> Result<(), HttpResponse> {
    if request.is_over_rate_limit() {
        return Err(HttpResponse::TooManyRequests().finish());
    }
    Ok(())
}
