//! `publish_and_wait`: a wait that ends when the listeners that await have finished.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use godot::builtin::{VarArray, Variant};
use godot::meta::ToGodot;
use pubsub_core::table::{Filter, Id, Space};

use super::waits::Wait;
use super::{Bus, Kind, later_if_alive};
use crate::error::{Outcome, Refusal, nothing};
use crate::ffi::{self, ObjectId, Value, name};
use crate::main_thread::{self, OnDrop};
use crate::value::callee::is_suspended;
use crate::value::key::Key;

/// The listeners that one `publish_and_wait` waits for.
struct Gathering {
    bus: Weak<Bus>,
    entry: Id,
    /// Their number, and one more while the event is being delivered.
    unfinished: AtomicUsize,
}

impl Gathering {
    /// Waits for the coroutine whose reply belongs at `position`.
    fn follow(self: &Arc<Self>, coroutine: &Variant, position: usize) {
        self.unfinished.fetch_add(1, Relaxed);
        let (gathering, has_finished) = (self.clone(), Arc::new(AtomicBool::new(false)));
        // A coroutine is dropped, with this connection, when its object or what it awaits is freed.
        let dropped = OnDrop(Some({
            let (gathering, has_finished) = (self.clone(), has_finished.clone());
            move || {
                if !has_finished.load(Relaxed) {
                    later_if_alive(gathering.bus.clone(), move |_| {
                        gathering.finish(position, None)
                    });
                }
            }
        }));
        let on_completed = ffi::callable(move |args| {
            let (_keep, gathering, reply) =
                (&dropped, gathering.clone(), args.first().copied().map(Value::from));
            has_finished.store(true, Relaxed);
            nothing(main_thread::soon(move || gathering.finish(position, reply)))
        });
        ObjectId::of(coroutine).connect(name!("completed"), &on_completed, false);
    }

    fn finish(&self, position: usize, reply: Option<Value>) {
        let Some(bus) = self.bus.upgrade() else { return };
        let wait =
            bus.state.lock().table.get(self.entry).and_then(|entry| entry.listener.wait().cloned());
        let Some(wait) = wait else { return };
        if let Some(reply) = &reply {
            wait.with_fallback(|replies| replies.to::<VarArray>().set(position, &reply.0));
        }
        if self.unfinished.fetch_sub(1, Relaxed) == 1 {
            bus.remove(self.entry);
            wait.end_with(None);
        }
    }
}

impl Bus {
    pub(super) fn publish_and_wait(
        self: &Arc<Self>,
        key: &Variant,
        args: &[&Variant],
        timeout: &Variant,
    ) -> Outcome {
        let mut replies = VarArray::new();
        let refused = |refusal: Refusal| refusal.answering(VarArray::new());
        let (key, payload) = (key.clone(), args.first().copied().cloned());
        let (words, deadline) = (
            Key::read("event_key", &key).map_err(refused)?,
            Wait::deadline(timeout).map_err(refused)?,
        );
        // In the table before any listener runs, so that a `clear()` from one of them ends it.
        let wait = Wait::new(deadline, replies.to_variant());
        let entry = self
            .add(Space::Silent, Filter::Everything, 0, wait.listener(ObjectId::NONE))
            .map_err(refused)?;
        let gathering = Arc::new(Gathering {
            bus: Arc::downgrade(self),
            entry,
            unfinished: AtomicUsize::new(1),
        });
        self.deliver_now(
            Kind::Awaited,
            ObjectId::NONE,
            &words,
            &key,
            payload.as_ref().as_slice(),
            |_, reply| {
                if is_suspended(&reply) {
                    gathering.follow(&reply, replies.len());
                    replies.push(&Variant::nil());
                } else {
                    replies.push(&reply);
                }
            },
        );
        gathering.finish(0, None);
        Ok(if wait.has_ended() { replies.to_variant() } else { wait.signal() })
    }
}
