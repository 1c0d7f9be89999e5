//! Rust closures as Callables. Unlike gdext's, they may be called from inside themselves.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use godot::builtin::{Callable, Variant};
use godot::sys;

use super::call::borrow_args;
use super::variant::type_ptr;
use super::{contain, engine};

type Body = dyn Fn(&[&Variant]) -> Variant + Send + Sync;

struct Closure {
    tag: Option<u64>,
    body: Box<Body>,
}

/// A Callable that equals only its own copies. The closure is dropped with the last of them.
pub fn callable(body: impl Fn(&[&Variant]) -> Variant + Send + Sync + 'static) -> Callable {
    wrap(Closure { tag: None, body: Box::new(body) })
}

/// A Callable that equals all others with this tag, so that it can be disconnected without being kept.
pub fn tagged_callable(
    tag: u64,
    body: impl Fn(&[&Variant]) -> Variant + Send + Sync + 'static,
) -> Callable {
    wrap(Closure { tag: Some(tag), body: Box::new(body) })
}

fn wrap(closure: Closure) -> Callable {
    let is_tagged = closure.tag.is_some();
    let mut info = sys::GDExtensionCallableCustomInfo2 {
        callable_userdata: Arc::into_raw(Arc::new(closure)).cast_mut().cast(),
        // SAFETY: the library is initialised.
        token: unsafe { sys::get_library() }.cast(),
        object_id: 0,
        call_func: Some(call),
        is_valid_func: None,
        free_func: Some(free),
        hash_func: is_tagged.then_some(hash as _),
        equal_func: is_tagged.then_some(equal as _),
        less_than_func: None,
        to_string_func: None,
        get_argument_count_func: None,
    };
    let mut callable = Callable::invalid();
    // SAFETY: constructing over an empty Callable leaks nothing, and `info` is only read meanwhile.
    unsafe { engine!(callable_custom_create2)(type_ptr(&mut callable).cast(), &raw mut info) };
    callable
}

/// # Safety
/// `userdata` must come from `wrap`, for a Callable that still exists.
unsafe fn closure(userdata: *mut c_void) -> Arc<Closure> {
    // SAFETY: the caller's promise; the Callable's own reference is left alone.
    Arc::clone(&ManuallyDrop::new(unsafe { Arc::from_raw(userdata.cast_const().cast()) }))
}

unsafe extern "C" fn call(
    userdata: *mut c_void,
    args: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: Godot passes our userdata, live arguments, an initialised result and an error to fill.
    contain(|| unsafe {
        (*error).error = sys::GDEXTENSION_CALL_OK;
        *result.cast() = (closure(userdata).body)(borrow_args(args, count));
    });
}

unsafe extern "C" fn free(userdata: *mut c_void) {
    // SAFETY: Godot calls this once, and it gives back the reference that `wrap` made.
    contain(|| drop(unsafe { Arc::<Closure>::from_raw(userdata.cast_const().cast()) }));
}

unsafe extern "C" fn hash(userdata: *mut c_void) -> u32 {
    // SAFETY: Godot passes our userdata.
    unsafe { closure(userdata) }.tag.unwrap_or_default() as u32
}

unsafe extern "C" fn equal(one: *mut c_void, other: *mut c_void) -> sys::GDExtensionBool {
    // SAFETY: Godot compares only Callables that have the same `call_func`, so both are ours.
    unsafe { closure(one).tag == closure(other).tag }.into()
}
