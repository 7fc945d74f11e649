//! Tests of the TypeScript front end.
