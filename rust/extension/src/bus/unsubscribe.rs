//! Removing subscriptions and receivers.

use godot::builtin::{Variant, VariantType};
use pubsub_core::table::{Filter, Id, Space, Table, Who};
use smallvec::SmallVec;

use super::subscribe::Topic;
use super::{Bus, Entry, Listener};
use crate::error::{Outcome, Refusal};
use crate::ffi::{self, ObjectId};
use crate::main_thread;
use crate::value::callee::Callee;
use crate::value::read;

type Ids = SmallVec<[Id; 4]>;

/// The subscriptions that one call may remove.
struct Scope<'a> {
    space: Space,
    /// None for all keys.
    filter: Option<Filter<'a>>,
    /// None for all senders.
    sender: ObjectId,
}

impl Scope<'_> {
    /// The key's own filter, and the pattern with the same text.
    fn filters(&self) -> impl Iterator<Item = Option<Filter<'_>>> {
        let as_pattern = match self.filter {
            Some(Filter::Exact(words)) => Some(Some(Filter::Pattern(words))),
            _ => None,
        };
        std::iter::once(self.filter).chain(as_pattern)
    }

    fn includes(&self, table: &Table<Listener>, entry: &Entry) -> bool {
        let is_under = |(space, filter)| {
            space == self.space && self.filters().any(|own| own.is_none_or(|own| own == filter))
        };
        entry.listener.is_subscription()
            && (!self.sender.is_some() || self.sender == entry.listener.sender_id())
            && table.filter_of(entry.id).is_some_and(is_under)
    }

    fn find(&self, table: &Table<Listener>, who: Who, is_wanted: impl Fn(&Callee) -> bool) -> Ids {
        let mut ids = Ids::new();
        for filter in self.filters() {
            table.select(who, filter.map(|filter| (self.space, filter)), self.sender.0, |entry| {
                // Under a filter, the table has checked the space, the key and the sender.
                let is_in_scope = if filter.is_some() {
                    entry.listener.is_subscription()
                } else {
                    self.includes(table, entry)
                };
                if is_in_scope && entry.listener.callee().is_some_and(&is_wanted) {
                    ids.push(entry.id);
                }
            });
        }
        ids
    }

    fn find_callee(&self, table: &Table<Listener>, callee: &Callee) -> Ids {
        let identity = callee.identity();
        if callee.is_plain() && !callee.is_of_container() {
            // A bound form cannot be compared with the plain one, but has its object, hash and name.
            let is_form = |other: &Callee| {
                if other.is_plain() {
                    other.is_same(callee)
                } else {
                    other.method_name() == callee.method_name()
                }
            };
            return self.find(table, Who::Function(identity), is_form);
        }
        let same = self.find(table, Who::Form(identity), |other| other.is_same(callee));
        if same.is_empty() {
            self.find(table, Who::Function(identity), |other| other.is_equal(callee))
        } else {
            same
        }
    }
}

/// A RefCounted's `self` is a null object while it is being freed. Its entries go by themselves.
fn is_dying(null: &Variant) -> bool {
    ffi::type_of(null) == VariantType::OBJECT
}

impl Bus {
    pub(super) fn unsubscribe(
        &self,
        space: Space,
        listener: &Variant,
        key: &Variant,
    ) -> Outcome<usize> {
        let topic = read::optional(key).map(|key| Topic::read(space, key)).transpose()?;
        let sender = topic.as_ref().map_or(ObjectId::NONE, Topic::sender);
        let scope = Scope { space, filter: topic.as_ref().map(Topic::filter), sender };
        if let Some(callee) = Callee::from_callable(listener) {
            Ok(self.remove_found(|table| scope.find_callee(table, &callee)))
        } else if let Some(id) = ffi::as_int(listener) {
            Ok(self.remove_found(|table| {
                table
                    .get(id as Id)
                    .filter(|entry| scope.includes(table, entry))
                    .map(|entry| entry.id)
                    .into_iter()
                    .collect()
            }))
        } else if let object @ ObjectId(1..) = ObjectId::of(listener) {
            Ok(self.remove_found(|table| scope.find(table, Who::Object(object.0), |_| true)))
        } else if is_dying(listener) {
            Ok(0)
        } else {
            Err(Refusal::expected(
                "listener",
                "a subscription id, a Callable or an Object",
                listener,
            ))
        }
    }

    pub(super) fn remove_owner(&self, owner: &Variant) -> Outcome<usize> {
        let object = ObjectId::of(owner);
        if !object.is_some() {
            return if is_dying(owner) {
                Ok(0)
            } else {
                Err(Refusal::expected("owner", "an Object", owner))
            };
        }
        Ok(self.remove_found(|table| {
            let mut ids = Ids::new();
            table.select(Who::Object(object.0), None, 0, |entry| {
                if entry.listener.is_subscription() || entry.listener.owner_id() == object {
                    ids.push(entry.id);
                }
            });
            ids
        }))
    }

    pub(super) fn remove_receiver(&self, name: &Variant) -> Outcome<bool> {
        let name = read::text("name", name)?;
        let removed = {
            let mut state = self.state.lock();
            state
                .receivers_by_name
                .get(ffi::code_points(&name))
                .copied()
                .and_then(|id| state.remove(id))
        };
        Ok(removed.is_some_and(|entry| !entry.listener.is_dead(main_thread::frame())))
    }

    pub(super) fn clear_instant_events(&self) {
        self.remove_found(|table| {
            let ids = table.entries().map(|entry| entry.id);
            ids.filter(|&id| matches!(table.filter_of(id), Some((Space::Instant, _)))).collect()
        });
    }

    fn remove_found(&self, find: impl FnOnce(&Table<Listener>) -> Ids) -> usize {
        let removed = {
            let mut state = self.state.lock();
            let ids = find(&state.table);
            state.remove_all(ids)
        };
        removed.len()
    }
}
