use actix_identity::Identity;
use actix_web::error::{Error, ErrorUnauthorized};

fn identified(caller: Identity) -> Result<Identity, Error> {
    caller.identity().ok_or(ErrorUnauthorized(()))
}
