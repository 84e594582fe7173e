//! Any bytes as a CSV file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| banditcheck_fuzz::check_file(".csv", bytes));
