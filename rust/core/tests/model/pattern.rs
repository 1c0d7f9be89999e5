use proptest::prelude::*;
use pubsub_core::key::from_text;
use pubsub_core::pattern::{Pairs, matches};

/// Tries every way in which a star can be filled.
pub fn naive(pattern: &str, text: &str) -> bool {
    fn fits(pattern: &[u8], text: &[u8]) -> bool {
        match pattern.split_first() {
            None => text.is_empty(),
            Some((b'*', rest)) => (0..=text.len()).any(|skipped| fits(rest, &text[skipped..])),
            Some((first, rest)) => text.first() == Some(first) && fits(rest, &text[1..]),
        }
    }
    pattern.split('|').any(|alternative| fits(alternative.as_bytes(), text.as_bytes()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..crate::seeded() })]

    #[test]
    fn matches_as_the_naive_matcher_does(pattern in "[ab*|]{0,8}", text in "[ab]{0,6}\\*?") {
        let (pattern_words, text_words) = (from_text(&pattern), from_text(&text));
        prop_assert_eq!(matches(&pattern_words, &text_words), naive(&pattern, &text));
        let passes_filter = Pairs::in_text(&text_words).may_contain(Pairs::required_by(&pattern_words));
        prop_assert!(passes_filter || !naive(&pattern, &text));
    }
}
