//! The one table that holds every kind of listener, and answers who hears an event.
//!
//! Adding and removing take logarithmic time. Routing a key that was routed before takes constant
//! time and does not allocate.

mod index;
mod recent;
mod route;
mod topics;
mod wildcards;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use slab::Slab;

use crate::key::Key;
use crate::shelf::{Broom, Found, WHOLE};
use index::Index;
pub use index::{Identity, Who};
pub use recent::{Query, Recent, Revision};
pub use route::Route;
use topics::Topics;
pub use topics::{Filter, Space};

const SLOT_BITS: u32 = 24;

/// The most entries that one table holds.
pub const LIMIT: usize = 1 << SLOT_BITS;

/// Positive, never reused, and larger for a later entry. The low bits are the entry's slot, so
/// finding it needs no map.
pub type Id = u64;

/// What the table needs to know of a listener. The answers must never change.
pub trait Listener {
    /// Who is called.
    fn identity(&self) -> Identity;
    /// The object that the entry belongs to, or 0.
    fn owner(&self) -> u64;
    /// The only sender that it hears, or 0 for all.
    fn sender(&self) -> u64;
    /// Whether a script could tell when it is dropped.
    fn holds_values(&self) -> bool;
}

/// A listener with its place in the order.
pub struct Entry<L> {
    /// Breaks ties of priority.
    pub id: Id,
    /// Higher comes first.
    pub priority: i64,
    /// The caller's part.
    pub listener: L,
    live: AtomicBool,
}

impl<L> Entry<L> {
    /// False once removed, so that a route in progress can skip it.
    #[inline]
    pub fn is_live(&self) -> bool {
        self.live.load(Relaxed)
    }

    #[inline]
    fn rank(&self) -> (std::cmp::Reverse<i64>, Id) {
        (std::cmp::Reverse(self.priority), self.id)
    }
}

struct Record<L> {
    entry: Arc<Entry<L>>,
    topic: u32,
    /// Where the slot stands in its bucket's members.
    position: u32,
}

/// See the module.
pub struct Table<L> {
    records: Slab<Record<L>>,
    topics: Topics<L>,
    index: Index,
    insertions: u64,
    revision: Revision,
    /// One more than the highest slot in use since the table was last empty.
    used_slots: usize,
    broom: Broom,
}

impl<L> Default for Table<L> {
    fn default() -> Self {
        let (records, topics, index, revision, broom) = Default::default();
        Self { records, topics, index, insertions: 0, revision, used_slots: 0, broom }
    }
}

fn slot_of(id: Id) -> usize {
    id as usize & (LIMIT - 1)
}

impl<L: Listener> Table<L> {
    /// How many entries there are.
    pub fn count(&self) -> usize {
        self.records.len()
    }

    /// For [`Query::revision`].
    pub fn revision(&self) -> Revision {
        self.revision.clone()
    }

    /// Adds an entry. The table must hold fewer than [`LIMIT`].
    pub fn insert(&mut self, space: Space, filter: Filter, priority: i64, listener: L) -> Id {
        let slot = self.records.vacant_key();
        debug_assert!(slot < LIMIT);
        self.insertions += 1;
        self.revision.advance();
        self.used_slots = self.used_slots.max(slot + 1);
        let id = self.insertions << SLOT_BITS | slot as u64;
        let topic = self.topics.find_or_add(space, filter);
        let position = self.topics.join(topic, listener.sender(), slot as u32);
        self.index.add(&listener, topic, slot as u32);
        let entry = Arc::new(Entry { id, priority, listener, live: AtomicBool::new(true) });
        self.records.insert(Record { entry, topic, position });
        id
    }

    /// An entry with the filter, identity, owner and sender of `listener`, that `is_same` confirms.
    pub fn twin_of(
        &self,
        space: Space,
        filter: Filter,
        listener: &L,
        is_same: impl Fn(&L) -> bool,
    ) -> Option<Id> {
        let topic = self.topics.find(space, filter)?;
        let mut entries = self.index.twins(listener, topic).map(|slot| &self.records[slot].entry);
        let twin = entries.find(|entry| {
            let other = &entry.listener;
            (other.identity(), other.owner(), other.sender())
                == (listener.identity(), listener.owner(), listener.sender())
                && is_same(other)
        });
        twin.map(|entry| entry.id)
    }

    /// The entry with this id.
    pub fn get(&self, id: Id) -> Option<&Arc<Entry<L>>> {
        self.records.get(slot_of(id)).map(|record| &record.entry).filter(|entry| entry.id == id)
    }

    /// What an entry listens to.
    pub fn filter_of(&self, id: Id) -> Option<(Space, Filter<'_>)> {
        self.get(id).map(|_| self.topics.filter(self.records[slot_of(id)].topic))
    }

    /// All entries, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry<L>>> {
        self.records.iter().map(|(_, record)| &record.entry)
    }

    /// Visits the entries of `who`, all or those under one filter; and unless `sender` is 0, only
    /// those that single it out.
    #[inline]
    pub fn select<'t>(
        &'t self,
        who: Who,
        under: Option<(Space, Filter)>,
        sender: u64,
        mut visit: impl FnMut(&'t Entry<L>),
    ) {
        let topic = match under.map(|(space, filter)| self.topics.find(space, filter)) {
            Some(None) => return,
            found => found.flatten(),
        };
        let visit = |slot: usize| {
            let record = &self.records[slot];
            if topic.is_none_or(|topic| topic == record.topic)
                && who.includes(&record.entry.listener)
                && (sender == 0 || sender == record.entry.listener.sender())
            {
                visit(&record.entry);
            }
        };
        // Either list can be long: one listener on many keys, or many listeners on one.
        let slots = self.index.slots(who);
        match topic.map(|topic| self.topics.members(topic, sender)) {
            Some((size, shorter)) if slots.clone().nth(size).is_some() => shorter.for_each(visit),
            _ => slots.for_each(visit),
        }
    }

    /// Removes an entry. The table keeps no reference to it.
    pub fn remove(&mut self, id: Id) -> Option<Arc<Entry<L>>> {
        self.get(id)?;
        self.revision.advance();
        let Record { entry, topic, position } = self.records.remove(slot_of(id));
        entry.live.store(false, Relaxed);
        self.index.remove(&entry.listener, topic, slot_of(id) as u32);
        if let Some(moved) = self.topics.leave(topic, entry.listener.sender(), position) {
            self.records[moved as usize].position = position;
        }
        if self.records.is_empty() {
            self.records.clear();
            self.used_slots = 0;
        }
        Some(entry)
    }

    /// Removes every entry, and gives the memory back.
    pub fn take_all(&mut self) -> Vec<Arc<Entry<L>>> {
        self.revision.advance();
        let (insertions, revision) = (self.insertions, self.revision.clone());
        let old = std::mem::replace(self, Self { insertions, revision, ..Self::default() });
        let mut entries: Vec<_> = old.records.into_iter().map(|(_, record)| record.entry).collect();
        entries.iter().for_each(|entry| entry.live.store(false, Relaxed));
        entries.sort_unstable_by_key(|entry| entry.id);
        entries
    }

    /// Adds to `route` who hears `key` from `sender` (0 for nobody). Later changes do not affect it.
    #[inline]
    pub fn route(&mut self, space: Space, key: &Key, sender: u64, route: &mut Route<L>) {
        self.topics.route(space, key, sender, &mut self.records, route);
    }

    /// See [`Broom::is_overdue`].
    pub fn needs_sweep(&self) -> bool {
        self.broom.is_overdue(self.records.len())
    }

    /// Finds dead entries for the caller to remove, looking at about `budget` living ones.
    pub fn find_dead(&mut self, budget: usize, is_dead: impl Fn(&L, Filter) -> bool) -> Vec<Id> {
        let mut dead = Vec::new();
        self.broom.sweep(self.used_slots, budget, |slot| match self.records.get(slot) {
            None => Found::Nothing,
            Some(Record { entry, topic, .. })
                if is_dead(&entry.listener, self.topics.filter(*topic).1) =>
            {
                dead.push(entry.id);
                Found::Dead
            }
            Some(_) => Found::Living,
        });
        if budget == WHOLE {
            self.broom.swept_whole(self.records.len() - dead.len());
        }
        dead
    }
}
