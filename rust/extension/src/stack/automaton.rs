//! `PushdownAutomata`: its members, and its life in the tree.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::builtin::{StringName, VarDictionary, Variant};
use godot::classes::notify::NodeNotification;
use godot::init::is_editor_hint;
use godot::meta::ToGodot;
use godot::register::info::PropertyHint;
use parking_lot::Mutex;
use pubsub_core::stack::Stack;

use super::ticking::Ticking;
use super::walks::{self, Walk};
use super::{Change, Handle, STATE, State, TickMode, making};
use crate::error::{Outcome, Refusal, nothing};
use crate::ffi::{
    self, Class, Export, NativeClass, ObjectId, Origin, Parameter, Shared, Type, Value, name,
};
use crate::roster::Roster;
use crate::value::read;
use crate::{debug, main_thread};

/// Filled only while a debugger is attached.
pub static AUTOMATA: Roster<Automaton> = Roster::new();

pub struct Automaton {
    pub id: ObjectId,
    pub stack: Stack<Handle, Value>,
    pub blackboard: Slot,
    pub(super) last_result: Slot,
    pub(super) ticking: Ticking,
    pub(super) is_saving: AtomicBool,
    pub(super) walk: Walk,
    initial_state: Slot,
    is_scene_root: AtomicBool,
}

/// A property's value.
#[derive(Default)]
pub struct Slot(Mutex<Value>);

impl Slot {
    pub fn get(&self) -> Variant {
        self.0.lock().0.clone()
    }

    pub fn set(&self, value: Value) {
        let _former = std::mem::replace(&mut *self.0.lock(), value);
    }
}

impl Automaton {
    pub(super) fn request(self: &Arc<Self>, change: Change) {
        self.hold_if_walked();
        self.stack.request(&self.host(), change);
    }

    /// Asks for the change that `change` makes of a new state.
    pub(super) fn request_with(
        self: &Arc<Self>,
        state: &Variant,
        change: impl FnOnce(Handle) -> Change,
    ) -> Outcome {
        self.request(change(State::claim(state, self)?));
        Ok(Variant::nil())
    }

    pub(super) fn set_blackboard(&self, value: &Variant) -> Outcome {
        read::dictionary("the value", value)?;
        Ok(nothing(self.blackboard.set(value.into())))
    }

    fn set_initial_state(&self, value: &Variant) -> Outcome {
        if !read::is_null(value) && ObjectId::of(value).get::<godot::classes::Resource>().is_none()
        {
            return Err(Refusal::expected("the value", "a Script, a PackedScene or null", value));
        }
        self.initial_state.set(value.into());
        if let Some(mut node) = self.id.node().filter(|_| is_editor_hint()) {
            node.update_configuration_warnings();
        }
        Ok(Variant::nil())
    }

    /// The node whose unique names its states use.
    pub(super) fn owner_for_states(&self) -> Option<ObjectId> {
        self.id.owner().or(self.is_scene_root.load(Relaxed).then_some(self.id))
    }

    /// Duplicating or packing a scene copies the states as children, but not the stack.
    fn drop_copied_states(&self) {
        let children = self.id.node().map(|node| node.get_children()).unwrap_or_default();
        for child in children.iter_shared().map(|child| ObjectId::from(&child)) {
            if ffi::instance_of::<State>(child).is_some_and(|state| state.is_stray_copy()) {
                self.id.remove_child(child);
                child.queue_free();
            }
        }
    }

    fn start_when_owner_is_ready(self: &Arc<Self>) {
        let owner = self.id.owner().and_then(ObjectId::node);
        let Some(owner) = owner.filter(|owner| !owner.is_node_ready()) else {
            return self.push_initial_state();
        };
        let automaton = Arc::downgrade(self);
        let on_ready = ffi::callable(move |_| {
            nothing(automaton.upgrade().iter().for_each(Self::push_initial_state))
        });
        ObjectId::from(&owner).connect(name!("ready"), &on_ready, true);
    }

    fn push_initial_state(self: &Arc<Self>) {
        let resource = self.initial_state.get();
        if self.stack.top().is_none()
            && !read::is_null(&resource)
            && let Err(refusal) = making::instantiate(&resource)
                .and_then(|state| self.request_with(&state, Change::Push))
        {
            refusal.report(Self::class_name(), "initial_state");
        }
    }

    fn declare_properties(class: &Class<Self>) {
        class.property(
            "blackboard",
            Type::Dictionary,
            None,
            |own, _| Ok(own.blackboard.get()),
            Some(|own, args| own.set_blackboard(&args[0])),
        );
        const STATES: Type = Type::Objects("StackableState");
        let states = |own: &Arc<Self>, _: ffi::Args| {
            let states = ffi::typed_array(
                STATES,
                own.stack.states().iter().map(|state| state.id.to_variant()),
            );
            drop(ffi::call_builtin(&states, name!("make_read_only"), &[]));
            Ok(states)
        };
        class.property("state_stack", STATES, None, states, None);
        let set_last_result =
            |own: &Arc<Self>, args: ffi::Args| Ok(nothing(own.last_result.set((&args[0]).into())));
        class.property(
            "last_result",
            Type::Any,
            None,
            |own, _| Ok(own.last_result.get()),
            Some(set_last_result),
        );
        class.property(
            "initial_state",
            Type::Object("Resource"),
            Some(Export::Shown(PropertyHint::RESOURCE_TYPE, "Script,PackedScene")),
            |own, _| Ok(own.initial_state.get()),
            Some(|own, args| own.set_initial_state(&args[0])),
        );
        class.enumeration("TickMode", &["TICK_PHYSICS", "TICK_IDLE", "TICK_MANUAL"]);
        class.property(
            "tick_mode",
            Type::Enum("PushdownAutomata.TickMode"),
            Some(Export::Shown(PropertyHint::ENUM, "Physics,Idle,Manual")),
            |own, _| Ok(Variant::from(own.ticking.mode() as i64)),
            Some(|own, args| own.set_tick_mode(&args[0]).map(nothing)),
        );
    }
}

impl NativeClass for Automaton {
    const ORIGIN: Origin = Origin::Anyone;

    fn class_name() -> &'static StringName {
        name!("PushdownAutomata")
    }

    fn base_class() -> &'static StringName {
        name!("Node")
    }

    fn declare(class: &Class<Self>) {
        let (state, result) = (|| Parameter::any("state"), || Parameter::any("result"));
        class.method("push_state_to_stack", [state()], Type::Void, |own, args| {
            own.request_with(&args[0], Change::Push)
        });
        class.method("pop_state_from_stack", [result().or_null()], Type::Void, |own, args| {
            Ok(nothing(own.request(Change::Pop((&args[0]).into()))))
        });
        class.method("replace_state", [state()], Type::Void, |own, args| {
            own.request_with(&args[0], Change::ReplaceTop)
        });
        class.method("clear_stack", [], Type::Void, |own, _| {
            Ok(nothing(own.request(Change::Clear)))
        });
        class.method("get_active_state", [], STATE, |own, _| {
            Ok(own.stack.top().map(|top| top.id.to_variant()).unwrap_or_default())
        });
        class.method("tick", [Parameter::any("delta")], Type::Void, |own, args| {
            own.tick_by_hand(&args[0]).map(nothing)
        });
        class.method("save_stack", [], Type::Dictionary, |own, _| own.save());
        class.method("restore_stack", [Parameter::any("data")], Type::Error, |own, args| {
            own.restore(&args[0])
        });
        Self::declare_properties(class);
        let state = || Parameter::new("state", STATE);
        class.signal(name!("state_pushed"), [state()]);
        class.signal(name!("state_popped"), [state(), result()]);
        class.signal(name!("active_state_changed"), [state()]);
    }

    fn create(id: ObjectId) -> Arc<Self> {
        let blackboard = Slot(Mutex::new(Shared(VarDictionary::new().to_variant())));
        let automaton = Arc::new(Self {
            id,
            blackboard,
            stack: Stack::default(),
            last_result: Slot::default(),
            ticking: Ticking::default(),
            is_saving: AtomicBool::new(false),
            walk: Walk::default(),
            initial_state: Slot::default(),
            is_scene_root: AtomicBool::new(false),
        });
        if debug::is_attached() {
            AUTOMATA.add(&automaton);
        }
        automaton
    }

    #[inline]
    fn notified(self: &Arc<Self>, what: i32) {
        match NodeNotification::from(what) {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick_in_tree(TickMode::Physics),
            NodeNotification::INTERNAL_PROCESS => self.tick_in_tree(TickMode::Idle),
            NodeNotification::ENTER_TREE => {
                main_thread::follow_frames();
                if self.id.has_children() {
                    self.drop_copied_states();
                    self.begin_walk();
                }
                self.follow_pause();
            }
            NodeNotification::POST_ENTER_TREE | NodeNotification::EXIT_TREE => self.finish_walk(),
            NodeNotification::READY if !is_editor_hint() => self.start_when_owner_is_ready(),
            NodeNotification::SCENE_INSTANTIATED => self.is_scene_root.store(true, Relaxed),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => self.follow_pause(),
            // Before Node frees the children, so that losing them reactivates nothing.
            NodeNotification::PREDELETE => self.stack.close(&self.host()),
            other if walks::is_window_news_for(self.id, other) => self.begin_walk(),
            _ => {}
        }
    }

    fn configuration_warning(&self) -> Option<String> {
        let refusal = making::check(read::optional(&self.initial_state.get())?).err()?;
        Some(refusal.within("Initial State").into_message())
    }
}
