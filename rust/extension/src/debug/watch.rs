//! What the debugger has yet to be told of a bus's events, in bounded memory.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use godot::builtin::{VarArray, varray};
use godot::meta::ToGodot;
use pubsub_core::{key, pattern};

use super::record::Record;

/// A burst of up to this many events arrives whole, over several batches.
const BACKLOG: usize = 1000;
const EVENTS_PER_BATCH: usize = 100;
const COUNTED_KEYS: usize = 500;
const OTHER_KEYS: &str = "(other keys)";

#[derive(Default)]
pub struct Watch {
    /// The pattern that listed events must fit; empty for all. Applied here, so that a flood of other
    /// events cannot push them out.
    pub filter: Vec<u32>,
    backlog: VecDeque<Arc<Record>>,
    left_out: u64,
    totals: HashMap<String, Totals>,
}

#[derive(Default)]
struct Totals {
    count: i64,
    /// Of its latest event.
    listeners: i64,
    usec: f64,
}

impl Watch {
    pub fn is_full(&self) -> bool {
        self.backlog.len() == BACKLOG
    }

    pub fn add(&mut self, record: &Arc<Record>) {
        let text = record.key.text();
        if self.filter.is_empty() || pattern::matches(&self.filter, &key::from_text(&text)) {
            if self.is_full() {
                self.left_out += 1;
            } else {
                self.backlog.push_back(record.clone());
            }
        }
        let has_room = self.totals.len() < COUNTED_KEYS || self.totals.contains_key(&text);
        let totals =
            self.totals.entry(if has_room { text } else { OTHER_KEYS.into() }).or_default();
        totals.count += 1;
        totals.listeners = record.listeners.len() as i64;
        totals.usec += record.usec;
    }

    /// The next events, each before those that it caused, and how many were left out since the last call.
    pub fn take_batch(&mut self) -> (Vec<Arc<Record>>, u64) {
        self.backlog.make_contiguous().sort_by_key(|record| record.id);
        let count = self.backlog.len().min(EVENTS_PER_BATCH);
        (self.backlog.drain(..count).collect(), std::mem::take(&mut self.left_out))
    }

    /// Rows of key, count, listeners and microseconds.
    pub fn totals(&self) -> VarArray {
        let row = |(key, totals): (&String, &Totals)| {
            varray![key.as_str(), totals.count, totals.listeners, totals.usec].to_variant()
        };
        self.totals.iter().map(row).collect()
    }
}
