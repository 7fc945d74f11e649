//! Fuzzes the frontmatter reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| specmine::fuzz::frontmatter(bytes));
