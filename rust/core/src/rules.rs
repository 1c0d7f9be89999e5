//! The broker's rules: which of them run for a sender's type, and in which order.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::key::Key;

/// The most chains that are remembered before all are forgotten.
const CACHED_CHAINS: usize = 16_384;

/// A registered rule, with the caller's `value`: its filter and action.
pub struct Rule<T, V> {
    /// Counts up from 1.
    pub id: u64,
    /// The caller's part.
    pub value: V,
    sender_type: T,
    title: Box<Key>,
    is_override: bool,
    live: AtomicBool,
}

impl<T, V> Rule<T, V> {
    /// False once removed, so that a chain in progress can skip it.
    pub fn is_live(&self) -> bool {
        self.live.load(Relaxed)
    }
}

/// The rules for one title along one lineage, each with the level of its type, base type first.
pub struct Chain<T, V>(Vec<(usize, Arc<Rule<T, V>>)>);

impl<T, V> Chain<T, V> {
    /// The rules to run, in order. `applies` is not asked about rules that an override has dropped.
    pub fn select(
        &self,
        mut applies: impl FnMut(&Rule<T, V>) -> bool,
    ) -> impl Iterator<Item = &Rule<T, V>> {
        let mut chosen = SmallVec::<[&Rule<T, V>; 16]>::new();
        let mut lowest_level = 0;
        for (level, rule) in self.0.iter().rev() {
            if *level < lowest_level {
                break;
            }
            if applies(rule) {
                chosen.push(rule);
                if rule.is_override {
                    lowest_level = *level;
                }
            }
        }
        chosen.into_iter().rev()
    }
}

struct Title<T, V> {
    by_type: HashMap<T, BTreeMap<u64, Arc<Rule<T, V>>>>,
    /// By the sender's own type.
    chains: HashMap<T, Arc<Chain<T, V>>>,
}

/// All rules of a broker. `T` identifies a type.
pub struct RuleBook<T, V> {
    titles: HashMap<Box<Key>, Title<T, V>>,
    by_id: HashMap<u64, Arc<Rule<T, V>>>,
    last_id: u64,
    cached_chains: usize,
}

impl<T, V> Default for RuleBook<T, V> {
    fn default() -> Self {
        Self { titles: HashMap::new(), by_id: HashMap::new(), last_id: 0, cached_chains: 0 }
    }
}

impl<T: Clone + Eq + Hash, V> RuleBook<T, V> {
    /// Registers a rule and returns its id.
    pub fn add(&mut self, sender_type: T, title: &Key, is_override: bool, value: V) -> u64 {
        self.last_id += 1;
        let (id, live) = (self.last_id, AtomicBool::new(true));
        let rule =
            Arc::new(Rule { id, value, sender_type, title: title.into(), is_override, live });
        let title = self
            .titles
            .entry(title.into())
            .or_insert_with(|| Title { by_type: HashMap::new(), chains: HashMap::new() });
        title.chains = HashMap::new();
        title.by_type.entry(rule.sender_type.clone()).or_default().insert(id, rule.clone());
        self.by_id.insert(id, rule);
        id
    }

    /// Removes a rule.
    pub fn remove(&mut self, id: u64) -> Option<Arc<Rule<T, V>>> {
        let rule = self.by_id.remove(&id)?;
        rule.live.store(false, Relaxed);
        let title = self.titles.get_mut(&rule.title)?;
        title.chains = HashMap::new();
        let of_type = title.by_type.get_mut(&rule.sender_type)?;
        of_type.remove(&id);
        if of_type.is_empty() {
            title.by_type.remove(&rule.sender_type);
        }
        if title.by_type.is_empty() {
            self.titles.remove(&rule.title);
        }
        Some(rule)
    }

    /// Removes the rules that `unwanted` picks.
    pub fn remove_where(&mut self, unwanted: impl Fn(&V) -> bool) -> Vec<Arc<Rule<T, V>>> {
        let picked = self.by_id.values().filter(|rule| unwanted(&rule.value));
        let ids: Vec<u64> = picked.map(|rule| rule.id).collect();
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// How many rules there are.
    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    /// The chain for a sender of `own_type`, or none if no rule has this title. `lineage` lists its
    /// types, base first, and is asked only when the chain is not remembered.
    pub fn chain(
        &mut self,
        title: &Key,
        own_type: &T,
        lineage: impl FnOnce() -> Vec<T>,
    ) -> Option<Arc<Chain<T, V>>> {
        if self.cached_chains >= CACHED_CHAINS {
            self.titles.values_mut().for_each(|title| title.chains = HashMap::new());
            self.cached_chains = 0;
        }
        let title = self.titles.get_mut(title)?;
        if let Some(chain) = title.chains.get(own_type) {
            return Some(chain.clone());
        }
        let mut rules = Vec::new();
        for (level, sender_type) in lineage().iter().enumerate() {
            let of_type = title.by_type.get(sender_type).into_iter().flat_map(BTreeMap::values);
            rules.extend(of_type.map(|rule| (level, rule.clone())));
        }
        let chain = Arc::new(Chain(rules));
        title.chains.insert(own_type.clone(), chain.clone());
        self.cached_chains += 1;
        Some(chain)
    }
}
