//! What the table holds for each subscription, receiver, wait and broker.

use std::sync::Arc;

use pubsub_core::table::{self, Identity};

use super::sticky::CatchUp;
use super::waits::Wait;
use crate::broker::Broker;
use crate::ffi::ObjectId;
use crate::value::callee::Callee;

pub type Entry = table::Entry<Listener>;

pub struct Listener {
    pub action: Action,
    /// Boxed and mostly absent, so that a plain subscription is small and quick to check.
    pub terms: Option<Box<Terms>>,
    function: u32,
    form: u32,
}

pub enum Action {
    Call(Callee, Shape),
    Wait(Arc<Wait>),
    Broker(Arc<Broker>),
}

/// What a callee is passed.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Arguments,
    KeyAndPayload,
    /// The same, for a listener that was given as an Object.
    Object,
    /// Which makes it a receiver.
    Broadcast,
}

/// What limits a listener, beyond its key.
#[derive(Default)]
pub struct Terms {
    /// None where it is the callee's own object.
    pub owner: ObjectId,
    pub from: ObjectId,
    pub when: Option<Callee>,
    pub once: bool,
    pub receiver_name: Option<Box<[u32]>>,
    pub catch_up: Option<CatchUp>,
}

impl Terms {
    pub fn from_sender(from: ObjectId) -> Self {
        Self { from, ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        !(self.owner.is_some() || self.from.is_some() || self.once)
            && self.when.is_none()
            && self.receiver_name.is_none()
    }
}

impl Listener {
    #[inline]
    pub fn new(action: Action, mut terms: Terms) -> Self {
        let identity = match &action {
            // An Object is another listener than its `event_published` as a Callable.
            Action::Call(callee, Shape::Object) => Identity { form: u32::MAX, ..callee.identity() },
            Action::Call(callee, _) => callee.identity(),
            _ => Identity::default(),
        };
        if terms.owner.0 == identity.object {
            terms.owner = ObjectId::NONE;
        }
        let terms = (!terms.is_empty()).then(|| Box::new(terms));
        Self { action, terms, function: identity.function, form: identity.form }
    }

    pub fn callee(&self) -> Option<&Callee> {
        if let Action::Call(callee, _) = &self.action { Some(callee) } else { None }
    }

    pub fn wait(&self) -> Option<&Arc<Wait>> {
        if let Action::Wait(wait) = &self.action { Some(wait) } else { None }
    }

    pub fn is_subscription(&self) -> bool {
        matches!(
            self.action,
            Action::Call(_, Shape::Arguments | Shape::KeyAndPayload | Shape::Object)
        )
    }

    pub fn receiver_name(&self) -> Option<&[u32]> {
        self.terms.as_ref()?.receiver_name.as_deref()
    }

    fn object(&self) -> ObjectId {
        self.callee().map_or(ObjectId::NONE, |callee| callee.object)
    }

    pub fn owner_id(&self) -> ObjectId {
        self.terms
            .as_ref()
            .map(|terms| terms.owner)
            .filter(|owner| owner.is_some())
            .unwrap_or(self.object())
    }

    pub fn sender_id(&self) -> ObjectId {
        self.terms.as_ref().map_or(ObjectId::NONE, |terms| terms.from)
    }

    /// Whether it or its owner is freed or queued for deletion.
    pub fn is_gone(&self) -> bool {
        self.object().is_gone() || self.terms.as_ref().is_some_and(|terms| terms.owner.is_gone())
    }

    /// Whether it can never be called again. Runs no script, so it may be asked under the lock.
    pub fn is_dead(&self, frame: u64) -> bool {
        let condition = self.terms.as_ref().and_then(|terms| terms.when.as_ref());
        self.object().is_freed()
            || self
                .terms
                .as_ref()
                .is_some_and(|terms| terms.owner.is_freed() || terms.from.is_freed())
            || condition.is_some_and(|when| when.object.is_freed())
            || self.wait().is_some_and(|wait| wait.is_abandoned(frame))
    }

    /// What the debugger and traces call it.
    pub fn describe(&self) -> String {
        match &self.action {
            Action::Call(callee, _) => callee.describe(),
            Action::Wait(_) => "a wait".into(),
            Action::Broker(_) => "the broker".into(),
        }
    }
}

impl table::Listener for Listener {
    fn identity(&self) -> Identity {
        Identity { object: self.object().0, function: self.function, form: self.form }
    }

    fn owner(&self) -> u64 {
        self.owner_id().0
    }

    fn sender(&self) -> u64 {
        self.sender_id().0
    }

    fn holds_values(&self) -> bool {
        let when = self.terms.as_ref().and_then(|terms| terms.when.as_ref());
        self.callee().is_none_or(Callee::holds_values) || when.is_some_and(Callee::holds_values)
    }
}
