//! The tests that need outside programs, which `.ci/run` installs: `cargo test --test external`.

mod services;
