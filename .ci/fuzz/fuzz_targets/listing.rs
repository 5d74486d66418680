//! Any bytes as a listing.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| zx2rs_fuzz::check_file("a.bas", bytes));
