//! Calls into Godot that report a failure instead of panicking.

use godot::builtin::{StringName, Variant, VariantType};
use godot::sys;

use super::variant::construct;
use super::{engine, type_of};

/// Why nothing was called. A script error inside the callee is not one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallError {
    /// The object is freed, or queued for deletion where that was asked about.
    Gone,
    NoMethod,
    TooMany,
    TooFew,
    /// The argument at this position has the wrong type.
    Argument(usize),
}

/// # Safety
/// `call` must construct a Variant at the first pointer.
#[inline(always)]
pub(super) unsafe fn checked(
    call: impl FnOnce(sys::GDExtensionUninitializedVariantPtr, *mut sys::GDExtensionCallError),
) -> Result<Variant, CallError> {
    let mut error =
        sys::GDExtensionCallError { error: sys::GDEXTENSION_CALL_OK, argument: 0, expected: 0 };
    // SAFETY: the caller's promise.
    let result = unsafe { construct(|place| call(place, &raw mut error)) };
    match error.error {
        // Most listeners return nothing, and moving a Variant that was just made stalls the processor.
        sys::GDEXTENSION_CALL_OK if type_of(&result) == VariantType::NIL => {
            std::mem::forget(result);
            Ok(super::nil())
        }
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL => Err(CallError::Gone),
        sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS => Err(CallError::TooMany),
        sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS => Err(CallError::TooFew),
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
            Err(CallError::Argument(error.argument.max(0) as usize))
        }
        _ => Err(CallError::NoMethod),
    }
}

/// The arguments of a call that Godot makes.
///
/// They may point into the calling script's variables, which other scripts can change or free. So
/// copy an argument before running a script, if it is needed afterwards.
///
/// # Safety
/// `args` must point to `count` pointers to live Variants.
#[inline]
pub(super) unsafe fn borrow_args<'a>(
    args: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
) -> &'a [&'a Variant] {
    if count <= 0 {
        return &[];
    }
    // SAFETY: the caller's promise; `&Variant` has the layout of such a pointer.
    unsafe { std::slice::from_raw_parts(args.cast(), count as usize) }
}

/// Calls a method of a built-in type, such as a Callable's `call`.
#[inline]
pub fn call_builtin(
    receiver: &Variant,
    method: &StringName,
    args: &[&Variant],
) -> Result<Variant, CallError> {
    if type_of(receiver) == VariantType::OBJECT {
        // A release build would not check that the object is alive.
        return Err(CallError::NoMethod);
    }
    // SAFETY: all pointers are live for the call, which always constructs its result.
    unsafe {
        checked(|result, error| {
            let (receiver, count) = (receiver.var_sys().cast_mut(), args.len() as i64);
            engine!(variant_call)(
                receiver,
                method.string_sys(),
                args.as_ptr().cast(),
                count,
                result,
                error,
            );
        })
    }
}
