//! Records a bus's events, for `get_trace` and for the debugger. Off, it costs one load per event.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use foldhash::HashMap;
use godot::builtin::Variant;
use parking_lot::Mutex;
use pubsub_core::table::Id;

use super::record::{Glimpse, Label, Record};
use super::watch::Watch;
use crate::bus::{Entry, Event, Kind};
use crate::error::{Outcome, Refusal};
use crate::ffi::{self, ObjectId, Type};
use crate::main_thread;
use crate::value::brief;

const MAX_CAPACITY: i64 = 1_000_000;
const USUAL_LISTENERS: usize = 12;
/// When this many labels are remembered, all are forgotten.
const CACHED_LABELS: usize = 200_000;

#[derive(Default)]
pub struct Tracer {
    is_on: AtomicBool,
    sinks: Mutex<Sinks>,
}

#[derive(Default)]
struct Sinks {
    /// In the order in which the events ended.
    trace: VecDeque<Arc<Record>>,
    /// 0 while the script's trace is stopped.
    capacity: usize,
    watch: Option<Watch>,
    labels: HashMap<Id, Arc<Label>>,
    last_id: u64,
}

/// An event that is being delivered.
pub struct Span(Box<(Record, Instant)>);

impl Span {
    pub fn heard_by(&mut self, label: Arc<Label>) {
        self.0.0.listeners.push(label);
    }
}

impl Tracer {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn start(&self, capacity: &Variant) -> Outcome<()> {
        let Some(capacity) =
            ffi::as_int(capacity).filter(|capacity| (1..=MAX_CAPACITY).contains(capacity))
        else {
            return Err(Refusal::expected(
                "capacity",
                &format!("an int from 1 to {MAX_CAPACITY}"),
                capacity,
            ));
        };
        self.change(|sinks| (sinks.trace, sinks.capacity) = (VecDeque::new(), capacity as usize));
        Ok(())
    }

    pub fn stop(&self) {
        self.change(|sinks| sinks.capacity = 0);
    }

    pub(super) fn with_watch<R>(&self, action: impl FnOnce(&mut Option<Watch>) -> R) -> R {
        self.change(|sinks| action(&mut sinks.watch))
    }

    fn change<R>(&self, action: impl FnOnce(&mut Sinks) -> R) -> R {
        let mut sinks = self.sinks.lock();
        let result = action(&mut sinks);
        self.is_on.store(sinks.capacity > 0 || sinks.watch.is_some(), Relaxed);
        if !self.is_on() {
            sinks.labels = HashMap::default();
        }
        result
    }

    pub fn to_variant(&self) -> Variant {
        let mut records = Vec::from(self.sinks.lock().trace.clone());
        records.sort_by_key(|record| record.id);
        ffi::typed_array(Type::Dictionaries, records.iter().map(|record| record.to_variant()))
    }

    #[inline]
    pub fn begin(&self, event: &Event, depth: u32) -> Option<Span> {
        self.is_on().then(|| self.open(event, depth))
    }

    #[cold]
    fn open(&self, event: &Event, depth: u32) -> Span {
        let (id, is_watched) = {
            let mut sinks = self.sinks.lock();
            sinks.last_id += 1;
            (sinks.last_id, sinks.watch.is_some())
        };
        let record = Record {
            id,
            frame: main_thread::frame(),
            depth,
            kind: event.kind,
            key: Glimpse::of(event.key),
            key_object: ObjectId::of(event.key),
            from: event.from,
            sender: if is_watched && event.from.is_some() {
                brief::object(event.from)
            } else {
                String::new()
            },
            payload: Glimpse::of(event.payload()),
            listeners: Vec::with_capacity(USUAL_LISTENERS),
            usec: 0.0,
        };
        Span(Box::new((record, Instant::now())))
    }

    #[cold]
    pub fn label(&self, entry: &Entry) -> Arc<Label> {
        let known = self.sinks.lock().labels.get(&entry.id).cloned();
        known.unwrap_or_else(|| {
            let label = Arc::new(Label::of(entry));
            let labels = &mut self.sinks.lock().labels;
            if labels.len() == CACHED_LABELS {
                labels.clear();
            }
            labels.insert(entry.id, label.clone());
            label
        })
    }

    #[cold]
    pub fn finish(&self, span: Span) {
        let (mut record, start) = *span.0;
        // These go to one entry each. One that was skipped does not mean that nobody heard the event.
        if record.listeners.is_empty() && matches!(record.kind, Kind::Async | Kind::Replay) {
            return;
        }
        record.usec = start.elapsed().as_secs_f64() * 1e6;
        self.keep(record);
    }

    /// Records an event that has no listener to be queued for.
    pub fn note_unheard(&self, event: &Event, depth: u32) {
        if let Some(span) = self.begin(event, if main_thread::is_current() { depth } else { 0 }) {
            self.keep(span.0.0);
        }
    }

    fn keep(&self, record: Record) {
        let (record, mut sinks) = (Arc::new(record), self.sinks.lock());
        if let Some(watch) = &mut sinks.watch {
            watch.add(&record);
        }
        if sinks.capacity > 0 {
            if sinks.trace.len() == sinks.capacity {
                sinks.trace.pop_front();
            }
            sinks.trace.push_back(record);
        }
    }
}
