use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use proptest::prelude::*;
use pubsub_core::stack::{Change, Ending, Host, Restored, Stack, Step};

/// What a script may do. A number picks one of all states made so far.
#[derive(Clone, Copy, Debug)]
enum Deed {
    Push,
    Pop,
    ReplaceTop,
    Finish(usize),
    Replace(usize),
    Clear,
    Restore,
    Free(usize),
    Tick,
    Close,
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        40 => Just(Deed::Push), 15 => Just(Deed::Pop), 8 => Just(Deed::ReplaceTop),
        20 => (0..6usize).prop_map(Deed::Finish), 15 => (0..6usize).prop_map(Deed::Replace),
        2 => Just(Deed::Clear), 3 => Just(Deed::Restore), 10 => (0..6usize).prop_map(Deed::Free),
        10 => Just(Deed::Tick), 1 => Just(Deed::Close),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Life {
    Made,
    Attached,
    Active,
    Covered,
    Popped,
    Freed,
}

/// Checks each step against the state's life so far, and does a planned deed inside it.
#[derive(Default)]
struct World {
    stack: Stack<usize, ()>,
    lives: RefCell<Vec<Life>>,
    inside_steps: RefCell<VecDeque<Option<Deed>>>,
    announced: Cell<Option<usize>>,
    is_closed: Cell<bool>,
}

impl World {
    fn make(&self) -> usize {
        self.lives.borrow_mut().push(Life::Made);
        self.lives.borrow().len() - 1
    }

    /// Counted back from the newest, which are the likeliest to be on the stack.
    fn pick(&self, number: usize) -> usize {
        self.lives.borrow().len().saturating_sub(number + 1)
    }

    fn act(&self, deed: Deed) {
        let change = match deed {
            Deed::Push => Change::Push(self.make()),
            Deed::Pop => Change::Pop(()),
            Deed::ReplaceTop => Change::ReplaceTop(self.make()),
            Deed::Finish(number) => Change::End(self.pick(number), Ending::Finish(())),
            Deed::Replace(number) => Change::End(self.pick(number), Ending::Replace(self.make())),
            Deed::Clear => Change::Clear,
            Deed::Restore => {
                let restored = |ending| Restored { state: self.make(), data: (), ending };
                Change::Restore(
                    (),
                    vec![restored(Some(Ending::Replace(self.make()))), restored(None)],
                )
            }
            Deed::Free(number) => {
                let state = self.pick(number);
                self.lives
                    .borrow_mut()
                    .get_mut(state)
                    .into_iter()
                    .for_each(|life| *life = Life::Freed);
                return self.stack.forget(self, state);
            }
            Deed::Tick if self.stack.is_held() => return,
            Deed::Tick => {
                return self.stack.tick(self, |state, _| {
                    assert!(self.stack.states().contains(&state));
                    self.act_inside();
                });
            }
            Deed::Close => {
                self.is_closed.set(true);
                return self.stack.close(self);
            }
        };
        self.stack.request(self, change);
    }

    fn act_inside(&self) {
        let deed = self.inside_steps.borrow_mut().pop_front().flatten();
        deed.into_iter().for_each(|deed| self.act(deed));
    }

    fn advance(&self, state: usize, from: &[Life], to: Life) {
        let life = &mut self.lives.borrow_mut()[state];
        if *life != Life::Freed {
            assert!(from.contains(life), "state {state} went from {life:?} to {to:?}");
            *life = to;
        }
    }

    fn check_at_rest(&self) {
        let (states, lives) = (self.stack.states(), self.lives.borrow());
        let endings = self
            .stack
            .lasting_states()
            .into_iter()
            .filter_map(|(_, ending)| ending)
            .collect::<Vec<_>>();
        for (state, &life) in lives.iter().enumerate() {
            match states.iter().rev().position(|&other| other == state) {
                Some(0) => assert_eq!(life, Life::Active),
                Some(_) => assert_eq!(life, Life::Covered),
                None => assert!(
                    life == Life::Freed || endings.contains(&Ending::Replace(state)),
                    "{state} leaked"
                ),
            }
        }
        assert!(self.is_closed.get() || self.announced.get() == self.stack.top());
        assert_eq!(self.stack.active(), self.stack.top());
    }
}

impl Host<usize, ()> for World {
    fn can_push(&self, state: usize) -> bool {
        self.lives.borrow()[state] != Life::Freed
    }

    fn step(&self, step: Step<usize, ()>) {
        match step {
            Step::Attach(state) => self.advance(state, &[Life::Made], Life::Attached),
            Step::Pushed(state) | Step::Restored(state, ()) => {
                self.advance(state, &[Life::Attached], Life::Active)
            }
            Step::Deactivated(state) => self.advance(state, &[Life::Active], Life::Covered),
            Step::Reactivated(state) => self.advance(state, &[Life::Covered], Life::Active),
            Step::Popped(state, ()) => {
                self.advance(state, &[Life::Active, Life::Covered], Life::Popped)
            }
            Step::Detach(state) => self.advance(state, &[Life::Popped], Life::Freed),
            Step::ActiveChanged(state) => assert_ne!(self.announced.replace(state), state),
            Step::Discard(state) => return self.lives.borrow_mut()[state] = Life::Freed,
            Step::Runaway(_) => panic!("no plan is long enough to run away"),
            Step::AnnouncePush(_) | Step::AnnouncePop(..) | Step::Blackboard(()) => {}
        }
        self.act_inside();
    }
}

/// The stack as a list, for deeds that are done one after the other.
fn apply(
    model: &mut Vec<(usize, Option<Ending<usize, ()>>)>,
    deed: Deed,
    picked: impl Fn(usize) -> usize,
    new: usize,
) {
    let mut end = |number, ending| {
        model.iter_mut().filter(|frame| frame.0 == picked(number)).for_each(|frame| {
            frame.1.get_or_insert(Ending::clone(&ending));
        });
    };
    match deed {
        Deed::Finish(number) => end(number, Ending::Finish(())),
        Deed::Replace(number) => end(number, Ending::Replace(new)),
        Deed::Push => model.push((new, None)),
        Deed::Pop => drop(model.pop()),
        Deed::ReplaceTop => {
            model.pop();
            model.push((new, None));
        }
        Deed::Clear => model.clear(),
        Deed::Restore => *model = vec![(new + 1, Some(Ending::Replace(new))), (new + 2, None)],
        Deed::Free(_) | Deed::Tick | Deed::Close => unreachable!("filtered out"),
    }
    while let Some((_, ending)) = model.pop_if(|frame| frame.1.is_some()) {
        if let Some(Ending::Replace(successor)) = ending {
            model.push((successor, None));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..crate::seeded() })]

    #[test]
    fn every_state_gets_its_hooks_in_order_whatever_they_do(
        deeds in prop::collection::vec(deed(), 0..30),
        inside_steps in prop::collection::vec_deque(prop::option::weighted(0.3, deed()), 0..150),
    ) {
        let world = World { inside_steps: RefCell::new(inside_steps), ..World::default() };
        for deed in deeds.into_iter().chain([Deed::Close]) {
            world.act(deed);
            world.check_at_rest();
        }
    }

    #[test]
    fn changes_that_wait_end_as_those_that_do_not(deeds in prop::collection::vec(deed(), 0..40), is_held: bool) {
        let (world, mut model) = (World::default(), Vec::new());
        if is_held {
            world.stack.hold();
        }
        for deed in deeds.into_iter().filter(|deed| !matches!(deed, Deed::Free(_) | Deed::Tick | Deed::Close)) {
            let new = world.lives.borrow().len();
            apply(&mut model, deed, |number| world.pick(number), new);
            world.act(deed);
        }
        if is_held {
            prop_assert_eq!(world.stack.top(), None);
            world.stack.release(&world);
        }
        prop_assert_eq!(world.stack.lasting_states(), model);
    }
}
