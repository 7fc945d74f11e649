//! The whole path of one request.

pub mod status;
