//! Values kept by key, such as services and sticky events, and the pacing of their clean-up.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::key::Key;

/// What a sweep found at a position, as what that takes from its budget.
#[derive(Clone, Copy)]
pub enum Found {
    /// Free, so that a burst of garbage goes in one call.
    Dead = 0,
    /// An empty slot.
    Nothing = 1,
    /// An entry that stays.
    Living = 32,
}

/// Paces the search for dead entries in a collection that is addressed by position.
#[derive(Default)]
pub struct Broom {
    cursor: usize,
    /// The size at which the collection has doubled since it was last swept whole.
    overdue_at: usize,
}

impl Broom {
    /// Whether to sweep everything now. Doing so at each doubling bounds the garbage of a loop that
    /// never lets a frame pass, at a constant cost per insertion.
    pub fn is_overdue(&self, len: usize) -> bool {
        len >= self.overdue_at.max(1024)
    }

    /// Visits each of `span` positions at most once, going on from the last call, until about `budget`
    /// living entries were seen.
    pub fn sweep(&mut self, span: usize, budget: usize, mut visit: impl FnMut(usize) -> Found) {
        let mut left = budget.saturating_mul(Found::Living as usize);
        for _ in 0..span {
            if left == 0 {
                break;
            }
            // Downwards, so that `swap_remove` only moves what was already visited.
            self.cursor = if (1..=span).contains(&self.cursor) { self.cursor } else { span } - 1;
            left = left.saturating_sub(visit(self.cursor) as usize);
        }
    }

    /// Starts a sweep of everything from the top.
    pub fn rewind(&mut self) {
        self.cursor = 0;
    }

    /// Notes the size that a whole sweep left.
    pub fn swept_whole(&mut self, len: usize) {
        self.overdue_at = len * 2;
    }
}

/// The budget of a sweep that looks at everything.
pub const WHOLE: usize = usize::MAX;

/// A map that can be searched for dead values a little at a time.
pub struct Shelf<V> {
    values: IndexMap<Box<Key>, V, RandomState>,
    broom: Broom,
}

impl<V> Default for Shelf<V> {
    fn default() -> Self {
        Self { values: IndexMap::default(), broom: Broom::default() }
    }
}

impl<V> Shelf<V> {
    /// The value for `key`.
    #[inline]
    pub fn get(&self, key: &Key) -> Option<&V> {
        self.values.get(key)
    }

    /// Keeps `value`, and returns the one it replaces.
    pub fn put(&mut self, key: &Key, value: V) -> Option<V> {
        match self.values.get_mut(key) {
            Some(place) => Some(std::mem::replace(place, value)),
            None => self.values.insert(key.into(), value),
        }
    }

    /// Removes the value for `key`.
    pub fn take(&mut self, key: &Key) -> Option<V> {
        self.values.swap_remove(key)
    }

    /// Everything, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &V)> {
        self.values.iter().map(|(key, value)| (&**key, value))
    }

    /// See [`Broom::is_overdue`].
    pub fn needs_sweep(&self) -> bool {
        self.broom.is_overdue(self.values.len())
    }

    /// Removes dead values, looking at no more than `budget` living ones.
    pub fn sweep(&mut self, budget: usize, is_dead: impl Fn(&Key, &V) -> bool) -> Vec<V> {
        let mut dead = Vec::new();
        if budget == WHOLE {
            self.broom.rewind();
        }
        self.broom.sweep(self.values.len(), budget, |position| {
            match self.values.get_index(position) {
                None => Found::Nothing,
                Some((key, value)) if !is_dead(key, value) => Found::Living,
                Some(_) => {
                    dead.extend(self.values.swap_remove_index(position).map(|(_, value)| value));
                    Found::Dead
                }
            }
        });
        if budget == WHOLE {
            self.broom.swept_whole(self.values.len());
        }
        dead
    }
}
