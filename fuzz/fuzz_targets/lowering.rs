//! Fuzzes lowering, in every language.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::lowering(bytes));
