//! The saved form of a stack. `docs/state-stack.md` describes it, and every later release reads it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use godot::builtin::{AnyArray, VarArray, VarDictionary, Variant, vdict};
use godot::global::Error;
use godot::meta::ToGodot;
use pubsub_core::stack::{Host, Restored, Step};

use super::host::call_hook;
use super::{Automaton, Change, Ending, Handle, State, making, storable};
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, ObjectId, Shared, Value, name};
use crate::value::brief;
use crate::value::read::{self, Fields};

const VERSION: i64 = 1;

/// A state of a save that has been checked, but not made yet.
struct Checked {
    resource: Variant,
    data: Variant,
    result: Option<Variant>,
    successor: Option<Variant>,
}

impl Automaton {
    pub(super) fn save(self: &Arc<Self>) -> Outcome {
        if self.is_saving.swap(true, Relaxed) {
            return refuse(
                "called from inside on_state_saved; return that state's own data there.",
            );
        }
        self.stack.hold();
        let save = self.write_save();
        self.is_saving.store(false, Relaxed);
        self.stack.release(&self.host());
        save
    }

    fn write_save(&self) -> Outcome {
        let mut states = VarArray::new();
        for (state, ending) in
            self.stack.lasting_states().into_iter().filter(|(state, _)| !state.id.is_gone())
        {
            states.push(&save_state(state.id, ending).map_err(|refusal| {
                refusal.within(format!("the state {}", brief::object(state.id)))
            })?);
        }
        let blackboard = storable::copy("blackboard", &self.blackboard.get())?;
        Ok(vdict! { "version" => VERSION, "states" => &states, "blackboard" => &blackboard }
            .to_variant())
    }

    pub(super) fn restore(self: &Arc<Self>, save: &Variant) -> Outcome {
        let invalid = |refusal: Refusal| {
            refusal.answering(Error::ERR_INVALID_DATA).within("the save cannot be restored")
        };
        let (blackboard, checked) = read_save(save).map_err(invalid)?;
        let mut made = Vec::new();
        let states: Outcome<Vec<_>> =
            checked.into_iter().map(|state| self.make(state, &mut made)).collect();
        let states = states.map_err(invalid).inspect_err(|_| {
            made.iter().for_each(|&state| self.host().step(Step::Discard(state)))
        })?;
        self.request(Change::Restore(Shared(blackboard), states));
        Ok(Variant::from(Error::OK))
    }

    /// Adds what it makes to `made`, for the caller to discard if a later state fails.
    fn make(
        self: &Arc<Self>,
        checked: Checked,
        made: &mut Vec<Handle>,
    ) -> Outcome<Restored<Handle, Value>> {
        let mut make = |resource| {
            State::claim(&making::instantiate(resource)?, self).inspect(|&state| made.push(state))
        };
        let (state, successor) =
            (make(&checked.resource)?, checked.successor.as_ref().map(make).transpose()?);
        let ending = successor
            .map(Ending::Replace)
            .or(checked.result.map(|result| Ending::Finish(Shared(result))));
        Ok(Restored { state, data: Shared(checked.data), ending })
    }
}

fn save_state(state: ObjectId, ending: Option<Ending>) -> Outcome {
    let path = making::path_of(state)?;
    let data = call_hook(state, name!("on_state_saved"), &[])
        .unwrap_or_else(|| VarDictionary::new().to_variant());
    let mut saved =
        vdict! { "path" => &path, "data" => &read_data("the result of on_state_saved", &data)? };
    match ending {
        Some(Ending::Finish(result)) => {
            saved.set("result", &storable::copy("its pending result", &result)?)
        }
        Some(Ending::Replace(successor)) => {
            saved.set(
                "successor",
                &making::path_of(successor.id)
                    .map_err(|refusal| refusal.within("its successor"))?,
            );
        }
        None => {}
    }
    Ok(saved.to_variant())
}

/// A copy, so that a save and the running game never share a container.
fn read_data(what: &str, value: &Variant) -> Outcome {
    read::dictionary(what, value)?;
    storable::copy(what, value)
}

fn read_save(save: &Variant) -> Outcome<(Variant, Vec<Checked>)> {
    let truncated = |_| {
        Refusal::expected("data", "what save_stack returned; a truncated file reads as null", save)
    };
    let save = read::dictionary("data", save).map_err(truncated)?;
    let version = save.get("version").unwrap_or_default();
    if ffi::as_int(&version).is_some_and(|version| version > VERSION) {
        return refuse(format!(
            "it has version {version}, and this PubSub reads up to {VERSION}; update the addon."
        ));
    }
    if version != VERSION.to_variant() {
        return Err(Refusal::expected("its version", "what save_stack returned", &version));
    }
    let fields = Fields::read("field", &["version", "states", "blackboard"], &save)?;
    let states = fields.require("states", |what, value| {
        value.try_to::<AnyArray>().map_err(|_| Refusal::expected(what, "an Array", value))
    })?;
    let read_at =
        |(at, state)| read_state(&state).map_err(|refusal| refusal.within(format!("states[{at}]")));
    Ok((
        fields.require("blackboard", read_data)?,
        states.iter_shared().enumerate().map(read_at).collect::<Outcome<_>>()?,
    ))
}

fn read_state(state: &Variant) -> Outcome<Checked> {
    let fields = Fields::read(
        "field",
        &["path", "data", "result", "successor"],
        &read::dictionary("it", state)?,
    )?;
    if fields.raw("result").is_some() && fields.raw("successor").is_some() {
        return refuse(r#"it has both a "result" and a "successor"; remove one."#);
    }
    let load = |what: &str, path: &Variant| making::load(&read::text(what, path)?);
    Ok(Checked {
        resource: fields.require("path", load)?,
        data: fields.require("data", read_data)?,
        result: fields.get("result", storable::copy)?,
        successor: fields.get("successor", load)?,
    })
}
