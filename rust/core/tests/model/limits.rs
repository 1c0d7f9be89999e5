use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use pubsub_core::json_keys::first_repeated;
use pubsub_core::nesting::{self, Nesting};
use pubsub_core::queue::Queue;
use pubsub_core::shelf::{Shelf, WHOLE};

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_drain_takes_only_what_was_there_at_its_mark(operations in prop::collection::vec(0..10u8, 0..100)) {
        let (mut queue, mut model) = (Queue::default(), VecDeque::new());
        let (mut mark, mut marked_at) = (queue.mark(), 0);
        for (time, operation) in operations.into_iter().enumerate() {
            match operation {
                0..4 => {
                    queue.push(time);
                    model.push_back(time);
                }
                4..7 => prop_assert_eq!(queue.pop_before(mark), model.pop_front_if(|queued| *queued < marked_at)),
                7..9 => (mark, marked_at) = (queue.mark(), time),
                _ => prop_assert_eq!(queue.take_all(), std::mem::take(&mut model)),
            }
        }
    }

    #[test]
    fn small_sweeps_find_all_dead_values_in_the_end(values in prop::collection::btree_map(0..200u32, any::<bool>(), 0..100), budget in prop_oneof![1..5usize, Just(WHOLE)]) {
        let mut shelf = Shelf::default();
        values.iter().for_each(|(&key, &is_dead)| assert!(shelf.put(&[key], is_dead).is_none()));
        for _ in 0..values.len().div_ceil(budget) {
            shelf.sweep(budget, |_, &is_dead| is_dead);
        }
        let left: BTreeMap<_, _> = shelf.iter().map(|(key, &is_dead)| (key[0], is_dead)).collect();
        prop_assert_eq!(left, values.into_iter().filter(|(_, is_dead)| !is_dead).collect());
    }
}

#[test]
fn an_overflow_refuses_all_nesting_and_is_told_once() {
    fn fork(nesting: &Nesting, runs: &mut u32, chains: &mut Vec<Vec<String>>) {
        let depth = nesting.depth();
        if nesting.admits(|| depth.to_string()) {
            nesting.enter();
            *runs += 1;
            (0..2).for_each(|_| fork(nesting, runs, chains));
            chains.extend(nesting.leave(|| depth.to_string()));
        }
    }
    let (nesting, mut runs, mut chains) = (Nesting::default(), 0, Vec::new());
    (0..2).for_each(|_| fork(&nesting, &mut runs, &mut chains));
    assert_eq!(runs, 2 * nesting::LIMIT);
    assert_eq!(
        chains,
        vec![(0..=nesting::LIMIT).map(|depth| depth.to_string()).collect::<Vec<_>>(); 2]
    );
}

#[test]
fn a_repeated_json_key_is_found_only_within_one_object() {
    assert_eq!(
        first_repeated(r#"{"a": {"a": 1}, "b": [{"a": "\":{", "c": "\\"}, {"a": "a"}]}"#),
        None
    );
    assert_eq!(first_repeated("{\"é\": {\"b\": 1},\r\n\"é\": 2}"), Some((2, "é")));
}
