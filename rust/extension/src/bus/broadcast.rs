//! `PubSubBroadcast`: an event as receivers and rules see it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::builtin::{StringName, Variant};
use parking_lot::Mutex;

use super::{Bus, Event};
use crate::error::nothing;
use crate::ffi::{self, Class, NativeClass, ObjectId, Origin, Shared, Type, Value, name};
use crate::value::read;

pub struct Broadcast {
    id: ObjectId,
    /// None while it is spare, so that it keeps nothing alive.
    content: Mutex<Option<Content>>,
    handled: AtomicBool,
}

struct Content {
    from: Value,
    title: Value,
    data: Value,
    serial: u64,
}

/// A broadcast object and its Rust part.
#[derive(Clone)]
pub struct Lease(Value, Arc<Broadcast>);

impl Lease {
    pub fn object(&self) -> &Variant {
        &self.0
    }

    #[inline]
    pub fn is_handled(&self) -> bool {
        self.1.handled.load(Relaxed)
    }
}

impl Bus {
    #[inline]
    pub(super) fn broadcast_of<'e>(&self, event: &'e Event) -> &'e Lease {
        event.broadcast.get_or_init(|| {
            let spare = self.spare_broadcasts.lock().pop();
            let lease = spare.unwrap_or_else(|| {
                let (object, broadcast) = ffi::instantiate();
                Lease(Shared(object), broadcast)
            });
            let (from, title, data) =
                (Shared(event.from.to_variant()), event.key.into(), event.payload().into());
            *lease.1.content.lock() = Some(Content { from, title, data, serial: event.serial });
            lease.1.handled.store(false, Relaxed);
            lease
        })
    }

    /// Keeps the object for the next event, unless a script has kept it. Making one costs more than
    /// all the rest of a `send`.
    pub(super) fn recycle(&self, lease: Lease) {
        if lease.1.id.reference_count() == 1 {
            let content = lease.1.content.lock().take();
            self.spare_broadcasts.lock().push(lease);
            drop(content);
        }
    }
}

impl NativeClass for Broadcast {
    const ORIGIN: Origin = Origin::Library;

    fn class_name() -> &'static StringName {
        name!("PubSubBroadcast")
    }

    fn base_class() -> &'static StringName {
        name!("RefCounted")
    }

    fn declare(class: &Class<Self>) {
        macro_rules! property {
            ($name:literal, $declared:expr, $set:expr) => {
                let get =
                    |own: &Arc<Self>, _: ffi::Args| Ok(own.field(name!($name)).unwrap_or_default());
                class.property($name, $declared, None, get, $set);
            };
        }
        // As Variants, so that typed scripts may use a sender's or a title's own members.
        property!("from", Type::Any, None);
        property!("title", Type::Any, None);
        property!("data", Type::Any, None);
        property!("uniqueid", Type::Int, None);
        let set_handled = |own: &Arc<Self>, args: ffi::Args| {
            Ok(nothing(own.handled.store(read::flag("the value", &args[0])?, Relaxed)))
        };
        property!("handled", Type::Bool, Some(set_handled));
    }

    #[inline]
    fn field(&self, name: &StringName) -> Option<Variant> {
        let is = |other| ffi::name_address(name) == ffi::name_address(other);
        if is(name!("handled")) {
            return Some(Variant::from(self.handled.load(Relaxed)));
        }
        let content = self.content.lock();
        let content = content.as_ref()?;
        match () {
            () if is(name!("data")) => Some(ffi::copy(&content.data)),
            () if is(name!("from")) => Some(ffi::copy(&content.from)),
            () if is(name!("title")) => Some(ffi::copy(&content.title)),
            () => is(name!("uniqueid")).then(|| Variant::from(content.serial as i64)),
        }
    }

    fn create(id: ObjectId) -> Arc<Self> {
        Arc::new(Self { id, content: Mutex::new(None), handled: AtomicBool::new(false) })
    }
}
