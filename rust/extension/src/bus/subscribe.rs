//! Adding subscriptions, receivers and the broker.

use std::sync::Arc;

use godot::builtin::{StringName, Variant, VariantType};
use godot::classes::{Object, Os};
use godot::meta::ToGodot;
use godot::obj::Singleton;
use parking_lot::MutexGuard;
use pubsub_core::shelf::WHOLE;
use pubsub_core::table::{self, Filter, Id, Space};

use super::listener::{Shape, Terms};
use super::sticky::CatchUp;
use super::{Action, Bus, Listener, State};
use crate::broker::Broker;
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, ObjectId, name};
use crate::value::brief;
use crate::value::callee::Callee;
use crate::value::key::Key;
use crate::value::read::{self, Fields};

const OPTIONS: [&str; 6] = ["priority", "once", "from", "when", "with_key", "owner"];
/// A receiver has its owner as an argument, and its key in the broadcast.
const RECEIVER_OPTIONS: &[&str] = OPTIONS.split_at(4).0;

#[derive(Default)]
struct Options {
    priority: i64,
    with_key: bool,
    terms: Terms,
}

impl Options {
    #[inline]
    fn read(known: &[&'static str], given: &[&Variant]) -> Outcome<Self> {
        if given.is_empty() {
            return Ok(Self::default());
        }
        let fields = Fields::options(known, given)?;
        let terms = Terms {
            owner: fields.get("owner", read::object)?.unwrap_or_default(),
            from: fields.get("from", read::object)?.unwrap_or_default(),
            when: fields.get("when", Callee::read)?,
            once: fields.get("once", read::flag)?.unwrap_or_default(),
            ..Terms::default()
        };
        let priority = fields.get("priority", read::int)?.unwrap_or_default();
        Ok(Self {
            priority,
            with_key: fields.get("with_key", read::flag)?.unwrap_or_default(),
            terms,
        })
    }
}

/// The key of a subscription or wait: any key, `""` for all, or a Signal.
pub(super) struct Topic<'a> {
    key: Key<'a>,
    pub signal: Option<(ObjectId, StringName)>,
}

impl<'a> Topic<'a> {
    #[inline]
    pub fn read(space: Space, key: &'a Variant) -> Outcome<Self> {
        match read::as_signal(key).filter(|_| space == Space::Ordinary) {
            Some((source, name)) => {
                Ok(Self { key: Key::Name((&name).into()), signal: Some((source, name)) })
            }
            None => Ok(Self { key: Key::read("event_key", key)?, signal: None }),
        }
    }

    #[inline]
    pub fn filter(&self) -> Filter<'_> {
        match self.key.words() {
            [] => Filter::Everything,
            words => Filter::Exact(words),
        }
    }

    pub fn sender(&self) -> ObjectId {
        self.signal.as_ref().map_or(ObjectId::NONE, |signal| signal.0)
    }
}

/// None, after a warning, for an Object without the method.
fn read_listener(
    space: Space,
    listener: &Variant,
    options: Options,
) -> Outcome<Option<(Listener, i64)>> {
    let object = ObjectId::of(listener);
    let (callee, shape) = if object.is_some() && object.exists() {
        let method = if space == Space::Instant {
            name!("instant_event_published")
        } else {
            name!("event_published")
        };
        let Some(callee) = method_of(object, method) else {
            warn_of_missing(object, method);
            return Ok(None);
        };
        (callee, Shape::Object)
    } else if ffi::type_of(listener) == VariantType::CALLABLE {
        let shape = if options.with_key { Shape::KeyAndPayload } else { Shape::Arguments };
        (Callee::read("listener", listener)?, shape)
    } else {
        return Err(Refusal::expected(
            "listener",
            "a Callable, or an Object with event_published",
            listener,
        ));
    };
    Ok(Some((Listener::new(Action::Call(callee, shape), options.terms), options.priority)))
}

fn method_of(object: ObjectId, method: &StringName) -> Option<Callee> {
    if object.has_script_method(method) {
        return Some(Callee::method(object, method));
    }
    Callee::read("", &object.get::<Object>()?.callable(method).to_variant()).ok()
}

#[cold]
fn warn_of_missing(object: ObjectId, method: &StringName) {
    if Os::singleton().is_debug_build() {
        let problem =
            format!("{} has no method {method}(event_key, payload)", brief::object(object));
        let warning =
            format!("PubSubBus: {problem}, so nothing was subscribed; add it, or pass a Callable.");
        godot::global::push_warning(&[warning.to_variant()]);
    }
}

impl Bus {
    pub(super) fn subscribe(
        self: &Arc<Self>,
        space: Space,
        key: &Variant,
        listener: &Variant,
        options: &[&Variant],
    ) -> Outcome<Id> {
        let topic = Topic::read(space, key)?;
        let mut options = Options::read(&OPTIONS, options)?;
        if topic.signal.is_some() {
            if options.terms.from.is_some() && options.terms.from != topic.sender() {
                return refuse(format!(
                    "the Signal {} names its own sender; leave out `from`.",
                    brief::quoted(key)
                ));
            }
            options.terms.from = topic.sender();
        }
        let Some((listener, priority)) = read_listener(space, listener, options)? else {
            return Ok(0);
        };
        if topic.signal.is_some() {
            self.forward(key)?;
        }
        self.add(space, topic.filter(), priority, listener)
    }

    pub(super) fn subscribe_pattern(
        self: &Arc<Self>,
        pattern: &Variant,
        listener: &Variant,
        options: &[&Variant],
    ) -> Outcome<Id> {
        let pattern = read::pattern("pattern", pattern)?;
        let options = Options::read(&OPTIONS, options)?;
        let Some((listener, priority)) = read_listener(Space::Ordinary, listener, options)? else {
            return Ok(0);
        };
        self.add(Space::Ordinary, Filter::Pattern(ffi::code_points(&pattern)), priority, listener)
    }

    pub(super) fn add_receiver(
        self: &Arc<Self>,
        owner: &Variant,
        name: &Variant,
        filter: &Variant,
        callback: &Variant,
        options: &[&Variant],
    ) -> Outcome<()> {
        let Options { priority, mut terms, .. } = Options::read(RECEIVER_OPTIONS, options)?;
        terms.owner = read::object("owner", owner)?;
        let name = read::text("name", name)?;
        terms.receiver_name = (!name.is_empty()).then(|| ffi::code_points(&name).into());
        let filter = read::pattern("message_filter", filter)?;
        let listener = Listener::new(
            Action::Call(Callee::read("callback", callback)?, Shape::Broadcast),
            terms,
        );
        self.add(Space::Ordinary, Filter::Pattern(ffi::code_points(&filter)), priority, listener)
            .map(drop)
    }

    pub(super) fn create_broker(self: &Arc<Self>, filter: &Variant) -> Outcome {
        let (object, broker) = Broker::new(self, &read::pattern("filter", filter)?);
        let former = self.state.lock().broker.replace(((&object).into(), broker));
        former.iter().for_each(|(_, broker)| broker.retire());
        Ok(object)
    }

    pub(super) fn get_broker(&self) -> Variant {
        self.state.lock().broker.as_ref().map(|(object, _)| object.0.clone()).unwrap_or_default()
    }

    pub fn add_broker(self: &Arc<Self>, filter: &[u32], broker: Arc<Broker>) -> Outcome<Id> {
        self.add(
            Space::Ordinary,
            Filter::Pattern(filter),
            0,
            Listener::new(Action::Broker(broker), Terms::default()),
        )
    }

    pub(super) fn add(
        self: &Arc<Self>,
        space: Space,
        filter: Filter,
        priority: i64,
        listener: Listener,
    ) -> Outcome<Id> {
        self.add_locked(self.state.lock(), space, filter, priority, listener)
    }

    /// The one way into the table. It releases the lock before anything is dropped or delivered.
    pub(super) fn add_locked(
        self: &Arc<Self>,
        mut state: MutexGuard<State>,
        space: Space,
        filter: Filter,
        priority: i64,
        mut listener: Listener,
    ) -> Outcome<Id> {
        if let Some(callee) = listener.callee().filter(|_| listener.is_subscription()) {
            let is_same = |other: &Listener| {
                other.is_subscription() && other.callee().is_some_and(|other| other.is_same(callee))
            };
            if let Some(id) = state.table.twin_of(space, filter, &listener, is_same) {
                drop(state);
                return Ok(id);
            }
        }
        if state.table.count() == table::LIMIT {
            drop(state);
            return refuse(format!(
                "the bus is full, with {} listeners; unsubscribe some.",
                table::LIMIT
            ));
        }
        let hears_kept = space == Space::Ordinary
            && listener.callee().is_some()
            && !listener.sender_id().is_some();
        // With `when = is_node_ready`, it also misses the values that come before its `_ready`.
        let may_miss_more = || {
            listener.terms.as_ref().is_some_and(|terms| terms.when.is_some())
                && listener.owner_id().node().is_some_and(|node| !node.is_node_ready())
        };
        let must_catch_up =
            hears_kept && (state.kept_for(filter).next().is_some() || may_miss_more());
        if must_catch_up {
            listener.terms.get_or_insert_default().catch_up = Some(CatchUp::default());
        }
        let (name, owner) = (listener.receiver_name().map(Box::from), listener.owner_id());
        let deadline = listener.wait().and_then(|wait| wait.deadline);
        let former = name.as_ref().and_then(|name| state.receivers_by_name.get(name).copied());
        let former = former.and_then(|id| state.remove(id));
        let id = state.table.insert(space, filter, priority, listener);
        if let Some(name) = name {
            state.receivers_by_name.insert(name, id);
        }
        if let Some(deadline) = deadline {
            state.wait_deadlines.insert((deadline, id));
        }
        let needs_sweep = state.table.needs_sweep();
        drop(state);
        drop(former);
        if needs_sweep {
            self.sweep_listeners(WHOLE);
        }
        if must_catch_up {
            self.catch_up_when_ready(id, owner);
        }
        Ok(id)
    }
}
