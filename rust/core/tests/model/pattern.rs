use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, ..crate::seeded() })]

    #[test]
    fn matches_as_the_naive_matcher_does(pattern in "[ab*|]{0,8}", text in "[ab]{0,6}\\*?") {
        crate::naive_pattern::assert_agrees(&pattern, &text);
    }
}
