//! A bounded first-in, first-out queue whose drains leave later arrivals for the next drain.

use std::collections::VecDeque;

/// The most entries that may wait in one queue.
pub const LIMIT: usize = 1_000_000;

/// Below this capacity an emptied queue keeps its buffer, so that steady use does not allocate.
const KEPT_CAPACITY: usize = 4096;

/// The end of the queue at some moment. It stays valid through nested drains and clearing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Mark(u64);

/// See the module.
pub struct Queue<T> {
    waiting: VecDeque<T>,
    /// How many entries ever left.
    departed: u64,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), departed: 0 }
    }
}

impl<T> Queue<T> {
    /// How many entries wait.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Whether `count` more entries stay within [`LIMIT`].
    pub fn has_room_for(&self, count: usize) -> bool {
        self.waiting.len() + count <= LIMIT
    }

    /// Adds an entry. Ask [`Self::has_room_for`] first, so that an event is queued whole or not at all.
    pub fn push(&mut self, entry: T) {
        self.waiting.push_back(entry);
    }

    /// Where a drain that starts now must stop.
    pub fn mark(&self) -> Mark {
        Mark(self.departed + self.waiting.len() as u64)
    }

    /// The oldest entry, if it was there at `mark`.
    pub fn pop_before(&mut self, mark: Mark) -> Option<T> {
        if self.departed >= mark.0 {
            return None;
        }
        self.departed += 1;
        let entry = self.waiting.pop_front();
        if self.waiting.is_empty() {
            self.waiting.shrink_to(KEPT_CAPACITY);
        }
        entry
    }

    /// Whether the entry that left last was there at `mark`.
    pub fn last_was_before(&self, mark: Mark) -> bool {
        self.departed <= mark.0
    }

    /// Empties the queue.
    pub fn take_all(&mut self) -> VecDeque<T> {
        self.departed += self.waiting.len() as u64;
        std::mem::take(&mut self.waiting)
    }
}
