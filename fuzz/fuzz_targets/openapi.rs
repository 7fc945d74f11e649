//! Fuzzes the reader of OpenAPI documents.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::openapi(bytes));
