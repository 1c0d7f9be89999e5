//! Services by id.

use std::sync::Arc;

use godot::builtin::{Variant, VariantType};
use pubsub_core::shelf::WHOLE;
use pubsub_core::table::{Filter, Route, Space};

use super::dispatch::ignore_reply;
use super::waits::Wait;
use super::{Bus, Event, Kind, State};
use crate::error::{Outcome, Refusal};
use crate::ffi::{self, ObjectId, Value};
use crate::main_thread;
use crate::value::key::{self, Key};
use crate::value::read;

pub struct Service {
    pub value: Value,
    /// The value, if it is an object that can be freed while it is registered.
    mortal: ObjectId,
}

impl Service {
    pub fn is_dead(id: &[u32], service: &Self) -> bool {
        service.mortal.is_freed() || key::is_dead(id)
    }
}

impl State {
    #[inline]
    fn service(&self, id: &[u32]) -> Option<&Variant> {
        let service = self.services.get(id).filter(|service| !service.mortal.is_freed());
        service.map(|service| &service.value.0)
    }
}

impl Bus {
    pub(super) fn register_service(self: &Arc<Self>, id: &Variant, value: &Variant) -> Outcome<()> {
        let words = Key::read("service_id", id)?;
        let object = ObjectId::of(value);
        if read::is_null(value) || object.is_freed() || ffi::type_of(value) == VariantType::SIGNAL {
            return Err(Refusal::expected(
                "service",
                "any value but null, a freed Object or a Signal",
                value,
            ));
        }
        let mortal = if object.is_ref_counted() { ObjectId::NONE } else { object };
        let service = Service { value: value.into(), mortal };
        let mut waits = Route::default();
        let mut state = self.state.lock();
        let former = state.services.put(words.words(), service);
        let dead =
            state.services.needs_sweep().then(|| state.services.sweep(WHOLE, Service::is_dead));
        state.table.route(Space::Service, words.words(), 0, &mut waits);
        drop(state);
        if waits.count() > 0 {
            self.announce(words.words().to_vec());
        }
        drop((former, dead));
        Ok(())
    }

    /// Hands a service to those who wait for it, as soon as listeners may run.
    fn announce(self: &Arc<Self>, words: Vec<u32>) {
        let id = key::to_variant(&words);
        if !main_thread::is_current() || !self.may_nest(&id) {
            return self.later(|bus| bus.announce(words));
        }
        let mut waits = Route::default();
        let mut state = self.state.lock();
        let Some(service) = state.service(&words).cloned() else { return };
        state.table.route(Space::Service, &words, 0, &mut waits);
        drop(state);
        self.dispatch_whole(
            Event::new(Kind::Service, &id, &[&service], ObjectId::NONE, 0),
            waits.in_order(),
            ignore_reply,
        );
    }

    pub(super) fn unregister_service(&self, id: &Variant) -> Outcome<bool> {
        let words = Key::read("service_id", id)?;
        let former = self.state.lock().services.take(words.words());
        Ok(former.is_some_and(|service| !service.mortal.is_freed()))
    }

    #[inline]
    pub(super) fn get_service(&self, id: &Variant) -> Outcome {
        let words = Key::read("service_id", id)?;
        Ok(self.state.lock().service(words.words()).map_or_else(ffi::nil, ffi::copy))
    }

    pub(super) fn has_service(&self, id: &Variant) -> Outcome<bool> {
        let words = Key::read("service_id", id)?;
        Ok(self.state.lock().service(words.words()).is_some())
    }

    pub(super) fn wait_for_service(self: &Arc<Self>, id: &Variant, timeout: &Variant) -> Outcome {
        let (words, deadline) = (Key::read("service_id", id)?, Wait::deadline(timeout)?);
        // One lock for both, or a worker could register the service in between.
        let state = self.state.lock();
        if let Some(service) = state.service(words.words()) {
            return Ok(service.clone());
        }
        let wait = Wait::new(deadline, Variant::nil());
        self.add_locked(
            state,
            Space::Service,
            Filter::Exact(words.words()),
            0,
            wait.listener(ObjectId::NONE),
        )?;
        Ok(wait.signal())
    }
}
