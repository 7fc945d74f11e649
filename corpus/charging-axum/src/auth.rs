use axum::extract::FromRequestParts;
use axum::http::{header::AUTHORIZATION, request::Parts};

use crate::domain::{Role, User};
use crate::error::{AppError, Result};
use crate::state::AppState;

pub struct CurrentUser(pub User);

impl FromRequestParts<AppState> for CurrentUser {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Result<Self> {
        let token = parts
            .headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
            .ok_or(AppError::Unauthorized)?;
        match state.db().tokens.get(token) {
            Some(user) => Ok(Self(user.clone())),
            None => Err(AppError::Unauthorized),
        }
    }
}

pub struct Operator;

impl FromRequestParts<AppState> for Operator {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Result<Self> {
        let CurrentUser(user) = CurrentUser::from_request_parts(parts, state).await?;
        if user.role != Role::Operator {
            return Err(AppError::Forbidden);
        }
        Ok(Self)
    }
}
