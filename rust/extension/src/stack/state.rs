//! `StackableState`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use godot::builtin::{StringName, VarDictionary, Variant};
use godot::classes::notify::NodeNotification;
use godot::meta::ToGodot;

use super::{Automaton, Change, Ending, Handle};
use crate::error::{Outcome, Refusal, nothing, refuse};
use crate::ffi::{self, Class, Export, NativeClass, ObjectId, Origin, Parameter, Type, name};
use crate::value::brief;

pub struct State {
    id: ObjectId,
    /// Set when its push is asked for. After its pop it can still ask for changes, until it is freed.
    automaton: OnceLock<Weak<Automaton>>,
    is_stacked: AtomicBool,
    /// Whether it was duplicated or packed from a state that had been pushed.
    is_copy: AtomicBool,
}

impl State {
    /// Checks that `value` can be pushed, and reserves it for `automaton`.
    pub(super) fn claim(value: &Variant, automaton: &Arc<Automaton>) -> Outcome<Handle> {
        let id = ObjectId::of(value);
        let Some(state) = ffi::instance_of::<Self>(id) else {
            return Err(Refusal::expected(
                "state",
                "a new StackableState, such as MyState.new()",
                value,
            ));
        };
        let holds_automaton = || {
            id.has_children()
                && std::iter::successors(automaton.id.parent(), |node| node.parent())
                    .any(|node| node == id)
        };
        let problem = if id.parent().is_some() {
            "has a parent"
        } else if id.is_gone() {
            "is queued for deletion"
        } else if holds_automaton() {
            "is an ancestor of the automaton"
        } else if state.automaton.set(Arc::downgrade(automaton)).is_err() {
            "has been pushed before"
        } else {
            return Ok(Handle::new(id));
        };
        refuse(format!("the state {} {problem}; make a new one for each push.", brief::object(id)))
    }

    pub(super) fn set_stacked(id: ObjectId, is_stacked: bool) {
        if let Some(state) = ffi::instance_of::<Self>(id) {
            state.is_stacked.store(is_stacked, Relaxed);
        }
    }

    fn automaton(&self) -> Option<Arc<Automaton>> {
        self.automaton.get()?.upgrade()
    }

    fn require_automaton(&self) -> Outcome<Arc<Automaton>> {
        self.automaton().ok_or_else(|| {
            Refusal::new(format!(
                "the state {} is on no stack; push it first, and do this from on_state_pushed.",
                brief::object(self.id)
            ))
        })
    }

    fn is_active(&self) -> bool {
        self.automaton().is_some_and(|automaton| {
            automaton.stack.active().is_some_and(|active| active.id == self.id)
        })
    }

    /// Read-only before the push, so that a write fails instead of being lost.
    fn blackboard(&self) -> Variant {
        self.automaton().map_or_else(
            || VarDictionary::new().into_read_only().to_variant(),
            |automaton| automaton.blackboard.get(),
        )
    }

    /// Takes the automaton's owner, so that `%Name` works from `_enter_tree` and `@onready` on.
    fn share_owner(&self) {
        let Some(automaton) = self.automaton() else { return };
        if let Some(owner) = automaton.owner_for_states().and_then(ObjectId::node)
            && let Some(mut node) = self.id.node()
            && self.id.owner().is_none_or(|former| former == automaton.id)
            && owner.is_ancestor_of(&node)
        {
            node.set_owner(&owner);
        }
    }

    /// Its script may ask for a change from the `_ready` that it is about to get.
    fn note_walk(&self) {
        if let Some(automaton) = self.automaton().filter(|automaton| !automaton.stack.is_held()) {
            automaton.begin_walk();
        }
    }

    pub(super) fn is_stray_copy(&self) -> bool {
        self.is_copy.load(Relaxed) && self.automaton.get().is_none()
    }
}

impl NativeClass for State {
    const ORIGIN: Origin = Origin::Anyone;

    fn class_name() -> &'static StringName {
        name!("StackableState")
    }

    fn base_class() -> &'static StringName {
        name!("Node")
    }

    fn declare(class: &Class<Self>) {
        let (state, result) = (|| Parameter::any("state"), || Parameter::any("result"));
        let pda = |own: &Arc<Self>, _: ffi::Args| {
            Ok(own.automaton().map(|automaton| automaton.id.to_variant()).unwrap_or_default())
        };
        class.property("pda", Type::Object("PushdownAutomata"), None, pda, None);
        let set_blackboard =
            |own: &Arc<Self>, args: ffi::Args| own.require_automaton()?.set_blackboard(&args[0]);
        class.property(
            "blackboard",
            Type::Dictionary,
            None,
            |own, _| Ok(own.blackboard()),
            Some(set_blackboard),
        );
        class.property(
            "__was_pushed",
            Type::Bool,
            Some(Export::Hidden),
            |own, _| Ok(Variant::from(own.automaton.get().is_some() || own.is_copy.load(Relaxed))),
            Some(|own, args| Ok(nothing(own.is_copy.store(args[0].booleanize(), Relaxed)))),
        );
        class.method("push_state_to_stack", [state()], Type::Void, |own, args| {
            own.require_automaton()?.request_with(&args[0], Change::Push)
        });
        class.method("pop_state_from_stack", [result().or_null()], Type::Void, |own, args| {
            Ok(nothing(own.require_automaton()?.request(Change::Pop((&args[0]).into()))))
        });
        class.method("finish_state", [result().or_null()], Type::Void, |own, args| {
            let ending = Ending::Finish((&args[0]).into());
            Ok(nothing(
                own.require_automaton()?.request(Change::End(Handle::naming(own.id), ending)),
            ))
        });
        class.method("replace_state", [state()], Type::Void, |own, args| {
            own.require_automaton()?.request_with(&args[0], |next| {
                Change::End(Handle::naming(own.id), Ending::Replace(next))
            })
        });
        class
            .method("is_active_state", [], Type::Bool, |own, _| Ok(Variant::from(own.is_active())));
        class.signal(name!("state_finished"), [result()]);
        for hook in
            ["on_state_pushed", "on_state_popped", "on_state_deactivated", "on_state_reactivated"]
        {
            class.hook(hook, [], Type::Void);
        }
        for hook in ["tick_state", "physics_process"] {
            class.hook(hook, [Parameter::new("delta", Type::Float)], Type::Void);
        }
        class.hook("on_state_saved", [], Type::Dictionary);
        class.hook("on_state_restored", [Parameter::new("data", Type::Dictionary)], Type::Void);
    }

    fn create(id: ObjectId) -> Arc<Self> {
        Arc::new(Self {
            id,
            automaton: OnceLock::new(),
            is_stacked: AtomicBool::new(false),
            is_copy: AtomicBool::new(false),
        })
    }

    #[inline]
    fn field(&self, name: &StringName) -> Option<Variant> {
        (ffi::name_address(name) == ffi::name_address(name!("blackboard")))
            .then(|| self.blackboard())
    }

    #[inline]
    fn notified(self: &Arc<Self>, what: i32) {
        match NodeNotification::from(what) {
            // Again on entering, for a state that was pushed before the automaton got its owner.
            NodeNotification::PARENTED | NodeNotification::ENTER_TREE => self.share_owner(),
            NodeNotification::POST_ENTER_TREE => self.note_walk(),
            _ => {}
        }
    }

    fn freed(self: &Arc<Self>) {
        if self.is_stacked.load(Relaxed)
            && let Some(automaton) = self.automaton()
        {
            automaton.stack.forget(&automaton.host(), Handle::naming(self.id));
        }
    }
}
