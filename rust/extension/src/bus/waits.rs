//! Waits. Each is an entry in the table, and a Signal for the script to await.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::builtin::{Signal, StringName, Variant};
use godot::classes::Object;
use godot::meta::ToGodot;
use parking_lot::Mutex;
use pubsub_core::table::Space;

use super::listener::Terms;
use super::subscribe::Topic;
use super::{Action, Bus, Listener};
use crate::error::Outcome;
use crate::ffi::{self, Class, NativeClass, ObjectId, Origin, Parameter, Shared, Value, name};
use crate::main_thread;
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
    /// For a wait for a Signal. Godot removes this one-shot connection when the next emission begins.
    marker: Option<Marker>,
}

struct Marker {
    signal: Value,
    callable: Value,
}

impl Marker {
    fn connect(signal: &Variant) -> Self {
        let callable = ffi::callable(|_| Variant::nil());
        read::as_signal(signal)
            .iter()
            .for_each(|(source, name)| source.connect(name, &callable, true));
        Self { signal: signal.into(), callable: Shared(callable.to_variant()) }
    }

    fn is_connected(&self) -> bool {
        read::as_signal(&self.signal).is_some_and(|(source, _)| source.exists())
            && self.signal.to::<Signal>().is_connected(&self.callable.to())
    }
}

impl Pending {
    fn resume(self, result: Option<&Variant>) {
        if let Some(marker) = self.marker.as_ref().filter(|marker| marker.is_connected()) {
            marker.signal.to::<Signal>().disconnect(&marker.callable.to());
        }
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
        let pending = Mutex::new(Some(Pending {
            emitter: Shared(object),
            fallback: Shared(fallback),
            marker: None,
        }));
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

    /// Whether it waits for a Signal that has not begun an emission since. One that is forwarded now
    /// is then the emission during which the wait began.
    pub fn is_before_next_emission(&self) -> bool {
        let pending = self.pending.lock();
        pending
            .as_ref()
            .and_then(|pending| pending.marker.as_ref())
            .is_some_and(Marker::is_connected)
    }

    /// Changes the result that it has if no event comes. Does nothing once it has ended.
    pub fn with_fallback(&self, change: impl FnOnce(&Variant)) {
        if let Some(pending) = &*self.pending.lock() {
            change(&pending.fallback);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.pending.lock().is_none()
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
        if let Some(pending) = wait.pending.lock().as_mut() {
            pending.marker = topic.signal.as_ref().map(|_| Marker::connect(key));
        }
        self.add(Space::Ordinary, topic.filter(), 0, wait.listener(topic.sender()))?;
        Ok(wait.signal())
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
