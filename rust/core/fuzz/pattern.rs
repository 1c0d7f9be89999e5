//! Any pattern and text, against the naive matcher.

#![no_main]

#[path = "../tests/model/naive_pattern.rs"]
mod naive_pattern;

libfuzzer_sys::fuzz_target!(|input: (&str, &str)| naive_pattern::assert_agrees(input.0, input.1));
