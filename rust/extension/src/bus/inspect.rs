//! Looking inside a bus, for scripts and for the debugger.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use godot::builtin::{VarDictionary, Variant, vdict};
use godot::meta::ToGodot;
use pubsub_core::shelf::WHOLE;
use pubsub_core::table::{Filter, Route, Space};

use super::listener::Shape;
use super::{Action, Bus, Entry, State};
use crate::error::Outcome;
use crate::ffi::{self, ObjectId, Type};
use crate::main_thread;
use crate::value::key::{self, Key};

/// The numbers of a bus. The counts may include entries that the sweep has not reached.
#[derive(Default)]
pub struct Counts {
    pub subscriptions: usize,
    pub pending: usize,
    pub published: u64,
}

/// An entry, with what only the table knows of it.
pub struct Listed {
    pub entry: Arc<Entry>,
    pub kind: &'static str,
    /// The key or pattern; `""` for everything.
    pub filter: Variant,
}

impl State {
    fn list(&self, entry: &Entry) -> Option<Listed> {
        let (space, filter) = self.table.filter_of(entry.id)?;
        let kind = match (&entry.listener.action, space, filter) {
            (Action::Wait(_), ..) => "wait",
            (Action::Broker(_), ..) => "broker",
            (Action::Call(_, Shape::Broadcast), ..) => "receiver",
            (_, Space::Instant, _) => "instant",
            (.., Filter::Exact(_)) => "exact",
            (.., Filter::Pattern(_)) => "pattern",
            (.., Filter::Everything) => "all",
        };
        Some(Listed {
            entry: self.table.get(entry.id)?.clone(),
            kind,
            filter: match space {
                Space::Silent => "(publish_and_wait)".to_variant(),
                _ => key::to_variant(filter.words()),
            },
        })
    }
}

impl Bus {
    pub(super) fn get_subscribers(&self, key: &Variant) -> Outcome {
        let (words, mut route) = (Key::read("event_key", key)?, Route::default());
        let listed: Vec<_> = {
            let mut state = self.state.lock();
            state.table.route(Space::Ordinary, words.words(), 0, &mut route);
            route.in_order().filter_map(|entry| state.list(entry)).collect()
        };
        let frame = main_thread::frame();
        let living = listed.iter().filter(|listed| {
            !listed.entry.listener.is_gone() && !listed.entry.listener.is_dead(frame)
        });
        Ok(ffi::typed_array(
            Type::Dictionaries,
            living.map(|listed| self.describe(listed, key).to_variant()),
        ))
    }

    fn describe(&self, Listed { entry, kind, filter }: &Listed, key: &Variant) -> VarDictionary {
        let listener = match &entry.listener.action {
            Action::Call(callee, Shape::Object) => callee.object.to_variant(),
            Action::Call(callee, _) => callee.to_variant(),
            Action::Wait(_) => Variant::nil(),
            Action::Broker(_) => self.get_broker(),
        };
        vdict! {
            "id" => entry.id as i64,
            "kind" => *kind,
            "listener" => &listener,
            "owner" => &entry.listener.owner_id().to_variant(),
            "name" => &key::to_variant(entry.listener.receiver_name().unwrap_or_default()),
            "filter" => if *kind == "exact" { key } else { filter },
            "priority" => entry.priority,
        }
    }

    pub(super) fn get_stats(&self) -> Variant {
        self.sweep(WHOLE);
        let counts = self.counts();
        let state = self.state.lock();
        let stats = vdict! {
            "subscriptions" => counts.subscriptions as i64,
            "services" => state.services.iter().len() as i64,
            "sticky" => state.sticky.iter().len() as i64,
            "pending" => counts.pending as i64,
            "published" => counts.published as i64,
            "delivered" => self.delivered.load(Relaxed) as i64,
        };
        stats.to_variant()
    }

    pub fn counts(&self) -> Counts {
        let state = self.state.lock();
        Counts {
            subscriptions: state.table.count(),
            pending: state.queues.pending(),
            published: self.last_serial.load(Relaxed) + state.queues.unnumbered,
        }
    }

    /// Up to `limit` entries.
    pub fn list_entries(&self, limit: usize) -> Vec<Listed> {
        let state = self.state.lock();
        state.table.entries().take(limit).filter_map(|entry| state.list(entry)).collect()
    }

    /// Up to `limit` services, then as many kept values, each with its id or key.
    pub fn list_values(&self, limit: usize) -> [Vec<(Variant, Variant)>; 2] {
        let state = self.state.lock();
        let services = state
            .services
            .iter()
            .take(limit)
            .map(|(id, service)| (key::to_variant(id), service.value.0.clone()));
        let sticky: Vec<_> =
            state.sticky.iter().take(limit).map(|(_, kept)| kept.clone()).collect();
        let services: Vec<_> = services.collect();
        drop(state);
        let sticky = sticky.iter().map(|kept| {
            (kept.key.to_variant(), kept.payload.as_deref().cloned().unwrap_or_default())
        });
        let is_alive = |(_, value): &(_, Variant)| !ObjectId::of(value).is_freed();
        [services.into_iter().filter(is_alive).collect(), sticky.collect()]
    }
}
