//! The routes of recent events, for the one thread that delivers. A repeated event then needs neither
//! the table's lock nor a shared reference count, which together take a sixth of its time.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Route, Space};
use crate::key::{self, Key};

const SLOT_BITS: u32 = 8;
const LONGEST_KEY: usize = 256;

/// Counts a table's changes. A clone may be read without the table's lock.
#[derive(Clone, Default)]
pub struct Revision(Arc<AtomicU64>);

impl Revision {
    pub(super) fn advance(&self) {
        self.0.store(self.get() + 1, Relaxed);
    }

    /// The count so far.
    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// All that decides a route, apart from the key.
#[derive(Clone, Copy, PartialEq)]
pub struct Query {
    /// Tells the tables apart.
    pub table: u64,
    /// Read before routing, so that a change in between outdates the route.
    pub revision: u64,
    /// The event's space.
    pub space: Space,
    /// The event's sender, or 0.
    pub sender: u64,
}

struct Slot<L> {
    query: Query,
    key: Vec<u32>,
    route: Rc<Route<L>>,
}

/// Each event has one slot, which it takes from any other. So a miss costs little, and no allocation.
pub struct Recent<L>(Vec<Option<Slot<L>>>);

#[inline(always)]
fn slot_of(query: Query, key: &Key) -> usize {
    let sum = key.iter().fold(query.sender as u32, |sum, &word| sum.wrapping_add(word));
    let last = key.last().map_or(0, |word| word << 16);
    ((sum ^ last).wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

impl<L> Recent<L> {
    /// Remembers nothing yet.
    pub const EMPTY: Self = Self(Vec::new());

    /// The route, if it is remembered and still true.
    #[inline(always)]
    pub fn find(&self, query: Query, key: &Key) -> Option<Rc<Route<L>>> {
        let slot = self.0.get(slot_of(query, key))?.as_ref()?;
        (slot.query == query && key::are_equal(&slot.key, key)).then(|| slot.route.clone())
    }

    /// Takes `route` and leaves an outdated one in its place, or declines. It declines a route that
    /// holds values, because those must be released the moment that their listener is removed.
    #[inline]
    pub fn keep(&mut self, query: Query, key: &Key, route: &mut Route<L>) -> Option<Rc<Route<L>>> {
        if route.holds_values || key.len() > LONGEST_KEY {
            return None;
        }
        self.0.resize_with(1 << SLOT_BITS, || None);
        let new = || Slot { query, key: Vec::new(), route: Rc::default() };
        let slot = self.0[slot_of(query, key)].get_or_insert_with(new);
        // An outer event may be using the slot's route.
        std::mem::swap(Rc::get_mut(&mut slot.route)?, route);
        slot.query = query;
        key.clone_into(&mut slot.key);
        Some(slot.route.clone())
    }

    /// Gives back the memory of listeners that have been removed.
    pub fn forget_routes(&mut self) {
        for slot in self.0.iter_mut().flatten() {
            if let Some(route) = Rc::get_mut(&mut slot.route) {
                route.snapshots.clear();
                slot.query.revision = u64::MAX;
            }
        }
    }
}
