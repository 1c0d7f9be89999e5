//! The limit on events published from inside listeners.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;

/// The most levels that may run at once.
pub const LIMIT: u32 = 64;

/// Counts levels for the one thread that delivers, which is why plain loads and stores suffice.
#[derive(Default)]
pub struct Nesting {
    depth: AtomicU32,
    overflowed: AtomicBool,
    /// Innermost first. Gathered while the levels return, so that a healthy event pays nothing.
    chain: Mutex<Vec<String>>,
}

impl Nesting {
    /// How many levels are running.
    pub fn depth(&self) -> u32 {
        self.depth.load(Relaxed)
    }

    /// Whether another level may start. After one refusal none may, until the outermost has left:
    /// otherwise two listeners that both publish again would take 2^64 steps.
    #[inline(always)]
    pub fn admits(&self, name: impl FnOnce() -> String) -> bool {
        let is_admitted = !self.overflowed.load(Relaxed) && self.depth() < LIMIT;
        if !is_admitted {
            self.refuse(name);
        }
        is_admitted
    }

    #[cold]
    fn refuse(&self, name: impl FnOnce() -> String) {
        if !self.overflowed.swap(true, Relaxed) {
            self.chain.lock().push(name());
        }
    }

    /// Starts a level that [`Self::admits`] allowed.
    #[inline]
    pub fn enter(&self) {
        self.depth.store(self.depth() + 1, Relaxed);
    }

    /// Ends a level. The outermost level of an overflow gets the names of all, outermost first.
    #[inline]
    pub fn leave(&self, name: impl FnOnce() -> String) -> Option<Vec<String>> {
        self.depth.store(self.depth() - 1, Relaxed);
        if self.overflowed.load(Relaxed) { self.unwind(name()) } else { None }
    }

    #[cold]
    fn unwind(&self, name: String) -> Option<Vec<String>> {
        let mut chain = self.chain.lock();
        chain.push(name);
        (self.depth() == 0).then(|| {
            self.overflowed.store(false, Relaxed);
            chain.drain(..).rev().collect()
        })
    }
}
