//! What scripts can call on a bus. `help/PubSubBus.xml` describes each member.

use std::sync::atomic::Ordering::Relaxed;

use godot::builtin::{VarDictionary, Variant};
use pubsub_core::table::Space;

use super::Bus;
use crate::error::{Outcome, nothing};
use crate::ffi::{Class, Parameter, Type};
use crate::value::read;

pub fn declare(class: &Class<Bus>) {
    declare_events(class);
    declare_queues(class);
    declare_waits_and_sticky(class);
    declare_services(class);
    declare_broadcasts(class);
    declare_inspection(class);
}

fn key() -> Parameter {
    Parameter::any("event_key")
}

fn listener() -> Parameter {
    Parameter::any("listener")
}

fn options() -> Parameter {
    Parameter::new("options", Type::Dictionary).or(VarDictionary::new())
}

fn timeout() -> Parameter {
    Parameter::new("timeout", Type::Float).or(0.0)
}

fn object(name: &'static str) -> Parameter {
    Parameter::new(name, Type::Object("Object"))
}

fn int(number: impl TryInto<i64>) -> Variant {
    Variant::from(number.try_into().unwrap_or(i64::MAX))
}

/// Returns the bus, also from a refused call, so that the rest of a chain of calls still runs.
fn chain(bus: &Bus, outcome: Outcome<()>) -> Outcome {
    outcome.map(|()| bus.id.to_variant()).map_err(|refusal| refusal.answering(bus.id.to_variant()))
}

fn declare_events(class: &Class<Bus>) {
    class.method("subscribe", [key(), listener(), options()], Type::Int, |bus, args| {
        bus.subscribe(Space::Ordinary, &args[0], &args[1], args.given_from(2)).map(int)
    });
    class.method(
        "subscribe_pattern",
        [Parameter::any("pattern"), listener(), options()],
        Type::Int,
        |bus, args| bus.subscribe_pattern(&args[0], &args[1], args.given_from(2)).map(int),
    );
    class.method("unsubscribe", [listener(), key().or_null()], Type::Int, |bus, args| {
        bus.unsubscribe(Space::Ordinary, &args[0], &args[1]).map(int)
    });
    class.variadic("publish", [key()], Type::Void, |bus, args| {
        bus.publish(&args[0], args.given_from(1)).map(nothing)
    });
    class.variadic("publish_to_random", [key()], Type::Bool, |bus, args| {
        bus.publish_to_random(&args[0], args.given_from(1)).map(Variant::from)
    });
    class.method("subscribe_instant", [key(), listener(), options()], Type::Int, |bus, args| {
        bus.subscribe(Space::Instant, &args[0], &args[1], args.given_from(2)).map(int)
    });
    class.method("unsubscribe_instant", [listener(), key().or_null()], Type::Int, |bus, args| {
        bus.unsubscribe(Space::Instant, &args[0], &args[1]).map(int)
    });
    class.variadic("publish_instant", [key()], Type::Array, |bus, args| {
        bus.publish_instant(&args[0], args.given_from(1))
    });
    class.method("clear", [], Type::Void, |bus, _| Ok(nothing(bus.clear())));
    class.method("clear_instant_events", [], Type::Void, |bus, _| {
        Ok(nothing(bus.clear_instant_events()))
    });
}

fn declare_queues(class: &Class<Bus>) {
    class.variadic("publish_async", [key()], Type::Void, |bus, args| {
        bus.publish_async(&args[0], args.given_from(1)).map(nothing)
    });
    class.method("process", [], Type::Bool, |bus, _| {
        bus.process_for(0).map(|made| Variant::from(made > 0))
    });
    class.method("process_for", [Parameter::new("usec", Type::Int)], Type::Int, |bus, args| {
        bus.process_for(read::amount("usec", &args[0])?).map(int)
    });
    class.method("get_pending_count", [], Type::Int, |bus, _| Ok(int(bus.pending_count())));
    class.property(
        "async_budget_usec",
        Type::Int,
        None,
        |bus, _| Ok(int(bus.async_budget_usec.load(Relaxed))),
        Some(|bus, args| {
            Ok(nothing(bus.async_budget_usec.store(read::amount("the value", &args[0])?, Relaxed)))
        }),
    );
    class.variadic("publish_deferred", [key()], Type::Void, |bus, args| {
        bus.publish_deferred(&args[0], args.given_from(1)).map(nothing)
    });
}

fn declare_waits_and_sticky(class: &Class<Bus>) {
    let (payload, default) =
        (|| Parameter::any("payload").or_null(), || Parameter::any("default").or_null());
    class.method("publish_sticky", [key(), payload()], Type::Void, |bus, args| {
        bus.publish_sticky(&args[0], args.given_from(1)).map(nothing)
    });
    class.method("get_sticky", [key(), default()], Type::Any, |bus, args| {
        bus.get_sticky(&args[0], &args[1])
    });
    class.method("clear_sticky", [key().or_null()], Type::Void, |bus, args| {
        bus.clear_sticky(&args[0]).map(nothing)
    });
    class.method("wait_for", [key(), timeout(), default()], Type::Any, |bus, args| {
        bus.wait_for(&args[0], &args[1], &args[2])
    });
    class.method("publish_and_wait", [key(), payload(), timeout()], Type::Any, |bus, args| {
        let given = args.given_from(1);
        bus.publish_and_wait(&args[0], &given[..given.len().min(1)], &args[2])
    });
}

fn declare_services(class: &Class<Bus>) {
    let id = || Parameter::any("service_id");
    class.method("register_service", [id(), Parameter::any("service")], Type::Void, |bus, args| {
        bus.register_service(&args[0], &args[1]).map(nothing)
    });
    class.method("unregister_service", [id()], Type::Bool, |bus, args| {
        bus.unregister_service(&args[0]).map(Variant::from)
    });
    class.method("get_service", [id()], Type::Any, |bus, args| bus.get_service(&args[0]));
    class.method("has_service", [id()], Type::Bool, |bus, args| {
        bus.has_service(&args[0]).map(Variant::from)
    });
    class.method("wait_for_service", [id(), timeout()], Type::Any, |bus, args| {
        bus.wait_for_service(&args[0], &args[1])
    });
}

fn declare_broadcasts(class: &Class<Bus>) {
    const BUS: Type = Type::Object("PubSubBus");
    const BROKER: Type = Type::Object("PubSubBroker");
    class.variadic("send", [object("from"), Parameter::any("title")], BUS, |bus, args| {
        chain(bus, bus.send(&args[0], &args[1], args.given_from(2)))
    });
    let (name, filter) = (|| Parameter::any("name"), Parameter::any("message_filter"));
    let callback = Parameter::new("callback", Type::Callable);
    class.method(
        "add_receiver",
        [object("owner"), name(), filter, callback, options()],
        BUS,
        |bus, args| {
            chain(bus, bus.add_receiver(&args[0], &args[1], &args[2], &args[3], args.given_from(4)))
        },
    );
    class.method("remove_receiver", [name()], Type::Bool, |bus, args| {
        bus.remove_receiver(&args[0]).map(Variant::from)
    });
    class.method("remove_owner", [Parameter::any("owner")], Type::Int, |bus, args| {
        bus.remove_owner(&args[0]).map(int)
    });
    class.method("forward", [Parameter::any("source")], Type::Void, |bus, args| {
        bus.forward(&args[0]).map(nothing)
    });
    class.method("stop_forwarding", [Parameter::any("source")], Type::Void, |bus, args| {
        bus.stop_forwarding(&args[0]).map(nothing)
    });
    class.method(
        "create_broker",
        [Parameter::new("filter", Type::String).or("*")],
        BROKER,
        |bus, args| bus.create_broker(&args[0]),
    );
    class.method("get_broker", [], BROKER, |bus, _| Ok(bus.get_broker()));
}

fn declare_inspection(class: &Class<Bus>) {
    class.method("get_subscribers", [key()], Type::Dictionaries, |bus, args| {
        bus.get_subscribers(&args[0])
    });
    class.method("get_stats", [], Type::Dictionary, |bus, _| Ok(bus.get_stats()));
    class.method(
        "start_trace",
        [Parameter::new("capacity", Type::Int).or(1000)],
        Type::Void,
        |bus, args| bus.tracer.start(&args[0]).map(nothing),
    );
    class.method("stop_trace", [], Type::Void, |bus, _| Ok(nothing(bus.tracer.stop())));
    class.method("get_trace", [], Type::Dictionaries, |bus, _| Ok(bus.tracer.to_variant()));
}
