//! PubSub for Godot: an event bus, a broker and a state stack, as a GDExtension.
//!
//! Data goes one way: a script calls through `ffi` into a feature (`bus`, `broker`, `stack`), which
//! checks it with `value`, asks `pubsub_core` what to do, and calls back out. Two rules hold
//! everywhere, because any script may call any method: no lock is held while a script runs, and no
//! engine value is dropped under a lock.

#![allow(clippy::unit_arg, reason = "`nothing(call())` is how a handler returns no value")]

mod broker;
mod bus;
mod debug;
mod error;
mod ffi;
mod main_thread;
#[cfg(feature = "probe")]
mod probe;
mod roster;
mod stack;
mod value;

use godot::init::InitStage;

const HELP_PAGES: [&str; 5] = [
    include_str!("../help/PubSubBus.xml"),
    include_str!("../help/PubSubBroadcast.xml"),
    include_str!("../help/PubSubBroker.xml"),
    include_str!("../help/PushdownAutomata.xml"),
    include_str!("../help/StackableState.xml"),
];

fn start(stage: InitStage) {
    match stage {
        InitStage::Scene => {
            main_thread::start();
            ffi::register::<bus::Broadcast>();
            ffi::register::<bus::WaitSignal>();
            ffi::register::<broker::Broker>();
            ffi::register::<bus::Bus>();
            ffi::register::<stack::State>();
            ffi::register::<stack::Automaton>();
            #[cfg(feature = "probe")]
            ffi::register::<probe::Probe>();
        }
        InitStage::Editor => HELP_PAGES.into_iter().for_each(ffi::load_help),
        _ => {}
    }
}

fn stop(stage: InitStage) {
    if stage == InitStage::Scene {
        main_thread::stop();
        value::names::forget_all();
        bus::forget_routes();
        ffi::unregister_all();
    }
}

fn game_started() {
    debug::start();
}

fn each_frame() {
    value::names::forget_if_full();
    bus::forget_routes();
    bus::each_frame();
    stack::tick_paused(stack::TickMode::Idle);
    debug::each_frame();
}

fn each_physics_frame() {
    stack::tick_paused(stack::TickMode::Physics);
}

fn game_ended() {
    debug::stop();
    bus::clear_all();
}
