//! Finds the pattern topics that match a key, and remembers the answer for recent keys.

use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use indexmap::IndexMap;

use crate::key::Key;
use crate::pattern::Pairs;

/// When the remembered keys or their words (1 MiB) pass these, all are forgotten.
const CACHED_KEYS: usize = 8192;
const CACHED_WORDS: usize = 256 * 1024;

/// Ranges of [`Wildcards::words`].
struct Answer {
    hash: u64,
    key: Range<usize>,
    topics: Range<usize>,
}

#[derive(Default)]
pub(super) struct Wildcards {
    required: IndexMap<u32, Pairs, RandomState>,
    answers: HashTable<Answer>,
    /// One buffer for all answers, so that ever new keys cause no allocations.
    words: Vec<u32>,
}

impl Wildcards {
    #[inline]
    pub fn any(&self) -> bool {
        !self.required.is_empty()
    }

    pub fn add(&mut self, topic: u32, pattern: &Key) {
        self.required.insert(topic, Pairs::required_by(pattern));
        self.forget_answers();
    }

    pub fn remove(&mut self, topic: u32) {
        self.required.swap_remove(&topic);
        self.forget_answers();
    }

    fn forget_answers(&mut self) {
        self.answers.clear();
        self.words.clear();
        self.words.shrink_to(2 * CACHED_WORDS);
    }

    /// `accepts` has the last word on each topic that the Bloom filter lets through.
    #[inline]
    pub fn matching(&mut self, key: &Key, hash: u64, accepts: impl Fn(u32) -> bool) -> &[u32] {
        let known = self.answers.find(hash, |answer| self.words[answer.key.clone()] == *key);
        let topics = match known {
            Some(answer) => answer.topics.clone(),
            None => self.scan(key, hash, accepts),
        };
        &self.words[topics]
    }

    #[cold]
    fn scan(&mut self, key: &Key, hash: u64, accepts: impl Fn(u32) -> bool) -> Range<usize> {
        if self.answers.len() >= CACHED_KEYS || self.words.len() >= CACHED_WORDS {
            self.forget_answers();
        }
        let start = self.words.len();
        self.words.extend_from_slice(key);
        let middle = self.words.len();
        let present = Pairs::in_text(key);
        let likely = self.required.iter().filter(|(_, required)| present.may_contain(**required));
        self.words.extend(likely.map(|(&topic, _)| topic).filter(|&topic| accepts(topic)));
        let topics = middle..self.words.len();
        let answer = Answer { hash, key: start..middle, topics: topics.clone() };
        self.answers.insert_unique(hash, answer, |answer| answer.hash);
        topics
    }
}
