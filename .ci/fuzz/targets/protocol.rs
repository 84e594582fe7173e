//! Any bytes as an outside program's replies.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| banditcheck::policy::check_replies(bytes));
