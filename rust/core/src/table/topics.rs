//! Groups entries by what they listen to. A topic is one filter in one space; it has a bucket for
//! entries that hear everyone and one for each sender that is singled out.

use std::hash::BuildHasher;
use std::mem::discriminant;

use either::Either;
use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};
use slab::Slab;
use smallvec::SmallVec;

use super::route::{Route, Snapshot};
use super::wildcards::Wildcards;
use super::{Listener, Record};
use crate::key::{self, Key};

/// Events reach only the entries of their own space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Published and sent events. The only space with patterns.
    Ordinary,
    /// Instant events.
    Instant,
    /// The arrival of a service.
    Service,
    /// No events: for waits that end in another way, but time out and are cleared like the rest.
    Silent,
}

/// Which keys an entry hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter<'a> {
    /// This one.
    Exact(&'a Key),
    /// The text keys that fit this pattern.
    Pattern(&'a Key),
    /// All.
    Everything,
}

impl<'a> Filter<'a> {
    /// Whether an entry with this filter hears `key`.
    pub fn accepts(self, key: &Key) -> bool {
        match self {
            Self::Exact(own) => own == key,
            Self::Pattern(pattern) => key::is_text(key) && crate::pattern::matches(pattern, key),
            Self::Everything => true,
        }
    }

    /// The key or pattern; empty for everything.
    pub fn words(self) -> &'a Key {
        match self {
            Self::Exact(words) | Self::Pattern(words) => words,
            Self::Everything => &[],
        }
    }
}

struct Bucket<L> {
    /// Slots, in order only while there is a snapshot.
    members: SmallVec<[u32; 4]>,
    /// Dropped on every change and made again by the next event, so that changes are cheap.
    snapshot: Option<Snapshot<L>>,
    /// Of the snapshot.
    holds_values: bool,
}

impl<L> Default for Bucket<L> {
    fn default() -> Self {
        Self { members: SmallVec::new(), snapshot: None, holds_values: false }
    }
}

impl<L: Listener> Bucket<L> {
    #[inline(always)]
    fn add_to(&mut self, route: &mut Route<L>, records: &mut Slab<Record<L>>) {
        if self.snapshot.is_none() && !self.members.is_empty() {
            self.take_snapshot(records);
        }
        if let Some(snapshot) = &self.snapshot {
            route.snapshots.push(snapshot.clone());
            route.holds_values |= self.holds_values;
        }
    }

    #[cold]
    fn take_snapshot(&mut self, records: &mut Slab<Record<L>>) {
        // The stable sort is linear on members that are still nearly in order.
        self.members.sort_by_key(|&slot| records[slot as usize].entry.rank());
        self.holds_values = false;
        let entries = self.members.iter().enumerate().map(|(position, &slot)| {
            let record = &mut records[slot as usize];
            record.position = position as u32;
            self.holds_values |= record.entry.listener.holds_values();
            record.entry.clone()
        });
        self.snapshot = Some(entries.collect());
    }
}

struct Topic<L> {
    space: Space,
    /// The filter's variant, with its words left out.
    shape: Filter<'static>,
    words: Box<Key>,
    size: usize,
    anyone: Bucket<L>,
    by_sender: HashMap<u64, Bucket<L>>,
}

impl<L: Listener> Topic<L> {
    #[inline(always)]
    fn filter(&self) -> Filter<'_> {
        match self.shape {
            Filter::Exact(_) => Filter::Exact(&self.words),
            Filter::Pattern(_) => Filter::Pattern(&self.words),
            Filter::Everything => Filter::Everything,
        }
    }

    fn bucket(&mut self, sender: u64) -> &mut Bucket<L> {
        if sender == 0 { &mut self.anyone } else { self.by_sender.entry(sender).or_default() }
    }

    #[inline(always)]
    fn add_to(&mut self, route: &mut Route<L>, sender: u64, records: &mut Slab<Record<L>>) {
        self.anyone.add_to(route, records);
        if sender != 0
            && let Some(bucket) = self.by_sender.get_mut(&sender)
        {
            bucket.add_to(route, records);
        }
    }
}

pub(super) struct Topics<L> {
    all: Slab<Topic<L>>,
    /// Keyed by the hash of the filter's words.
    by_words: HashTable<u32>,
    hasher: RandomState,
    /// Each space's [`Filter::Everything`], which every event would otherwise have to look up.
    catch_all: [Option<u32>; 4],
    wildcards: Wildcards,
}

impl<L> Default for Topics<L> {
    fn default() -> Self {
        let (all, by_words, hasher, catch_all, wildcards) = Default::default();
        Self { all, by_words, hasher, catch_all, wildcards }
    }
}

impl<L: Listener> Topics<L> {
    pub fn find(&self, space: Space, filter: Filter) -> Option<u32> {
        if matches!(filter, Filter::Pattern(_)) && !self.wildcards.any() {
            return None;
        }
        self.find_hashed(self.hasher.hash_one(filter.words()), space, filter)
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u64, space: Space, filter: Filter) -> Option<u32> {
        let is_it = |&topic: &u32| {
            let topic = &self.all[topic as usize];
            (topic.space, discriminant(&topic.shape)) == (space, discriminant(&filter))
                && key::are_equal(&topic.words, filter.words())
        };
        self.by_words.iter_hash(hash).copied().find(is_it)
    }

    pub fn find_or_add(&mut self, space: Space, filter: Filter) -> u32 {
        let hash = self.hasher.hash_one(filter.words());
        if let Some(topic) = self.find_hashed(hash, space, filter) {
            return topic;
        }
        let topic = self.all.vacant_key() as u32;
        let shape = match filter {
            Filter::Exact(_) => Filter::Exact(&[]),
            Filter::Pattern(pattern) => {
                self.wildcards.add(topic, pattern);
                Filter::Pattern(&[])
            }
            Filter::Everything => {
                self.catch_all[space as usize] = Some(topic);
                Filter::Everything
            }
        };
        let (words, (anyone, by_sender)) = (filter.words().into(), Default::default());
        self.all.insert(Topic { space, shape, words, size: 0, anyone, by_sender });
        let rehash = |&topic: &u32| self.hasher.hash_one(&*self.all[topic as usize].words);
        self.by_words.insert_unique(hash, topic, rehash);
        topic
    }

    #[inline(always)]
    pub fn filter(&self, topic: u32) -> (Space, Filter<'_>) {
        let topic = &self.all[topic as usize];
        (topic.space, topic.filter())
    }

    /// The slots for one sender, or with 0 for any, and how many they are.
    pub fn members(&self, topic: u32, sender: u64) -> (usize, impl Iterator<Item = usize>) {
        let topic = &self.all[topic as usize];
        let (size, buckets) = if sender == 0 {
            (
                topic.size,
                Either::Left(std::iter::once(&topic.anyone).chain(topic.by_sender.values())),
            )
        } else {
            let bucket = topic.by_sender.get(&sender);
            (bucket.map_or(0, |bucket| bucket.members.len()), Either::Right(bucket.into_iter()))
        };
        (size, buckets.flat_map(|bucket| &bucket.members).map(|&slot| slot as usize))
    }

    /// Returns the slot's position in its bucket.
    pub fn join(&mut self, topic: u32, sender: u64, slot: u32) -> u32 {
        let topic = &mut self.all[topic as usize];
        topic.size += 1;
        let bucket = topic.bucket(sender);
        bucket.snapshot = None;
        bucket.members.push(slot);
        bucket.members.len() as u32 - 1
    }

    /// Returns the slot that has moved to `position`, if one has.
    pub fn leave(&mut self, number: u32, sender: u64, position: u32) -> Option<u32> {
        let topic = &mut self.all[number as usize];
        topic.size -= 1;
        let bucket = topic.bucket(sender);
        bucket.snapshot = None;
        bucket.members.swap_remove(position as usize);
        let moved = bucket.members.get(position as usize).copied();
        if bucket.members.is_empty() {
            topic.by_sender.remove(&sender);
        }
        if topic.size == 0 {
            self.forget(number);
        }
        moved
    }

    fn forget(&mut self, number: u32) {
        let topic = self.all.remove(number as usize);
        let hash = self.hasher.hash_one(&*topic.words);
        if let Ok(found) = self.by_words.find_entry(hash, |&other| other == number) {
            found.remove();
        }
        match topic.shape {
            Filter::Exact(_) => {}
            Filter::Pattern(_) => self.wildcards.remove(number),
            Filter::Everything => self.catch_all[topic.space as usize] = None,
        }
    }

    #[inline(always)]
    pub fn route(
        &mut self,
        space: Space,
        key: &Key,
        sender: u64,
        records: &mut Slab<Record<L>>,
        route: &mut Route<L>,
    ) {
        let hash = self.hasher.hash_one(key);
        if let Some(topic) = self.find_hashed(hash, space, Filter::Exact(key)) {
            self.all[topic as usize].add_to(route, sender, records);
        }
        if let Some(topic) = self.catch_all[space as usize] {
            self.all[topic as usize].add_to(route, sender, records);
        }
        if self.wildcards.any() && space == Space::Ordinary && key::is_text(key) {
            let accepts = |topic: u32| self.all[topic as usize].filter().accepts(key);
            for &topic in self.wildcards.matching(key, hash, accepts) {
                self.all[topic as usize].add_to(route, sender, records);
            }
        }
    }
}
