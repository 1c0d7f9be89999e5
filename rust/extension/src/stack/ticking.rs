//! Ticks. They ride on a node's internal processing, which keeps them in tree order and which no
//! script overrides. That stops with the automaton, so a paused one is ticked from here instead, for
//! the sake of states that process in a pause.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use godot::builtin::Variant;
use godot::classes::Engine;
use godot::obj::Singleton;
use parking_lot::Mutex;
use pubsub_core::stack::Tick;

use super::Automaton;
use super::host::call_hook;
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, Copied, ObjectId, name};
use crate::value::read;

static PAUSED: Mutex<BTreeMap<ObjectId, Weak<Automaton>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq)]
pub enum TickMode {
    Physics,
    Idle,
    Manual,
}

const MODES: [TickMode; 3] = [TickMode::Physics, TickMode::Idle, TickMode::Manual];

#[derive(Default)]
pub struct Ticking {
    mode: AtomicU8,
    /// Whether it has states, and a mode in which it ticks by itself.
    is_on: AtomicBool,
    /// One more than the frame of a tick while paused, or 0. That tick may have ended the pause.
    ticked_while_paused: AtomicU64,
}

impl Ticking {
    pub fn mode(&self) -> TickMode {
        MODES[usize::from(self.mode.load(Relaxed))]
    }
}

fn frame_mark(mode: TickMode) -> u64 {
    let engine = Engine::singleton();
    1 + if mode == TickMode::Physics {
        engine.get_physics_frames()
    } else {
        engine.get_process_frames()
    }
}

pub fn tick_paused(mode: TickMode) {
    let paused: Vec<_> = {
        let mut paused = PAUSED.lock();
        paused.retain(|_, automaton| {
            automaton.upgrade().is_some_and(|automaton| automaton.needs_paused_ticks())
        });
        paused.values().filter_map(Weak::upgrade).collect()
    };
    for automaton in paused.iter().filter(|automaton| automaton.ticking.mode() == mode) {
        automaton.ticking.ticked_while_paused.store(frame_mark(mode), Relaxed);
        automaton.tick_by_itself(mode);
    }
}

impl Automaton {
    pub(super) fn set_tick_mode(self: &Arc<Self>, value: &Variant) -> Outcome<()> {
        let Some(mode) = ffi::as_int(value).and_then(|mode| MODES.get(usize::try_from(mode).ok()?))
        else {
            return Err(Refusal::expected(
                "the value",
                "TICK_PHYSICS, TICK_IDLE or TICK_MANUAL",
                value,
            ));
        };
        self.ticking.mode.store(*mode as u8, Relaxed);
        self.switch_ticking(self.should_tick());
        Ok(())
    }

    fn should_tick(&self) -> bool {
        self.stack.top().is_some()
            && self.ticking.mode() != TickMode::Manual
            && !godot::init::is_editor_hint()
    }

    /// An automaton without states gets no frames at all.
    pub(super) fn update_ticking(self: &Arc<Self>) {
        if self.should_tick() != self.ticking.is_on.load(Relaxed) {
            self.switch_ticking(self.should_tick());
        }
    }

    fn switch_ticking(self: &Arc<Self>, is_on: bool) {
        self.ticking.is_on.store(is_on, Relaxed);
        if let Some(mut node) = self.id.node() {
            node.set_physics_process_internal(is_on && self.ticking.mode() == TickMode::Physics);
            node.set_process_internal(is_on && self.ticking.mode() == TickMode::Idle);
        }
        self.follow_pause();
    }

    fn needs_paused_ticks(&self) -> bool {
        self.ticking.is_on.load(Relaxed)
            && !self.id.can_process()
            && self.id.node().is_some_and(|node| node.is_inside_tree())
    }

    pub(super) fn follow_pause(self: &Arc<Self>) {
        if self.needs_paused_ticks() {
            PAUSED.lock().insert(self.id, Arc::downgrade(self));
        }
    }

    pub(super) fn tick_in_tree(self: &Arc<Self>, mode: TickMode) {
        let mark = self.ticking.ticked_while_paused.load(Relaxed);
        if mark != 0 {
            self.ticking.ticked_while_paused.store(0, Relaxed);
            if mark == frame_mark(mode) {
                return;
            }
        }
        self.tick_by_itself(mode);
    }

    fn tick_by_itself(self: &Arc<Self>, mode: TickMode) {
        self.tick(
            &Variant::from(self.id.delta_time(mode == TickMode::Physics)),
            ObjectId::can_process,
        );
    }

    pub(super) fn tick_by_hand(self: &Arc<Self>, delta: &Variant) -> Outcome<()> {
        if self.is_busy() {
            return refuse(
                "called from inside one of its own hooks or signals; tick from outside, or use call_deferred.",
            );
        }
        let seconds = read::seconds("delta", delta)?;
        let delta = if ffi::as_float(delta).is_some() {
            Copied::new(delta)
        } else {
            Copied::new(&Variant::from(seconds))
        };
        self.tick(&delta, |_| true);
        Ok(())
    }

    #[inline]
    fn tick(self: &Arc<Self>, delta: &Variant, may_tick: impl Fn(ObjectId) -> bool) {
        self.stack.tick(&self.host(), |state, tick| {
            let hook = match tick {
                Tick::Every if state.has_physics_process => name!("physics_process"),
                Tick::Top if state.has_tick_state => name!("tick_state"),
                _ => return,
            };
            if may_tick(state.id) {
                call_hook(state.id, hook, &[delta]).into_iter().for_each(ffi::release);
            }
        });
    }
}
