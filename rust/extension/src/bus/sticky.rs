//! Kept values, and bringing later subscribers up to date with them.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::builtin::Variant;

use parking_lot::Mutex;
use pubsub_core::shelf::WHOLE;
use pubsub_core::table::{Filter, Id, Route, Space};

use super::dispatch::ignore_reply;
use super::event::with_copies;
use super::{Bus, Event, Kind, State};
use crate::error::{Outcome, nothing};
use crate::ffi::{self, ObjectId, Value, name};
use crate::main_thread;
use crate::value::kept_key::KeptKey;
use crate::value::key::{self, Key};
use crate::value::read;

pub struct Kept {
    pub key: KeptKey,
    /// None if it was published without an argument.
    pub payload: Option<Value>,
    serial: u64,
    is_replaced: AtomicBool,
    is_cleared: AtomicBool,
}

/// For an entry that has yet to get the kept values.
#[derive(Default)]
pub struct CatchUp {
    is_done: AtomicBool,
    /// The serial numbers of kept values for which it has meanwhile heard the same or a newer event.
    outdated: Mutex<HashSet<u64>>,
}

impl State {
    #[inline]
    pub(super) fn kept_for<'s>(
        &'s self,
        filter: Filter<'s>,
    ) -> impl Iterator<Item = &'s Arc<Kept>> {
        let (exact, scanned) = match filter {
            Filter::Exact(words) => (self.sticky.get(words), 0),
            _ => (None, usize::MAX),
        };
        let matching = self
            .sticky
            .iter()
            .take(scanned)
            .filter(move |(words, _)| filter.accepts(words) && !key::is_dead(words));
        exact.into_iter().chain(matching.map(|(_, kept)| kept))
    }

    /// Forgets all kept values. Drop the result after the lock.
    pub(super) fn take_sticky(&mut self) -> impl Sized + use<> {
        self.sticky.iter().for_each(|(_, kept)| kept.is_cleared.store(true, Relaxed));
        self.queues.note_cleared(None);
        std::mem::take(&mut self.sticky)
    }
}

impl Bus {
    pub(super) fn publish_sticky(
        self: &Arc<Self>,
        key: &Variant,
        args: &[&Variant],
    ) -> Outcome<()> {
        let words = Key::read("event_key", key)?;
        if !main_thread::is_current() {
            return self.defer(Kind::Sticky, ObjectId::NONE, words.words(), key, args);
        }
        self.keep_and_deliver(&words, key, args);
        Ok(())
    }

    pub(super) fn keep_and_deliver(&self, words: &Key, key: &Variant, args: &[&Variant]) {
        if !self.may_nest(key) {
            return;
        }
        let (kept_key, payload) =
            (KeptKey::new(words.words(), key), args.first().copied().map(Value::from));
        let mut route = Route::default();
        let mut state = self.state.lock();
        // Under one lock with keeping it, so that a worker's subscription gets the value exactly once.
        state.table.route(Space::Ordinary, words.words(), 0, &mut route);
        let serial = self.next_serial();
        let (is_replaced, is_cleared) = Default::default();
        let kept = Arc::new(Kept { key: kept_key, payload, serial, is_replaced, is_cleared });
        let former = state.sticky.put(words.words(), kept.clone());
        let dead = state
            .sticky
            .needs_sweep()
            .then(|| state.sticky.sweep(WHOLE, |words, _| key::is_dead(words)));
        drop(state);
        former.iter().for_each(|former| former.is_replaced.store(true, Relaxed));
        with_copies(words, key, args, |key, args| {
            let mut event = Event::new(Kind::Sticky, key, args, ObjectId::NONE, serial);
            event.superseded = Some(&kept.is_replaced);
            self.dispatch_whole(event, route.in_order(), ignore_reply);
        });
        drop((former, dead));
    }

    #[inline]
    pub(super) fn get_sticky(&self, key: &Variant, default: &Variant) -> Outcome {
        let words = Key::read("event_key", key)?;
        Ok(match self.state.lock().sticky.get(words.words()) {
            Some(kept) => {
                kept.payload.as_ref().map(|payload| payload.0.clone()).unwrap_or_default()
            }
            None => default.clone(),
        })
    }

    pub(super) fn clear_sticky(&self, key: &Variant) -> Outcome<()> {
        if read::is_null(key) {
            let _all = self.state.lock().take_sticky();
            return Ok(());
        }
        let words = Key::read("event_key", key)?;
        let former = {
            let mut state = self.state.lock();
            state.queues.note_cleared(Some(words.words()));
            state.sticky.take(words.words())
        };
        former.iter().for_each(|former| former.is_cleared.store(true, Relaxed));
        Ok(())
    }

    pub(super) fn catch_up_when_ready(self: &Arc<Self>, id: Id, owner: ObjectId) {
        let unready = owner.node().filter(|node| !node.is_node_ready());
        // A worker may connect to a node that is outside the tree, such as a scene that it is making.
        match unready {
            Some(node) if main_thread::is_current() || !node.is_inside_tree() => {
                let bus = Arc::downgrade(self);
                let on_ready = ffi::callable(move |_| {
                    nothing(bus.upgrade().iter().for_each(|bus| bus.catch_up(id)))
                });
                owner.connect(name!("ready"), &on_ready, true);
            }
            _ if main_thread::is_current() => self.catch_up(id),
            _ => self.later(move |bus| bus.catch_up_when_ready(id, owner)),
        }
    }

    fn catch_up(self: &Arc<Self>, id: Id) {
        let state = self.state.lock();
        let (Some(entry), Some((_, filter))) = (state.table.get(id), state.table.filter_of(id))
        else {
            return;
        };
        let (entry, mut values) =
            (entry.clone(), state.kept_for(filter).cloned().collect::<Vec<_>>());
        drop(state);
        let Some(catch_up) =
            entry.listener.terms.as_ref().and_then(|terms| terms.catch_up.as_ref())
        else {
            return;
        };
        values.sort_unstable_by_key(|kept| kept.serial);
        for kept in values {
            if kept.is_replaced.load(Relaxed)
                || kept.is_cleared.load(Relaxed)
                || catch_up.outdated.lock().contains(&kept.serial)
            {
                continue;
            }
            let (key, payload) = (kept.key.to_variant(), kept.payload.as_deref());
            if !main_thread::is_current() {
                return self.later(move |bus| bus.catch_up(id));
            }
            // Refused like any event. Trying again would never end for one that subscribes anew.
            if !self.may_nest(&key) {
                break;
            }
            let event =
                Event::new(Kind::Replay, &key, payload.as_slice(), ObjectId::NONE, kept.serial);
            self.dispatch_whole(event, std::iter::once(&*entry), ignore_reply);
        }
        catch_up.is_done.store(true, Relaxed);
        // An outer event may be one of those values, and have yet to reach the entry.
        if self.nesting.depth() == 0 {
            *catch_up.outdated.lock() = HashSet::new();
        }
    }

    /// Whether an event is news to an entry. If so, it will not get an older value of that key.
    #[inline]
    pub(super) fn note_heard(&self, catch_up: &CatchUp, event: &Event) -> bool {
        if event.kind == Kind::Sticky && catch_up.outdated.lock().contains(&event.serial) {
            return false;
        }
        if !catch_up.is_done.load(Relaxed)
            && let Ok(words) = Key::read("", event.key)
        {
            let serial = self.state.lock().sticky.get(words.words()).map(|kept| kept.serial);
            catch_up.outdated.lock().extend(serial.filter(|&serial| serial <= event.serial));
        }
        true
    }
}
