//! The life of a native object's Rust part.
//!
//! The object owns one strong reference. Its binding owns a weak one, so the pointer stays valid
//! until the last of the engine's destructors. An object may be freed during its own method, so a call
//! on a worker takes another strong reference. The main thread, where speed counts, saves those two
//! atomic operations: what is freed there during a call is kept until the outermost call returns.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Weak};

use godot::builtin::{GString, PackedStringArray, StringName, Variant};
use godot::sys;

use super::object::{Live, METHODS};
use super::{Class, ObjectId, contain, engine, name};
use crate::main_thread;

/// Who may make an object of a class.
#[derive(PartialEq)]
pub enum Origin {
    /// Scripts and the editor.
    Anyone,
    /// Only this library; scripts may name the class.
    Library,
    /// Only this library; the editor does not list the class.
    Internal,
}

/// The Rust part of a Godot class.
pub trait NativeClass: Send + Sync + Sized + 'static {
    const ORIGIN: Origin;

    /// The class's name, whose address is also its binding token.
    fn class_name() -> &'static StringName;
    fn base_class() -> &'static StringName;
    /// Lists the methods, properties and signals.
    fn declare(class: &Class<Self>);
    /// Makes the Rust part for a new object, on any thread.
    fn create(id: ObjectId) -> Arc<Self>;

    /// Answers `object.name` before Godot looks for a property's getter, which takes twice as long.
    fn field(&self, _name: &StringName) -> Option<Variant> {
        None
    }
    /// Takes a notification, whatever the object's script overrides.
    fn notified(self: &Arc<Self>, _what: i32) {}
    /// Runs when the object has lost its script and, if a Node, its parent and children.
    fn freed(self: &Arc<Self>) {}
    /// What the scene dock should warn of.
    fn configuration_warning(&self) -> Option<String> {
        None
    }
}

fn token<T: NativeClass>() -> *mut c_void {
    std::ptr::from_ref(T::class_name()).cast_mut().cast()
}

/// # Safety
/// `instance` must be null or come from `construct::<T>`, for an object that still has its binding.
#[inline]
unsafe fn upgrade<T>(instance: *mut c_void) -> Option<Arc<T>> {
    if instance.is_null() {
        return None;
    }
    // SAFETY: the caller's promise; the binding's own reference is left alone.
    ManuallyDrop::new(unsafe { Weak::from_raw(instance.cast_const().cast::<T>()) }).upgrade()
}

thread_local! {
    /// How many calls are running on the main thread.
    static BORROWERS: Cell<u32> = const { Cell::new(0) };
    static HAS_KEPT: Cell<bool> = const { Cell::new(false) };
    static KEPT: ManuallyDrop<RefCell<Vec<Arc<dyn Any>>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Runs `action` on the Rust part, unless that is gone or `action` panics.
///
/// # Safety
/// As for [`upgrade`]. No other thread may free the object while the main thread is in its method,
/// which the engine's own code relies on too.
#[inline(always)]
pub(super) unsafe fn with_instance<T, R>(
    instance: *mut c_void,
    action: impl FnOnce(&Arc<T>) -> R,
) -> Option<R> {
    if instance.is_null() {
        return None;
    }
    // SAFETY: the caller's promise; the binding's own reference is left alone.
    let weak = ManuallyDrop::new(unsafe { Weak::from_raw(instance.cast_const().cast::<T>()) });
    let is_borrowed = main_thread::is_current() && weak.strong_count() > 0;
    let instance = ManuallyDrop::new(if is_borrowed {
        BORROWERS.set(BORROWERS.get() + 1);
        // SAFETY: this stands for the object's own reference, which `free` keeps while it is borrowed.
        unsafe { Arc::from_raw(weak.as_ptr()) }
    } else {
        weak.upgrade()?
    });
    let result = contain(|| action(&instance));
    if !is_borrowed {
        contain(|| drop(ManuallyDrop::into_inner(instance)));
    } else if BORROWERS.replace(BORROWERS.get() - 1) == 1 && HAS_KEPT.replace(false) {
        contain(|| drop(KEPT.with(|kept| kept.take())));
    }
    result
}

/// The Rust part of an object, if it is alive and a `T`.
pub fn instance_of<T: NativeClass>(id: ObjectId) -> Option<Arc<T>> {
    let object = id.live()?;
    // SAFETY: only `construct::<T>` sets a binding with this token; without callbacks none is made.
    unsafe {
        upgrade(engine!(object_get_instance_binding)(object.0, token::<T>(), std::ptr::null()))
    }
}

/// Makes an object. For a RefCounted, the Variant is its only reference.
pub fn instantiate<T: NativeClass>() -> (Variant, Arc<T>) {
    let (object, instance) = construct::<T>(true);
    (object.to_variant(), instance)
}

fn construct<T: NativeClass>(notify: bool) -> (Live, Arc<T>) {
    const POSTINITIALIZE: i64 = 0;
    let callbacks = sys::GDExtensionInstanceBindingCallbacks {
        create_callback: None,
        free_callback: Some(free_binding::<T>),
        reference_callback: None,
    };
    // SAFETY: the object is new, so nothing else uses it. `free` and `free_binding` give back the two
    // references. `notification` takes an int and a bool.
    unsafe {
        let object = engine!(classdb_construct_object2)(T::base_class().string_sys());
        let instance = T::create(Live(object).id());
        let strong = Arc::into_raw(instance.clone()).cast_mut().cast();
        let weak = Weak::into_raw(Arc::downgrade(&instance)).cast_mut().cast();
        engine!(object_set_instance)(object, T::class_name().string_sys(), strong);
        engine!(object_set_instance_binding)(object, token::<T>(), weak, &raw const callbacks);
        if notify {
            let args =
                [std::ptr::from_ref(&POSTINITIALIZE).cast(), std::ptr::from_ref(&false).cast()];
            Live(object).invoke::<()>(METHODS.notification, &args);
        }
        (Live(object), instance)
    }
}

pub(super) extern "C" fn create<T: NativeClass>(
    _userdata: *mut c_void,
    notify: sys::GDExtensionBool,
) -> sys::GDExtensionObjectPtr {
    contain(|| construct::<T>(notify != 0).0.0).unwrap_or_default()
}

pub(super) unsafe extern "C" fn free<T: NativeClass>(
    _userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
) {
    // SAFETY: Godot calls this once, with the strong reference that `construct` made.
    let instance = unsafe { Arc::<T>::from_raw(instance.cast_const().cast()) };
    contain(|| {
        instance.freed();
        if BORROWERS.get() > 0 {
            HAS_KEPT.set(true);
            KEPT.with(|kept| kept.borrow_mut().push(instance));
        }
    });
}

unsafe extern "C" fn free_binding<T>(
    _token: *mut c_void,
    _object: *mut c_void,
    binding: *mut c_void,
) {
    // SAFETY: Godot calls this once, with the weak reference that `construct` made.
    drop(unsafe { Weak::<T>::from_raw(binding.cast_const().cast()) });
}

pub(super) unsafe extern "C" fn notify<T: NativeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    what: i32,
    _reversed: sys::GDExtensionBool,
) {
    // SAFETY: Godot passes the instance of a live object of this class.
    unsafe { with_instance::<T, _>(instance.cast(), |instance| instance.notified(what)) };
}

pub(super) unsafe extern "C" fn get_field<T: NativeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    name: sys::GDExtensionConstStringNamePtr,
    result: sys::GDExtensionVariantPtr,
) -> sys::GDExtensionBool {
    // SAFETY: Godot passes the instance of a live object of this class, a live name and a nil result.
    let found = unsafe {
        with_instance::<T, _>(instance.cast(), |instance| {
            instance.field(&*name.cast()).map(|value| result.cast::<Variant>().write(value))
        })
    };
    found.flatten().is_some().into()
}

pub(super) unsafe extern "C" fn find_virtual<T: NativeClass>(
    _userdata: *mut c_void,
    method: sys::GDExtensionConstStringNamePtr,
    _hash: u32,
) -> sys::GDExtensionClassCallVirtual {
    // SAFETY: Godot passes a live name, which `StringName` wraps transparently.
    let method = unsafe { &*method.cast::<StringName>() };
    (method == name!("_get_configuration_warnings")).then_some(configuration_warnings::<T>)
}

unsafe extern "C" fn configuration_warnings<T: NativeClass>(
    instance: sys::GDExtensionClassInstancePtr,
    _args: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: Godot passes the instance of a live object, and an initialised PackedStringArray.
    contain(|| unsafe {
        let warning =
            upgrade::<T>(instance.cast()).and_then(|instance| instance.configuration_warning());
        *result.cast::<PackedStringArray>() = warning.iter().map(GString::from).collect();
    });
}
