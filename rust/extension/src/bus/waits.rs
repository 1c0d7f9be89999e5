//! Waits. Each is an entry in the table, and a Signal for the script to await.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use godot::builtin::{StringName, VarArray, Variant};
use godot::classes::Object;
use godot::meta::ToGodot;
use parking_lot::Mutex;
use pubsub_core::table::{Filter, Id, Space};

use super::listener::Terms;
use super::subscribe::Topic;
use super::{Action, Bus, Kind, Listener, later_if_alive};
use crate::error::{Outcome, nothing};
use crate::ffi::{self, Class, NativeClass, ObjectId, Origin, Parameter, Shared, Value, name};
use crate::main_thread::{self, OnDrop};
use crate::value::callee::is_suspended;
use crate::value::key::Key;
use crate::value::read;

/// The object whose signal one wait hands out.
pub struct WaitSignal;

impl NativeClass for WaitSignal {
    const ORIGIN: Origin = Origin::Internal;

    fn class_name() -> &'static StringName {
        name!("PubSubWait")
    }

    fn base_class() -> &'static StringName {
        name!("RefCounted")
    }

    fn declare(class: &Class<Self>) {
        class.signal(name!("ended"), [Parameter::any("result")]);
    }

    fn create(_id: ObjectId) -> Arc<Self> {
        Arc::new(Self)
    }
}

pub struct Wait {
    pub deadline: Option<Instant>,
    emitter: ObjectId,
    began_in_frame: u64,
    /// Taken by whatever ends the wait, so that it ends once.
    pending: Mutex<Option<Pending>>,
}

struct Pending {
    emitter: Value,
    /// The result if no event comes.
    fallback: Value,
}

impl Pending {
    fn resume(self, result: Option<&Variant>) {
        ObjectId::of(&self.emitter).emit(name!("ended"), [result.unwrap_or(&self.fallback)]);
    }
}

impl Wait {
    /// Checks that a wait may begin. None is no timeout, or one too long for the clock.
    pub fn deadline(timeout: &Variant) -> Outcome<Option<Instant>> {
        main_thread::require()?;
        let length = Duration::try_from_secs_f64(read::seconds("timeout", timeout)?).ok();
        Ok(length
            .filter(|length| !length.is_zero())
            .and_then(|length| Instant::now().checked_add(length)))
    }

    pub fn new(deadline: Option<Instant>, fallback: Variant) -> Arc<Self> {
        let (object, _) = ffi::instantiate::<WaitSignal>();
        let (emitter, began_in_frame) = (ObjectId::of(&object), main_thread::frame());
        let pending =
            Mutex::new(Some(Pending { emitter: Shared(object), fallback: Shared(fallback) }));
        Arc::new(Self { deadline, emitter, began_in_frame, pending })
    }

    pub fn listener(self: &Arc<Self>, from: ObjectId) -> Listener {
        Listener::new(Action::Wait(self.clone()), Terms::from_sender(from))
    }

    pub fn signal(&self) -> Variant {
        ffi::field(&self.emitter.to_variant(), name!("ended")).unwrap_or_default()
    }

    /// Resumes the waiter with `result`, or else with the fallback. Only on the main thread.
    pub fn end_with(&self, result: Option<&Variant>) {
        let pending = self.pending.lock().take();
        pending.into_iter().for_each(|pending| pending.resume(result));
    }

    /// Whether nothing awaits it any more. The `await` follows the call, so its own frame is spared.
    pub fn is_abandoned(&self, frame: u64) -> bool {
        frame != self.began_in_frame
            && self
                .emitter
                .get::<Object>()
                .is_none_or(|emitter| !emitter.has_connections(name!("ended")))
    }
}

/// However a wait leaves the table, its waiter is not left hanging.
impl Drop for Wait {
    fn drop(&mut self) {
        if let Some(pending) = self.pending.get_mut().take() {
            main_thread::later(|| pending.resume(None));
        }
    }
}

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
        if let (Some(pending), Some(reply)) = (&*wait.pending.lock(), &reply) {
            pending.fallback.to::<VarArray>().set(position, &reply.0);
        }
        if self.unfinished.fetch_sub(1, Relaxed) == 1 {
            bus.remove(self.entry);
            wait.end_with(None);
        }
    }
}

impl Bus {
    pub(super) fn wait_for(
        self: &Arc<Self>,
        key: &Variant,
        timeout: &Variant,
        default: &Variant,
    ) -> Outcome {
        let (topic, deadline) = (Topic::read(Space::Ordinary, key)?, Wait::deadline(timeout)?);
        if topic.signal.is_some() {
            self.forward(key)?;
        }
        let wait = Wait::new(deadline, default.clone());
        self.add(Space::Ordinary, topic.filter(), 0, wait.listener(topic.sender()))?;
        Ok(wait.signal())
    }

    pub(super) fn publish_and_wait(
        self: &Arc<Self>,
        key: &Variant,
        args: &[&Variant],
        timeout: &Variant,
    ) -> Outcome {
        let mut replies = VarArray::new();
        let refused = |refusal: crate::error::Refusal| refusal.answering(VarArray::new());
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
        let is_over = wait.pending.lock().is_none();
        Ok(if is_over { replies.to_variant() } else { wait.signal() })
    }

    pub(super) fn end_overdue_waits(&self) {
        if self.state.lock().wait_deadlines.is_empty() {
            return;
        }
        let now = Instant::now();
        let take_next = || {
            let mut state = self.state.lock();
            let &(_, id) = state.wait_deadlines.first().filter(|(deadline, _)| *deadline <= now)?;
            state.remove(id)
        };
        while let Some(entry) = take_next() {
            entry.listener.wait().iter().for_each(|wait| wait.end_with(None));
        }
    }
}
