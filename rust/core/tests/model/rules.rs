use proptest::prelude::*;
use proptest::sample::Index;
use pubsub_core::rules::RuleBook;

/// Types are the nodes of a binary tree, numbered from 1.
fn lineage(own: u8) -> Vec<u8> {
    if own == 0 { Vec::new() } else { [lineage(own / 2), vec![own]].concat() }
}

#[derive(Clone, Copy, Debug)]
struct Spec {
    sender_type: u8,
    title: u32,
    is_override: bool,
    applies: bool,
}

fn naive(rules: &[(u64, Spec)], own: u8, title: u32) -> Vec<u64> {
    let mut chain = Vec::new();
    for level in lineage(own) {
        let here = rules
            .iter()
            .filter(|(_, rule)| rule.sender_type == level && rule.title == title && rule.applies);
        if here.clone().any(|(_, rule)| rule.is_override) {
            chain.clear();
        }
        chain.extend(here.map(|(id, _)| id));
    }
    chain
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn chains_are_those_of_a_walk_down_the_tree(
        steps in prop::collection::vec((1..8u8, 0..2u32, any::<[bool; 2]>(), prop::option::weighted(0.25, any::<Index>())), 0..40)
    ) {
        let (mut book, mut rules) = (RuleBook::default(), Vec::new());
        for (sender_type, title, [is_override, applies], removed) in steps {
            rules.push((book.add(sender_type, &[title], is_override, applies), Spec { sender_type, title, is_override, applies }));
            if let Some(index) = removed {
                prop_assert!(book.remove(rules.remove(index.index(rules.len())).0).is_some_and(|rule| !rule.is_live()));
            }
            for own in 1..16 {
                let chain = book.chain(&[title], &own, || lineage(own));
                let ids: Vec<_> = chain.iter().flat_map(|chain| chain.select(|rule| rule.value)).map(|rule| rule.id).collect();
                prop_assert_eq!(ids, naive(&rules, own, title));
            }
        }
    }
}
