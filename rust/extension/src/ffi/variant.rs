//! Operations on Variants that gdext lacks, and keeping them where threads share data.

use std::mem::MaybeUninit;
use std::ops::Deref;

use godot::builtin::{GString, StringName, Variant, VariantType};
use godot::sys::{self, GodotFfi};

use super::engine;

/// An engine value that may be kept behind a lock.
#[derive(Clone, Default)]
pub struct Shared<T: EngineValue>(pub T);

/// A Variant that may be kept behind a lock. Dropping one can run a script: never do so under it.
pub type Value = Shared<Variant>;

/// Values whose reference counts Godot keeps atomically.
pub trait EngineValue {}
impl EngineValue for Variant {}
impl EngineValue for GString {}

// SAFETY: copying and dropping these is thread-safe in Godot. What they refer to is as safe to use
// from a thread as it is for the script that passed it.
unsafe impl<T: EngineValue> Send for Shared<T> {}
// SAFETY: as above; a shared reference offers only reading and copying.
unsafe impl<T: EngineValue> Sync for Shared<T> {}

impl<T: EngineValue> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl From<&Variant> for Value {
    fn from(variant: &Variant) -> Self {
        Self(super::copy(variant))
    }
}

/// A Variant that `init` constructs in place.
///
/// # Safety
/// `init` must construct a Variant at the pointer.
#[inline]
pub(super) unsafe fn construct(
    init: impl FnOnce(sys::GDExtensionUninitializedVariantPtr),
) -> Variant {
    let mut place = MaybeUninit::<Variant>::uninit();
    init(place.as_mut_ptr().cast());
    // SAFETY: the caller's promise.
    unsafe { place.assume_init() }
}

/// A String's characters as plain numbers, which need no validation.
#[inline]
pub fn code_points(text: &GString) -> &[u32] {
    // SAFETY: with a null buffer the first call only measures. The second gives the start of that
    // many `char32_t`, which stay unchanged while the String is borrowed.
    unsafe {
        let length = engine!(string_to_utf32_chars)(text.string_sys(), std::ptr::null_mut(), 0);
        if length <= 0 {
            return &[];
        }
        let start = engine!(string_operator_index_const)(text.string_sys(), 0);
        std::slice::from_raw_parts(start, length as usize)
    }
}

/// A copy that shares no container with the original. The value must not contain itself.
pub fn deep_copy(variant: &Variant) -> Variant {
    let mut copy = Variant::nil();
    // SAFETY: both are live Variants, and constructing over nil leaks nothing.
    unsafe { engine!(variant_duplicate)(variant.var_sys(), copy.var_sys_mut(), 1) };
    copy
}

/// `variant.name`, or none if there is no such field or the object is freed.
pub fn field(variant: &Variant, name: &StringName) -> Option<Variant> {
    let mut found = 0;
    // SAFETY: the function always constructs its result, and itself checks that an object is alive.
    let value = unsafe {
        construct(|place| {
            engine!(variant_get_named)(variant.var_sys(), name.string_sys(), place, &raw mut found);
        })
    };
    (found != 0).then_some(value)
}

/// Whether a debug build of the engine accepts a `from` where a method takes a `to`.
pub fn converts(from: VariantType, to: VariantType) -> bool {
    // SAFETY: any two types may be asked about.
    unsafe { engine!(variant_can_convert_strict)(from.sys(), to.sys()) != 0 }
}

/// The pointer with which the C interface passes a value of a known type.
pub(super) fn type_ptr(value: &mut impl GodotFfi) -> sys::GDExtensionTypePtr {
    value.sys_mut()
}
