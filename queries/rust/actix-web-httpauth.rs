use actix_web::{Error, HttpRequest};
use actix_web_httpauth::extractors::AuthenticationError;

fn credentials(request: HttpRequest) -> Result<String, Error> {
    request.headers().get("authorization").ok_or(AuthenticationError::new())
}

/// A validator fails with its error and the request.
fn authenticate(
    request: HttpRequest,
    validator: impl Fn(HttpRequest, String) -> Result<HttpRequest, (Error, HttpRequest)>,
) -> Result<(), Error> {
    let given = credentials(request)?;
    validator(request, given).map_err(|failure| failure.0)?;
    Ok(())
}
