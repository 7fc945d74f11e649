//! Fuzzes SQL.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::sql(bytes));
