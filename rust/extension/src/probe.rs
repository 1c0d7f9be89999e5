//! `PubSubProbe`, for the benchmark and the memory tests. Users never get this build.

use std::alloc::System;
use std::sync::Arc;

use godot::builtin::{AnyArray, StringName, Variant};
use once_cell::sync::OnceCell;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use crate::ffi::{Class, NativeClass, ObjectId, Origin, Parameter, Type, name};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Default)]
pub struct Probe {
    listeners: OnceCell<Vec<ObjectId>>,
}

impl NativeClass for Probe {
    const ORIGIN: Origin = Origin::Anyone;

    fn class_name() -> &'static StringName {
        name!("PubSubProbe")
    }

    fn base_class() -> &'static StringName {
        name!("RefCounted")
    }

    fn declare(class: &Class<Self>) {
        class.method("get_allocation_count", [], Type::Int, |_, _| {
            let stats = ALLOCATOR.stats();
            Ok(Variant::from((stats.allocations + stats.reallocations) as i64))
        });
        class.method("get_heap_bytes", [], Type::Int, |_, _| {
            let stats = ALLOCATOR.stats();
            Ok(Variant::from(stats.bytes_allocated as i64 - stats.bytes_deallocated as i64))
        });
        class.method("set_listeners", [Parameter::any("objects")], Type::Void, |probe, args| {
            probe.listeners.get_or_init(|| {
                args[0].to::<AnyArray>().iter_shared().map(|object| ObjectId::of(&object)).collect()
            });
            Ok(Variant::nil())
        });
        // The engine's floor: a native method that does nothing but call `on_event` on each listener.
        class.variadic(
            "call_listeners",
            [Parameter::any("event_key")],
            Type::Void,
            |probe, args| {
                for listener in probe.listeners.get().into_iter().flatten() {
                    drop(listener.call(name!("on_event"), args.given_from(1)));
                }
                Ok(Variant::nil())
            },
        );
    }

    fn create(_id: ObjectId) -> Arc<Self> {
        Arc::default()
    }
}
