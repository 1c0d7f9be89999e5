//! All `unsafe` code, behind a safe interface.
//!
//! The classes are registered through Godot's C interface, not through gdext's macros. Those guard
//! each instance with a cell that costs a system call per method once threads are enabled, aborts
//! when an object is freed during its own method, and panics when a call into a script fails. Here
//! an instance is a plain `Arc`, and failures are values.
//!
//! Every function assumes that the library is initialised, which holds for all code that Godot calls.

#![allow(unsafe_code, reason = "this module is the one place for it")]

mod call;
mod callable;
mod class;
mod instance;
mod layout;
mod method;
mod node;
mod object;
mod types;
mod variant;

pub use call::{CallError, call_builtin};
pub use callable::{callable, tagged_callable};
pub use class::{Class, Export, load_help, register, unregister_all};
pub use instance::{NativeClass, Origin, instance_of, instantiate};
pub use layout::{
    Copied, address_of, as_float, as_int, as_method, as_name, as_string, copy, name_address, nil,
    release, type_of,
};
pub use method::Args;
pub use object::ObjectId;
pub use types::{Parameter, Type, typed_array};
pub use variant::{Shared, Value, code_points, converts, deep_copy, field};

use godot::init::{ExtensionLibrary, InitStage, gdextension};

/// The function of the C interface with this name.
macro_rules! engine {
    ($name:ident) => {
        godot::sys::get_interface().$name
    };
}
use engine;

/// A `&'static StringName`, made once.
macro_rules! name {
    ($text:literal) => {{
        static NAME: once_cell::sync::Lazy<godot::builtin::StringName> =
            once_cell::sync::Lazy::new(|| $crate::ffi::static_name(concat!($text, "\0")));
        &*NAME
    }};
}
pub(crate) use name;

/// A name that is never dropped. Godot must be told, or it reports the name as leaked.
pub fn static_name(nul_terminated: &'static str) -> godot::builtin::StringName {
    let text = std::ffi::CStr::from_bytes_until_nul(nul_terminated.as_bytes()).unwrap_or_default();
    godot::builtin::StringName::__cstr_with_static(text, true)
}

/// Runs code that Godot has called. A panic, which gdext's hook has printed, must not unwind into C.
#[inline(always)]
fn contain<R>(code: impl FnOnce() -> R) -> Option<R> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).ok()
}

struct Library;

// SAFETY: the trait asks that scripts do not break Rust's rules through the library's classes, whose
// state is all behind locks and atomics.
#[gdextension(entry_symbol = pubsub_library_init)]
unsafe impl ExtensionLibrary for Library {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene && !layout::is_as_expected() {
            return godot::global::godot_error!(
                "PubSub: this build of Godot is not supported; update the addon."
            );
        }
        crate::start(stage);
    }

    fn on_stage_deinit(stage: InitStage) {
        crate::stop(stage);
    }
}
