//! Sending existing signals on the bus.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use godot::builtin::{Callable, GString, Signal, StringName, Variant};
use godot::classes::{Object, Script};
use godot::meta::ToGodot;
use godot::obj::Gd;
use pubsub_core::table::{Route, Space};

use super::{Bus, Kind, later_if_alive};
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, NativeClass, ObjectId};
use crate::main_thread::{self, OnDrop};
use crate::value::{brief, read};

/// One signal of an object, or all of them.
type Source = (ObjectId, Option<StringName>);

#[derive(Default)]
pub struct Forwarding {
    connected: HashMap<ObjectId, HashSet<StringName>>,
    /// From workers, which may not touch a node in the tree. True to start, false to stop.
    requests: Vec<(Source, bool)>,
}

fn read_source(source: &Variant) -> Outcome<Source> {
    match (read::as_signal(source), ObjectId::of(source)) {
        (Some((object, name)), _) if object.is_some() => Ok((object, Some(name))),
        (_, object) if object.is_some() => Ok((object, None)),
        _ => Err(Refusal::expected(
            "source",
            "a Signal, or an Object whose script declares signals",
            source,
        )),
    }
}

fn signals_of(object: &Gd<Object>, name: Option<StringName>) -> Outcome<Vec<StringName>> {
    let described = || brief::object(object.into());
    if let Some(name) = name {
        if !object.has_signal(&name) {
            return refuse(format!(r#"{} has no signal "{name}"; check the name."#, described()));
        }
        return Ok(vec![name]);
    }
    let script = ObjectId::from(object).script().try_to::<Gd<Script>>();
    let declared = script.map(|script| script.get_script_signal_list()).unwrap_or_default();
    if declared.is_empty() {
        return refuse(format!(
            "no script of {} declares a signal; pass engine signals one by one.",
            described()
        ));
    }
    Ok(declared
        .iter_shared()
        .map(|info| StringName::from(&info.get_or_nil("name").stringify()))
        .collect())
}

impl Bus {
    pub(super) fn forward(self: &Arc<Self>, source: &Variant) -> Outcome<()> {
        let (object, name) = read_source(source)?;
        if object.is_freed() {
            return refuse(
                "the source is a freed Object, or a Signal of one; pass one that is alive.",
            );
        }
        self.request((object, name), true)
    }

    pub(super) fn stop_forwarding(self: &Arc<Self>, source: &Variant) -> Outcome<()> {
        self.request(read_source(source)?, false)
    }

    fn request(self: &Arc<Self>, source: Source, starts: bool) -> Outcome<()> {
        if !main_thread::is_current() {
            self.state.lock().forwarding.requests.push((source, starts));
            self.later(Self::serve_requests);
            return Ok(());
        }
        self.serve_requests();
        self.serve(source, starts)
    }

    fn serve_requests(self: &Arc<Self>) {
        let requests = std::mem::take(&mut self.state.lock().forwarding.requests);
        for (source, starts) in requests {
            if let Err(refusal) = self.serve(source, starts) {
                refusal.report(Self::class_name(), "forward");
            }
        }
    }

    fn serve(self: &Arc<Self>, (source, name): Source, starts: bool) -> Outcome<()> {
        if !starts {
            let names = self.forget(source, name);
            disconnect(self.id, source, names);
        } else if let Some(object) = source.get::<Object>() {
            for name in signals_of(&object, name)? {
                let signal = Signal::from_object_signal(&object, &name);
                if !signal.is_connected(&look_alike(self.id)) {
                    source.connect(&name, &self.forwarder(source, name.clone()), false);
                }
                self.state.lock().forwarding.connected.entry(source).or_default().insert(name);
            }
        }
        Ok(())
    }

    fn forget(&self, source: ObjectId, name: Option<StringName>) -> HashSet<StringName> {
        let connected = &mut self.state.lock().forwarding.connected;
        let mut kept = connected.remove(&source).unwrap_or_default();
        let Some(name) = name else { return kept };
        let forgotten = kept.take(&name).into_iter().collect();
        if !kept.is_empty() {
            connected.insert(source, kept);
        }
        forgotten
    }

    fn forwarder(self: &Arc<Self>, source: ObjectId, name: StringName) -> Callable {
        let (bus, title) = (Arc::downgrade(self), ffi::Shared(name.to_variant()));
        let words = ffi::code_points(&GString::from(&name)).to_vec();
        let disconnected = OnDrop(Some({
            let bus = bus.clone();
            move || later_if_alive(bus, move |bus| bus.release_if_freed(source, &words))
        }));
        ffi::tagged_callable(self.id.0, move |args| {
            let _keep = &disconnected;
            if let Some(Err(refusal)) =
                bus.upgrade().map(|bus| bus.publish_from(Kind::Forwarded, source, &title, args))
            {
                refusal.report(Self::class_name(), "forward");
            }
            Variant::nil()
        })
    }

    /// Ends the waits for a freed object's signal now, not when the sweep comes round to them.
    fn release_if_freed(&self, source: ObjectId, title: &[u32]) {
        if source.is_freed() {
            self.forget(source, None);
            let mut route = Route::default();
            self.state.lock().table.route(Space::Ordinary, title, source.0, &mut route);
            let waits = route.in_order().filter(|entry| {
                entry.listener.sender_id() == source && entry.listener.wait().is_some()
            });
            let _removed = self.state.lock().remove_all(waits.map(|entry| entry.id));
        }
    }

    /// Disconnects what a cleared or freed bus was forwarding.
    pub(super) fn disconnect_all(self: &Arc<Self>, former: Forwarding) {
        if former.connected.is_empty() {
            return;
        }
        let bus = self.clone();
        main_thread::soon(move || {
            for (source, mut names) in former.connected {
                if let Some(again) = bus.state.lock().forwarding.connected.get(&source) {
                    names.retain(|name| !again.contains(name));
                }
                disconnect(bus.id, source, names);
            }
        });
    }
}

/// Equal to each of a bus's forwarders.
fn look_alike(bus: ObjectId) -> Callable {
    ffi::tagged_callable(bus.0, |_| Variant::nil())
}

fn disconnect(bus: ObjectId, source: ObjectId, names: HashSet<StringName>) {
    let (Some(object), forwarder) = (source.get::<Object>(), look_alike(bus)) else { return };
    let signals = names
        .iter()
        .filter(|&name| object.has_signal(name))
        .map(|name| Signal::from_object_signal(&object, name));
    signals
        .filter(|signal| signal.is_connected(&forwarder))
        .for_each(|signal| signal.disconnect(&forwarder));
}
