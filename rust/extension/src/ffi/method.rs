//! The one way in which scripts call native methods. Godot neither counts the arguments of such a
//! method nor fills in its defaults, so that happens here.

use std::ffi::c_void;
use std::ops::Index;
use std::sync::Arc;

use godot::builtin::{Variant, VariantType};
use godot::sys;
use smallvec::SmallVec;

use super::call::borrow_args;
use super::instance::with_instance;
use super::{NativeClass, Parameter, Type, nil, type_of};
use crate::error::Outcome;

/// A call's arguments. Indexing gives the default for one that was left out.
///
/// They may point into the calling script's variables, which other scripts can change or free. So
/// copy an argument before running a script, if it is needed afterwards.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    given: &'a [&'a Variant],
    parameters: &'a [Parameter],
}

impl<'a> Args<'a> {
    /// The arguments that were given from this position on.
    #[inline]
    pub fn given_from(self, position: usize) -> &'a [&'a Variant] {
        self.given.get(position..).unwrap_or_default()
    }
}

impl Index<usize> for Args<'_> {
    type Output = Variant;

    #[inline]
    fn index(&self, position: usize) -> &Variant {
        let default = || self.parameters[position].default.as_ref();
        self.given.get(position).copied().or_else(default).expect("the call was counted")
    }
}

pub(super) type Handler<T> = fn(&Arc<T>, Args) -> Outcome;

pub(super) struct Method<T> {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub required: usize,
    pub is_variadic: bool,
    pub returns: Type,
    pub handler: Handler<T>,
}

impl<T: NativeClass> Method<T> {
    /// Writes the answer in place: moving a Variant that was just made stalls the processor, and each
    /// layer of `Option` would move it again.
    ///
    /// # Safety
    /// `instance` must be what Godot passes to a method of this class, and `result` must be nil.
    #[inline(always)]
    unsafe fn run(
        &self,
        instance: sys::GDExtensionClassInstancePtr,
        given: &[&Variant],
        result: *mut Variant,
    ) {
        let run = |instance: &Arc<T>| {
            let args = Args { given, parameters: &self.parameters };
            let answer = match (self.handler)(instance, args) {
                Ok(nil) if type_of(&nil) == VariantType::NIL => return std::mem::forget(nil),
                Ok(answer) => answer,
                Err(refusal) => refusal
                    .report(T::class_name(), &self.name)
                    .unwrap_or_else(|| self.returns.empty()),
            };
            // SAFETY: the caller's promise; writing over nil leaks nothing.
            unsafe { result.write(answer) }
        };
        // SAFETY: the caller's promise.
        unsafe {
            if with_instance(instance.cast(), run).is_none() {
                result.write(self.returns.empty());
            }
        }
    }
}

pub(super) unsafe extern "C" fn variant_call<T: NativeClass>(
    userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    args: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the userdata is the `Method` that was registered with this function, and lives until
    // the class is unregistered. Godot passes live arguments, an error to fill and a nil result.
    unsafe {
        let (method, given) = (&*userdata.cast::<Method<T>>(), borrow_args(args, count));
        let (problem, expected) = if given.len() < method.required {
            (sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, method.required)
        } else if given.len() > method.parameters.len() && !method.is_variadic {
            (sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, method.parameters.len())
        } else {
            return method.run(instance, given, result.cast());
        };
        *error =
            sys::GDExtensionCallError { error: problem, argument: 0, expected: expected as i32 };
    }
}

/// GDScript calls this way when every parameter is given and has exactly its declared type.
pub(super) unsafe extern "C" fn pointer_call<T: NativeClass>(
    userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    args: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the userdata is as in `variant_call`. Godot passes one value of the declared type for
    // each parameter, and an initialised result.
    unsafe {
        let method = &*userdata.cast::<Method<T>>();
        let declared = method.parameters.iter().map(|parameter| parameter.declared).enumerate();
        let values: SmallVec<[Variant; 5]> =
            declared.map(|(at, kind)| kind.read(*args.add(at))).collect();
        let given: SmallVec<[&Variant; 5]> = values.iter().collect();
        let mut answer = nil();
        method.run(instance, &given, &raw mut answer);
        method.returns.write(result, answer);
    }
}
