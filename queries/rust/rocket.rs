use rocket::http::Status;

fn flash_error<R>(response: R, message: &str) -> R {
    rocket::complain(message);
    response
}

fn forward(status: Status) -> Result<(), Status> {
    Err(status)
}

fn or_refuse<T, E>(value: Option<T>, refusal: E) -> Result<T, E> {
    value.ok_or(refusal)
}
