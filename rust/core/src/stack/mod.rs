//! A stack of states: when a change runs, and which states a tick reaches.
//!
//! The lock is never held while the [`Host`] is called, so any step may ask for more changes, free
//! a state or close the stack.

mod change;
mod steps;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use smallvec::SmallVec;

pub use change::{Change, Ending, Host, Restored, Step, Tick};

/// The most changes that one request may set off.
pub const RUN_LIMIT: usize = 1000;

struct Frame<S, V> {
    state: S,
    /// What happens when the state is next on top.
    ending: Option<Ending<S, V>>,
    /// True from its push or reactivation until its deactivation or pop begins.
    active: bool,
    /// True during its pop.
    leaving: bool,
}

struct Contents<S, V> {
    /// Bottom first.
    frames: Vec<Frame<S, V>>,
    waiting: VecDeque<Change<S, V>>,
    /// The state that [`Step::ActiveChanged`] last named.
    announced: Option<S>,
}

/// See the module. `S` names a state and `V` is a result or saved data.
pub struct Stack<S, V> {
    contents: Mutex<Contents<S, V>>,
    // One thread drives a stack at a time, so plain loads and stores suffice for the rest.
    /// While above 0, changes wait.
    holds: AtomicU32,
    /// Whether a change waits or a state was lost, since the last run.
    has_work: AtomicBool,
    /// Counts runs and losses, so that a tick can tell that nothing has changed.
    revision: AtomicU32,
    closed: AtomicBool,
}

impl<S, V> Default for Stack<S, V> {
    fn default() -> Self {
        let contents = Contents { frames: Vec::new(), waiting: VecDeque::new(), announced: None };
        let (holds, has_work, revision, closed) = Default::default();
        Self { contents: Mutex::new(contents), holds, has_work, revision, closed }
    }
}

impl<S: Copy + PartialEq, V: Clone + Default> Stack<S, V> {
    /// The states, bottom first.
    pub fn states(&self) -> SmallVec<[S; 8]> {
        self.contents.lock().frames.iter().map(|frame| frame.state).collect()
    }

    /// The states that are not being popped, bottom first, with their pending endings.
    pub fn lasting_states(&self) -> Vec<(S, Option<Ending<S, V>>)> {
        let contents = self.contents.lock();
        let lasting = contents.frames.iter().filter(|frame| !frame.leaving);
        let waiting_ending = |own: S| {
            contents.waiting.iter().find_map(|change| match change {
                Change::End(state, ending) if *state == own => Some(ending),
                _ => None,
            })
        };
        lasting
            .map(|frame| {
                (frame.state, frame.ending.as_ref().or(waiting_ending(frame.state)).cloned())
            })
            .collect()
    }

    /// The state on top.
    pub fn top(&self) -> Option<S> {
        self.contents.lock().frames.last().map(|frame| frame.state)
    }

    /// The state on top, unless it is being covered or popped, or has not been reactivated.
    pub fn active(&self) -> Option<S> {
        self.contents.lock().frames.last().filter(|frame| frame.active).map(|frame| frame.state)
    }

    /// Whether a change asked for now would wait.
    pub fn is_held(&self) -> bool {
        self.holds() > 0
    }

    /// How many holds have not been released.
    pub fn holds(&self) -> u32 {
        self.holds.load(Relaxed)
    }

    /// Makes changes wait until the matching [`Self::release`].
    #[inline]
    pub fn hold(&self) {
        self.holds.store(self.holds.load(Relaxed) + 1, Relaxed);
    }

    /// Ends a hold. The last one runs the changes that waited.
    #[inline]
    pub fn release(&self, host: &impl Host<S, V>) {
        if self.holds.load(Relaxed) == 1 && self.has_work.load(Relaxed) {
            self.run(host);
        }
        self.holds.store(self.holds.load(Relaxed).saturating_sub(1), Relaxed);
    }

    /// Runs `change` now, or in its turn if the stack is held.
    pub fn request(&self, host: &impl Host<S, V>, change: Change<S, V>) {
        if self.closed.load(Relaxed) {
            return change.abandon(host);
        }
        self.hold();
        self.contents.lock().waiting.push_back(change);
        self.has_work.store(true, Relaxed);
        self.release(host);
    }

    /// Takes a state off the stack that no longer exists, without any step for it.
    pub fn forget(&self, host: &impl Host<S, V>, state: S) {
        let Some(frame) = self.take_frame(state) else { return };
        self.hold();
        frame.ending.into_iter().for_each(|ending| ending.abandon(host));
        self.revise();
        self.has_work.store(true, Relaxed);
        self.release(host);
    }

    /// Discards every state, pushed or waiting, and refuses all changes from now on.
    pub fn close(&self, host: &impl Host<S, V>) {
        self.closed.store(true, Relaxed);
        self.revise();
        let frames = std::mem::take(&mut self.contents.lock().frames);
        for frame in frames {
            host.step(Step::Discard(frame.state));
            frame.ending.into_iter().for_each(|ending| ending.abandon(host));
        }
        self.abandon_waiting(host, 0);
    }

    /// Calls [`Tick::Every`] on the states that are there now and still are at their turn, bottom
    /// first, then [`Tick::Top`] on the one then on top. Changes run after the call that asked.
    #[inline]
    pub fn tick(&self, host: &impl Host<S, V>, call: impl Fn(S, Tick)) {
        let (states, revision) = (self.states(), self.revision.load(Relaxed));
        let unchanged = || self.revision.load(Relaxed) == revision;
        let held_call = |state, tick| {
            self.hold();
            call(state, tick);
            self.release(host);
        };
        for (level, &state) in states.iter().enumerate() {
            if unchanged() || self.is_at_or_below(level, state) {
                held_call(state, Tick::Every);
            }
        }
        if let Some(top) = if unchanged() { states.last().copied() } else { self.top() } {
            held_call(top, Tick::Top);
        }
    }

    /// A state only ever moves down, when one beneath it is lost.
    fn is_at_or_below(&self, level: usize, state: S) -> bool {
        self.contents.lock().frames.iter().take(level + 1).rev().any(|frame| frame.state == state)
    }

    fn revise(&self) {
        self.revision.store(self.revision.load(Relaxed).wrapping_add(1), Relaxed);
    }

    fn take_frame(&self, state: S) -> Option<Frame<S, V>> {
        let frames = &mut self.contents.lock().frames;
        frames.iter().rposition(|frame| frame.state == state).map(|level| frames.remove(level))
    }

    /// Drops the waiting changes after the first `kept`.
    fn abandon_waiting(&self, host: &impl Host<S, V>, kept: usize) {
        let abandoned = {
            let waiting = &mut self.contents.lock().waiting;
            waiting.split_off(kept.min(waiting.len()))
        };
        abandoned.into_iter().for_each(|change| change.abandon(host));
    }
}
