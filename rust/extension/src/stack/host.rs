//! Does the stack's steps in the scene tree.

use std::sync::Arc;

use godot::builtin::{StringName, Variant};
use pubsub_core::stack::{self, RUN_LIMIT, Step};

use super::{Automaton, Handle, State};
use crate::error::Refusal;
use crate::ffi::{self, CallError, NativeClass, ObjectId, Value, name};
use crate::main_thread;
use crate::value::brief;
use crate::value::callee::Callee;

pub struct Host<'a>(&'a Arc<Automaton>);

impl Automaton {
    pub(super) fn host(self: &Arc<Self>) -> Host<'_> {
        Host(self)
    }
}

/// Calls a hook, if the state still exists and its script has it.
#[inline]
pub fn call_hook(state: ObjectId, hook: &StringName, args: &[&Variant]) -> Option<Variant> {
    state.call(hook, args).map_err(|error| report_unusable(state, hook, args, error)).ok()
}

#[cold]
fn report_unusable(state: ObjectId, hook: &StringName, args: &[&Variant], error: CallError) {
    if !matches!(error, CallError::Gone | CallError::NoMethod) {
        Refusal::new(Callee::method(state, hook).explain(error, args))
            .report(State::class_name(), &hook.to_string());
    }
}

fn hook(state: Handle, hook: &StringName, args: &[&Variant]) {
    if state.id.has_script_method(hook) {
        call_hook(state.id, hook, args).into_iter().for_each(ffi::release);
    }
}

/// False if the state is still without a parent afterwards.
fn adopt(automaton: ObjectId, state: ObjectId) -> bool {
    if state.is_orphan() {
        automaton.add_child(state);
    }
    !state.is_orphan()
}

impl Host<'_> {
    fn attach(&self, state: ObjectId) {
        State::set_stacked(state, true);
        let automaton = self.0.id;
        // Godot refuses, with its own error, while the automaton's children are leaving the tree.
        if !adopt(automaton, state) {
            main_thread::later(move || {
                adopt(automaton, state);
            });
        }
    }

    fn detach(&self, state: ObjectId) {
        State::set_stacked(state, false);
        if let Some(parent) = state.parent() {
            parent.remove_child(state);
        }
        state.queue_free();
    }

    fn discard(&self, state: ObjectId) {
        State::set_stacked(state, false);
        // One with a parent goes with that: the automaton, or whoever took it while it waited.
        if state.is_orphan() {
            state.queue_free();
        }
    }
}

impl stack::Host<Handle, Value> for Host<'_> {
    fn can_push(&self, state: Handle) -> bool {
        !state.id.is_gone() && state.id.is_orphan()
    }

    fn step(&self, step: Step<Handle, Value>) {
        let automaton = self.0;
        match step {
            Step::Attach(state) => self.attach(state.id),
            Step::Pushed(state) => hook(state, name!("on_state_pushed"), &[]),
            Step::Restored(state, data) => hook(state, name!("on_state_restored"), &[&data]),
            Step::AnnouncePush(state) if state.id.exists() => {
                automaton.id.emit(name!("state_pushed"), [&state.id.to_variant()])
            }
            Step::AnnouncePush(_) => {}
            Step::Deactivated(state) => hook(state, name!("on_state_deactivated"), &[]),
            Step::Reactivated(state) => hook(state, name!("on_state_reactivated"), &[]),
            Step::Popped(state, result) => {
                automaton.last_result.set(result);
                hook(state, name!("on_state_popped"), &[]);
            }
            Step::Detach(state) => self.detach(state.id),
            Step::AnnouncePop(state, result) => {
                state.id.emit(name!("state_finished"), [&result]);
                automaton.id.emit(name!("state_popped"), [&state.id.to_variant(), &result]);
            }
            Step::ActiveChanged(state) => {
                automaton.update_ticking();
                automaton.id.emit(
                    name!("active_state_changed"),
                    [&state.map(|state| state.id.to_variant()).unwrap_or_default()],
                );
            }
            Step::Discard(state) => self.discard(state.id),
            Step::Blackboard(blackboard) => automaton.blackboard.set(blackboard),
            Step::Runaway(states) => {
                let states = states
                    .iter()
                    .map(|state| brief::object(state.id))
                    .collect::<Vec<_>>()
                    .join(" -> ");
                let problem = format!(
                    "over {RUN_LIMIT} changes set each other off, so the rest were dropped"
                );
                let message =
                    format!("{problem}. Break the loop, or await a frame in it: ... -> {states}");
                Refusal::new(message)
                    .within(brief::object(automaton.id))
                    .report(Automaton::class_name(), "state_stack");
            }
        }
    }
}
