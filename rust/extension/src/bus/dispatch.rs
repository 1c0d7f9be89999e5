//! The one loop that delivers events.

use std::sync::atomic::Ordering::Relaxed;

use godot::builtin::{Variant, VariantType};
use pubsub_core::nesting;

use super::listener::{Shape, Terms};
use super::{Action, Bus, Entry, Event, Kind};
use crate::error::Refusal;
use crate::ffi::{self, CallError, NativeClass};
use crate::value::brief;
use crate::value::callee::{Callee, is_suspended};

/// What became of one entry.
enum Delivery {
    Skipped,
    Heard,
    Replied(Variant),
}

impl Bus {
    /// Whether an event may start at this depth. If not, the outermost one reports the overflow.
    #[inline(always)]
    pub(super) fn may_nest(&self, key: &Variant) -> bool {
        self.nesting.admits(|| brief::quoted(key))
    }

    /// Delivers to each entry that is still there at its turn, and returns how many heard it. Only
    /// on the main thread, after [`Self::may_nest`].
    #[inline(always)]
    pub(super) fn dispatch<'e>(
        &self,
        event: &Event,
        entries: impl Iterator<Item = &'e Entry>,
        mut on_reply: impl FnMut(&Entry, Variant),
    ) -> usize {
        let mut span = self.tracer.begin(event, self.nesting.depth());
        self.nesting.enter();
        let mut heard = 0;
        for entry in entries {
            if event.is_stopped() {
                break;
            }
            if !entry.is_live()
                || entry
                    .listener
                    .terms
                    .as_ref()
                    .is_some_and(|terms| !self.admits(entry, terms, event))
            {
                continue;
            }
            // Before the call, which may free the listener.
            let label = span.as_ref().map(|_| self.tracer.label(entry));
            match self.deliver(entry, event) {
                Delivery::Skipped => continue,
                Delivery::Heard => {}
                Delivery::Replied(reply) => on_reply(entry, reply),
            }
            heard += 1;
            if let (Some(span), Some(label)) = (&mut span, label) {
                span.heard_by(label);
            }
            if event.kind == Kind::Random {
                break;
            }
        }
        self.delivered.store(self.delivered.load(Relaxed) + heard as u64, Relaxed);
        if let Some(span) = span {
            self.tracer.finish(span);
        }
        if let Some(chain) = self.nesting.leave(|| brief::quoted(event.key)) {
            report_overflow(event, &chain);
        }
        heard
    }

    /// Delivers an event that is over afterwards.
    #[inline(always)]
    pub(super) fn dispatch_whole<'e>(
        &self,
        mut event: Event,
        entries: impl Iterator<Item = &'e Entry>,
        on_reply: impl FnMut(&Entry, Variant),
    ) -> usize {
        let heard = self.dispatch(&event, entries, on_reply);
        if let Some(lease) = event.broadcast.take() {
            self.recycle(lease);
        }
        heard
    }

    fn admits(&self, entry: &Entry, terms: &Terms, event: &Event) -> bool {
        if terms.owner.is_gone() {
            self.remove(entry.id);
            return false;
        }
        if let Some(when) = &terms.when {
            let is_met = !entry.listener.is_gone() && self.is_met(entry, when, event);
            // The condition is a script, so anything may have changed.
            if !is_met || !entry.is_live() || terms.owner.is_gone() || event.is_stopped() {
                return false;
            }
        }
        terms.catch_up.as_ref().is_none_or(|catch_up| self.note_heard(catch_up, event))
            && (!terms.once || self.remove(entry.id))
    }

    fn is_met(&self, entry: &Entry, when: &Callee, event: &Event) -> bool {
        if when.is_can_process() {
            return when.object.can_process();
        }
        match when.call(&[]) {
            Ok(answer) if !is_suspended(&answer) => return answer.booleanize(),
            Ok(_) => report(
                event,
                format!("the `when` condition {} awaits; make it answer at once.", when.describe()),
            ),
            Err(CallError::Gone) => drop(self.remove(entry.id)),
            Err(error) => {
                report(event, format!("the `when` condition {}", when.explain(error, &[])))
            }
        }
        false
    }

    #[inline(always)]
    fn deliver(&self, entry: &Entry, event: &Event) -> Delivery {
        match &entry.listener.action {
            Action::Call(callee, Shape::Arguments) => self.call(entry, callee, event, event.args),
            Action::Call(callee, Shape::KeyAndPayload | Shape::Object) => {
                self.call(entry, callee, event, &[event.key, event.payload()])
            }
            Action::Call(callee, Shape::Broadcast) => {
                let delivery =
                    self.call(entry, callee, event, &[self.broadcast_of(event).object()]);
                if matches!(&delivery, Delivery::Replied(reply) if ffi::type_of(reply) == VariantType::BOOL && reply.booleanize())
                {
                    self.remove(entry.id);
                }
                delivery
            }
            Action::Wait(wait)
                if event.kind == Kind::Forwarded && wait.is_before_next_emission() =>
            {
                Delivery::Skipped
            }
            Action::Wait(wait) => {
                self.remove(entry.id);
                wait.end_with(Some(event.payload()));
                Delivery::Heard
            }
            Action::Broker(broker)
                if broker.react(event, || self.broadcast_of(event), || entry.is_live()) =>
            {
                Delivery::Heard
            }
            Action::Broker(_) => Delivery::Skipped,
        }
    }

    #[inline(always)]
    fn call(&self, entry: &Entry, callee: &Callee, event: &Event, args: &[&Variant]) -> Delivery {
        match callee.call(args) {
            Ok(reply) => Delivery::Replied(reply),
            Err(error) => self.failed(entry, event, error, || callee.explain(error, args)),
        }
    }

    #[cold]
    fn failed(
        &self,
        entry: &Entry,
        event: &Event,
        error: CallError,
        explain: impl FnOnce() -> String,
    ) -> Delivery {
        if error == CallError::Gone {
            self.remove(entry.id);
            return Delivery::Skipped;
        }
        report(event, format!("the listener {}", explain()));
        Delivery::Replied(Variant::nil())
    }
}

#[inline]
pub(super) fn ignore_reply(_entry: &Entry, reply: Variant) {
    ffi::release(reply);
}

/// Prints an error about one delivery of an event.
#[cold]
pub fn report(event: &Event, problem: String) {
    Refusal::new(problem)
        .within(format!("event {}", brief::quoted(event.key)))
        .report(Bus::class_name(), event.kind.names().1);
}

#[cold]
fn report_overflow(event: &Event, chain: &[String]) {
    let (limit, chain) = (nesting::LIMIT, chain.join(" -> "));
    let fix = "Break the loop, or use publish_deferred for one step of it";
    report(
        event,
        format!(
            "events are nested over {limit} levels deep, so the innermost were dropped. {fix}: {chain}"
        ),
    );
}
