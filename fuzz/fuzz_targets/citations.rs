//! Fuzzes the citation enforcer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::citations(bytes));
