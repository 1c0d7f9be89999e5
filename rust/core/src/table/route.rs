//! The listeners of one event, frozen, and their order.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Entry;

/// One bucket's entries in order. Never empty.
pub(super) type Snapshot<L> = Arc<[Arc<Entry<L>>]>;

/// Beyond this many matching filters a route allocates.
const INLINE: usize = 8;

/// The buckets that an event reaches. They are merged while iterating, so that no merged list has
/// to be kept up to date.
pub struct Route<L> {
    pub(super) snapshots: SmallVec<[Snapshot<L>; INLINE]>,
    /// Whether [`super::Listener::holds_values`] is true of any entry.
    pub(super) holds_values: bool,
}

impl<L> Default for Route<L> {
    #[inline(always)]
    fn default() -> Self {
        Self { snapshots: SmallVec::new(), holds_values: false }
    }
}

impl<L> Route<L> {
    /// How many entries there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.snapshots.iter().map(|snapshot| snapshot.len()).sum()
    }

    /// One of the entries, by a number below [`Self::count`] that says nothing about the order.
    pub fn pick(&self, mut number: usize) -> Option<&Entry<L>> {
        self.snapshots.iter().find_map(|snapshot| {
            let entry = snapshot.get(number);
            number = number.wrapping_sub(snapshot.len());
            entry.map(|entry| &**entry)
        })
    }

    /// The entries by priority, then by age.
    #[inline(always)]
    pub fn in_order(&self) -> InOrder<'_, L> {
        if let [only] = &self.snapshots[..] {
            return InOrder { run: only.iter(), later: SmallVec::new() };
        }
        InOrder { run: [].iter(), later: self.sorted_buckets() }
    }

    #[inline(never)]
    fn sorted_buckets(&self) -> SmallVec<[&[Arc<Entry<L>>]; INLINE]> {
        let mut buckets: SmallVec<[&[_]; INLINE]> =
            self.snapshots.iter().map(|snapshot| &snapshot[..]).collect();
        buckets.sort_unstable_by_key(|rest| std::cmp::Reverse(rest[0].rank()));
        buckets
    }
}

/// See [`Route::in_order`].
pub struct InOrder<'a, L> {
    /// Entries that come before all of `later`.
    run: std::slice::Iter<'a, Arc<Entry<L>>>,
    /// The non-empty rests of the buckets, the one that comes next last.
    later: SmallVec<[&'a [Arc<Entry<L>>]; INLINE]>,
}

impl<L> InOrder<'_, L> {
    #[inline(never)]
    fn start_next_run(&mut self) -> Option<()> {
        let bucket = self.later.pop()?;
        let rival = self.later.last().map(|rest| rest[0].rank());
        let leads = |entry: &&Arc<Entry<L>>| rival.is_none_or(|rival| entry.rank() < rival);
        let (run, rest) = bucket.split_at(bucket.iter().take_while(leads).count());
        if let Some(head) = rest.first() {
            let place = self.later.partition_point(|other| other[0].rank() > head.rank());
            self.later.insert(place, rest);
        }
        self.run = run.iter();
        Some(())
    }
}

impl<'a, L> Iterator for InOrder<'a, L> {
    type Item = &'a Entry<L>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.run.len() == 0 {
            if self.later.is_empty() {
                return None;
            }
            self.start_next_run()?;
        }
        self.run.next().map(|entry| &**entry)
    }
}
