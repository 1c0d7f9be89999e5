//! The ways to publish at once.

use std::sync::Arc;

use godot::builtin::{VarArray, Variant};
use godot::meta::ToGodot;
use pubsub_core::table::{Filter, Space};

use super::dispatch::ignore_reply;
use super::event::with_copies;
use super::routing::Place;
use super::{Bus, Entry, Event, Kind, dispatch};
use crate::error::Outcome;
use crate::ffi::{Copied, ObjectId};
use crate::main_thread;
use crate::value::callee::is_suspended;
use crate::value::key::Key;
use crate::value::read;

/// Blind draws, each in constant time, before `publish_to_random` shuffles all listeners.
const BLIND_DRAWS: usize = 4;

impl Bus {
    #[inline]
    pub(super) fn publish(self: &Arc<Self>, key: &Variant, args: &[&Variant]) -> Outcome<()> {
        self.publish_from(Kind::Publish, ObjectId::NONE, key, args)
    }

    #[inline]
    pub(super) fn send(
        self: &Arc<Self>,
        from: &Variant,
        title: &Variant,
        args: &[&Variant],
    ) -> Outcome<()> {
        let from =
            read::optional(from).map_or(Ok(ObjectId::NONE), |from| read::object("from", from))?;
        self.publish_from(Kind::Send, from, title, args)
    }

    pub(super) fn publish_from(
        self: &Arc<Self>,
        kind: Kind,
        from: ObjectId,
        key: &Variant,
        args: &[&Variant],
    ) -> Outcome<()> {
        let words = Key::read(if kind == Kind::Send { "title" } else { "event_key" }, key)?;
        if !main_thread::is_current() {
            return self.defer(kind, from, words.words(), key, args);
        }
        self.deliver_now(kind, from, &words, key, args, ignore_reply);
        Ok(())
    }

    /// Routes an event and delivers it. `words` is not read once a listener has run.
    #[inline(always)]
    pub(super) fn deliver_now(
        &self,
        kind: Kind,
        from: ObjectId,
        words: &Key,
        key: &Variant,
        args: &[&Variant],
        on_reply: impl FnMut(&Entry, Variant),
    ) {
        if !self.may_nest(key) {
            return;
        }
        let space = if kind == Kind::Instant { Space::Instant } else { Space::Ordinary };
        let mut place = Place::default();
        let (route, serial) =
            (self.route(space, words.words(), from, &mut place), self.next_serial());
        if route.count() > 0 || self.tracer.is_on() {
            with_copies(words, key, args, |key, args| {
                self.dispatch_whole(
                    Event::new(kind, key, args, from, serial),
                    route.in_order(),
                    on_reply,
                )
            });
        }
    }

    pub(super) fn publish_instant(&self, key: &Variant, args: &[&Variant]) -> Outcome {
        main_thread::require()?;
        let key = &*Copied::new(key);
        let mut replies = VarArray::new();
        self.deliver_now(
            Kind::Instant,
            ObjectId::NONE,
            &Key::read("event_key", key)?,
            key,
            args,
            |entry, reply| {
                if !is_suspended(&reply) {
                    return replies.push(&reply);
                }
                replies.push(&Variant::nil());
                let problem = format!(
                    "the listener {} awaits, so it has no reply yet",
                    entry.listener.describe()
                );
                let event = Event::new(Kind::Instant, key, &[], ObjectId::NONE, 0);
                dispatch::report(
                    &event,
                    format!("{problem}; use subscribe and publish_and_wait to wait for it."),
                );
            },
        );
        Ok(replies.to_variant())
    }

    pub(super) fn publish_to_random(&self, key: &Variant, args: &[&Variant]) -> Outcome<bool> {
        main_thread::require()?;
        let words = Key::read("event_key", key)?;
        if !self.may_nest(key) {
            return Ok(false);
        }
        let mut place = Place::default();
        let route = self.route(Space::Ordinary, words.words(), ObjectId::NONE, &mut place);
        let serial = self.next_serial();
        let may_be_picked = |entry: &&Entry| {
            let is_specific = || {
                !matches!(
                    self.state.lock().table.filter_of(entry.id),
                    Some((_, Filter::Everything))
                )
            };
            entry.listener.is_subscription() && is_specific()
        };
        // The first draw that is delivered ends the event, so each fit listener has the same chance.
        let draw = |below: usize| godot::global::randi() as usize % below;
        let count = route.count();
        let blind = (0..BLIND_DRAWS.min(count)).filter_map(|_| route.pick(draw(count)));
        let shuffled =
            std::iter::once_with(|| route.in_order().collect::<Vec<_>>()).flat_map(|mut left| {
                std::iter::from_fn(move || {
                    (!left.is_empty()).then(|| left.swap_remove(draw(left.len())))
                })
            });
        let draws = blind.chain(shuffled).filter(may_be_picked);
        let heard = with_copies(&words, key, args, |key, args| {
            self.dispatch_whole(
                Event::new(Kind::Random, key, args, ObjectId::NONE, serial),
                draws,
                ignore_reply,
            )
        });
        Ok(heard > 0)
    }
}
