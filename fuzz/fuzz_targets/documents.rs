//! Fuzzes mappers, settings, schemas and API descriptions.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::documents(bytes));
