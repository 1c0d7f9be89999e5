//! Events for later: async ones, one listener at a time, and deferred ones, whole.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use godot::builtin::Variant;
use parking_lot::Mutex;
use pubsub_core::queue::{self, Mark, Queue};
use pubsub_core::table::{Id, Route, Space};
use smallvec::SmallVec;

use super::dispatch::ignore_reply;
use super::event::Stored;
use super::{Bus, Event, Kind, Lease};
use crate::error::{Outcome, refuse};
use crate::ffi::ObjectId;
use crate::main_thread;
use crate::value::brief;
use crate::value::key::Key;

/// One flag for all buses, so that two of them cannot keep a frame from ending between them.
static IS_FLUSHING: AtomicBool = AtomicBool::new(false);

/// An async event, shared by its deliveries.
struct Noted {
    event: Stored,
    /// One from a worker gets it with its first delivery.
    serial: OnceLock<u64>,
    /// Kept between deliveries, so that `handled` stops the later ones.
    broadcast: Mutex<Option<Lease>>,
}

struct Deferred {
    kind: Kind,
    /// As they were when queued: an Object in the key may be freed by the flush.
    words: SmallVec<[u32; 4]>,
    event: Stored,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Flush {
    #[default]
    NotDue,
    Scheduled,
    /// Asked for during a flush in this frame.
    After(u64),
}

#[derive(Default)]
pub struct Queues {
    /// By id, so that an entry that is removed is released at once.
    deliveries: Queue<(Arc<Noted>, Id)>,
    deferred: Queue<Deferred>,
    flush: Flush,
    /// When each key's kept value was cleared, or all (`None`). One that a worker had queued by then is not kept.
    cleared_at: HashMap<Option<Box<[u32]>>, Mark>,
    /// How many async events have no serial number.
    pub unnumbered: u64,
}

impl Queues {
    /// Empties both. Drop the result after the lock.
    pub fn take_all(&mut self) -> impl Sized + use<> {
        (self.deliveries.take_all(), self.deferred.take_all())
    }

    pub fn note_cleared(&mut self, key: Option<&[u32]>) {
        if self.deferred.waiting() > 0 {
            self.cleared_at.insert(key.map(Box::from), self.deferred.mark());
        }
    }

    fn next_deferred(&mut self, mark: Mark) -> Option<Deferred> {
        let Some(mut next) = self.deferred.pop_before(mark) else {
            self.cleared_at.retain(|_, cleared| *cleared > mark);
            return None;
        };
        if next.kind == Kind::Sticky && !self.cleared_at.is_empty() {
            let marks = [None, Some(next.words[..].into())].map(|key| self.cleared_at.get(&key));
            if marks.into_iter().flatten().any(|&cleared| self.deferred.last_was_before(cleared)) {
                next.kind = Kind::Publish;
            }
        }
        Some(next)
    }

    pub fn pending(&self) -> usize {
        self.deliveries.waiting()
    }
}

fn refuse_full(key: &Variant, fix: &str) -> Outcome<()> {
    refuse(format!(
        "{} was not queued, as over {} entries would wait; {fix}.",
        brief::quoted(key),
        queue::LIMIT
    ))
}

impl Bus {
    pub(super) fn publish_async(&self, key: &Variant, args: &[&Variant]) -> Outcome<()> {
        let words = Key::read("event_key", key)?;
        let (event, mut route) = (Stored::new(key, args, ObjectId::NONE), Route::default());
        let mut state = self.state.lock();
        state.table.route(Space::Ordinary, words.words(), 0, &mut route);
        if !state.queues.deliveries.has_room_for(route.count()) {
            drop(state);
            return refuse_full(key, "call process or process_for, or set async_budget_usec");
        }
        let serial = if main_thread::is_current() {
            OnceLock::from(self.next_serial())
        } else {
            state.queues.unnumbered += 1;
            OnceLock::new()
        };
        let noted = Arc::new(Noted { event, serial, broadcast: Mutex::new(None) });
        route.in_order().for_each(|entry| state.queues.deliveries.push((noted.clone(), entry.id)));
        drop(state);
        if route.count() == 0 {
            self.tracer.note_unheard(
                &Event::new(Kind::Async, key, args, ObjectId::NONE, 0),
                self.nesting.depth(),
            );
        }
        Ok(())
    }

    pub(super) fn pending_count(&self) -> usize {
        self.state.lock().queues.pending()
    }

    /// Makes one delivery, and more while time is left.
    pub(super) fn process_for(&self, usec: u64) -> Outcome<usize> {
        main_thread::require()?;
        let budget = (usec > 0).then(|| (Instant::now(), Duration::from_micros(usec)));
        let mark = self.state.lock().queues.deliveries.mark();
        let mut made = 0;
        while let Some(heard) = self.deliver_next(mark) {
            made += heard;
            if made > 0 && budget.is_none_or(|(start, budget)| start.elapsed() >= budget) {
                break;
            }
        }
        Ok(made)
    }

    /// Takes one entry off the queue, and tells how many heard it: one or none.
    fn deliver_next(&self, mark: Mark) -> Option<usize> {
        // Asked first, so that a delivery that cannot be made stays in the queue.
        if !self.nesting.admits(|| "process()".into()) {
            return None;
        }
        let (noted, entry) = {
            let mut state = self.state.lock();
            let (noted, id) = state.queues.deliveries.pop_before(mark)?;
            (noted, state.table.get(id).cloned())
        };
        let serial = *noted.serial.get_or_init(|| {
            self.state.lock().queues.unnumbered -= 1;
            self.next_serial()
        });
        let args = noted.event.args();
        let event = Event::new(Kind::Async, &noted.event.key, &args, ObjectId::NONE, serial);
        if let Some(lease) = noted.broadcast.lock().clone() {
            event.broadcast.get_or_init(|| lease);
        }
        if entry.as_ref().is_some_and(|entry| !entry.listener.is_subscription()) {
            // Before the call, which may process the event's next delivery from inside.
            let lease = self.broadcast_of(&event).clone();
            let _former = noted.broadcast.lock().replace(lease);
        }
        Some(self.dispatch(&event, entry.as_deref().into_iter(), ignore_reply))
    }

    pub(super) fn publish_deferred(
        self: &Arc<Self>,
        key: &Variant,
        args: &[&Variant],
    ) -> Outcome<()> {
        self.defer(Kind::Deferred, ObjectId::NONE, Key::read("event_key", key)?.words(), key, args)
    }

    pub(super) fn defer(
        self: &Arc<Self>,
        kind: Kind,
        from: ObjectId,
        words: &[u32],
        key: &Variant,
        args: &[&Variant],
    ) -> Outcome<()> {
        let deferred = Deferred {
            kind,
            words: SmallVec::from_slice(words),
            event: Stored::new(key, args, from),
        };
        let mut state = self.state.lock();
        if !state.queues.deferred.has_room_for(1) {
            drop(state);
            return refuse_full(key, "publish fewer events per frame");
        }
        state.queues.deferred.push(deferred);
        if state.queues.flush == Flush::NotDue {
            if IS_FLUSHING.load(Relaxed) {
                state.queues.flush = Flush::After(main_thread::frame());
            } else {
                state.queues.flush = Flush::Scheduled;
                drop(state);
                self.later(Self::flush);
            }
        }
        Ok(())
    }

    /// Schedules the events that were held back for a new frame, and spends the async budget.
    pub(super) fn serve_queues(self: &Arc<Self>, frame: u64) {
        let mut state = self.state.lock();
        if matches!(state.queues.flush, Flush::After(held) if held != frame) {
            state.queues.flush = Flush::Scheduled;
            self.later(Self::flush);
        }
        drop(state);
        let budget = self.async_budget_usec.load(Relaxed);
        if budget > 0 {
            drop(self.process_for(budget));
        }
    }

    fn flush(self: &Arc<Self>) {
        IS_FLUSHING.store(true, Relaxed);
        let mark = {
            let queues = &mut self.state.lock().queues;
            queues.flush = Flush::NotDue;
            queues.deferred.mark()
        };
        let next = || self.state.lock().queues.next_deferred(mark);
        while let Some(Deferred { kind, words, event }) = next() {
            let words = Key::Borrowed(&words);
            match kind {
                Kind::Sticky => self.keep_and_deliver(&words, &event.key, &event.args()),
                _ => self.deliver_now(
                    kind,
                    ObjectId::of(&event.from),
                    &words,
                    &event.key,
                    &event.args(),
                    ignore_reply,
                ),
            }
        }
        IS_FLUSHING.store(false, Relaxed);
    }
}
