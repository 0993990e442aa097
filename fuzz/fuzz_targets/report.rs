#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| advc::invariants::report(bytes));
