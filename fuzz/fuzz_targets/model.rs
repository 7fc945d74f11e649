//! Fuzzes a user's library model.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::model(bytes));
