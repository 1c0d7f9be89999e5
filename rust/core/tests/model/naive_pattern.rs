//! The model of patterns, for the property tests and the fuzzer.

use pubsub_core::key::from_text;
use pubsub_core::pattern::{self, Pairs};

/// Follows every way in which the stars can be filled.
pub fn matches(pattern: &str, text: &str) -> bool {
    let text = text.as_bytes();
    pattern.split('|').any(|alternative| {
        let mut reached = vec![0];
        for byte in alternative.bytes() {
            reached = match reached.first() {
                Some(&first) if byte == b'*' => (first..=text.len()).collect(),
                _ => reached
                    .iter()
                    .filter(|&&at| text.get(at) == Some(&byte))
                    .map(|at| at + 1)
                    .collect(),
            };
        }
        reached.contains(&text.len())
    })
}

pub fn assert_agrees(pattern: &str, text: &str) {
    let (pattern_words, text_words, expected) =
        (from_text(pattern), from_text(text), matches(pattern, text));
    assert_eq!(pattern::matches(&pattern_words, &text_words), expected);
    assert!(
        !expected || Pairs::in_text(&text_words).may_contain(Pairs::required_by(&pattern_words))
    );
}
