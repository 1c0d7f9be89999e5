//! `PushdownAutomata` and `StackableState`. The order of steps is in `pubsub_core::stack`.

mod automaton;
mod host;
mod making;
mod save;
mod state;
mod storable;
mod ticking;
mod walks;

pub use automaton::{AUTOMATA, Automaton};
pub use state::State;
pub use ticking::{TickMode, tick_paused};

use crate::ffi::{ObjectId, Type, Value, name};

const STATE: Type = Type::Object("StackableState");

type Change = pubsub_core::stack::Change<Handle, Value>;
type Ending = pubsub_core::stack::Ending<Handle, Value>;

/// A state on a stack, and which of the tick's hooks its script has.
#[derive(Clone, Copy)]
pub struct Handle {
    pub id: ObjectId,
    has_physics_process: bool,
    has_tick_state: bool,
}

impl Handle {
    fn new(id: ObjectId) -> Self {
        let has = |hook| id.has_script_method(hook);
        Self {
            id,
            has_physics_process: has(name!("physics_process")),
            has_tick_state: has(name!("tick_state")),
        }
    }

    /// For naming a state that is on a stack already.
    fn naming(id: ObjectId) -> Self {
        Self { id, has_physics_process: false, has_tick_state: false }
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
