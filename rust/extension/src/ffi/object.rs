//! Objects by id. A pointer never leaves the function that looked it up, so no script can free the
//! object in between.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use godot::builtin::{Callable, StringName, Variant};
use godot::classes::Object;
use godot::classes::object::ConnectFlags;
use godot::meta::ToGodot;
use godot::obj::{EngineBitfield, Gd, GodotClass, Inherits, InstanceId};
use godot::sys;
use once_cell::sync::Lazy;
use smallvec::SmallVec;

use super::call::{CallError, checked};
use super::variant::construct;
use super::{engine, name};

/// A weak reference to an object. The default refers to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u64);

/// The engine's methods that are called for each listener or event.
pub(super) struct Methods {
    pub notification: usize,
    is_queued_for_deletion: usize,
    get_script: usize,
    emit_signal: usize,
    get_reference_count: usize,
}

/// The hash of a method that takes nothing and returns a bool.
pub(super) const BOOL_GETTER: i64 = 36_873_697;

/// A hash stands for a signature. Godot keeps old ones working, and ours are from its 4.4 API.
pub(super) fn find_method(class: &StringName, method: &StringName, hash: i64) -> usize {
    // SAFETY: the names are live.
    unsafe {
        engine!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) as usize
    }
}

pub(super) static METHODS: Lazy<Methods> = Lazy::new(|| {
    let find = |method, hash| find_method(name!("Object"), method, hash);
    Methods {
        notification: find(name!("notification"), 4_023_243_586),
        is_queued_for_deletion: find(name!("is_queued_for_deletion"), BOOL_GETTER),
        get_script: find(name!("get_script"), 1_214_101_251),
        emit_signal: find(name!("emit_signal"), 4_047_867_050),
        get_reference_count: find_method(
            name!("RefCounted"),
            name!("get_reference_count"),
            3_905_245_786,
        ),
    }
});

/// An object that was alive when no script has run since.
#[derive(Clone, Copy)]
pub(super) struct Live(pub sys::GDExtensionObjectPtr);

impl Live {
    /// # Safety
    /// `method` must be a method of this object's class that takes `args` and returns an `R`.
    #[inline]
    pub unsafe fn invoke<R: Default>(
        self,
        method: usize,
        args: &[sys::GDExtensionConstTypePtr],
    ) -> R {
        let mut result = R::default();
        let place = (&raw mut result).cast();
        // SAFETY: the caller's promise.
        unsafe { engine!(object_method_bind_ptrcall)(method as _, self.0, args.as_ptr(), place) };
        result
    }

    /// # Safety
    /// As for [`Self::invoke`], without arguments.
    #[inline]
    pub unsafe fn get<R: Default>(self, method: usize) -> R {
        // SAFETY: the caller's promise.
        unsafe { self.invoke(method, &[]) }
    }

    pub fn id(self) -> ObjectId {
        // SAFETY: the object is live.
        ObjectId(unsafe { engine!(object_get_instance_id)(self.0) })
    }

    #[inline]
    fn is_queued(self) -> bool {
        // SAFETY: a method of every Object.
        unsafe { self.get(METHODS.is_queued_for_deletion) }
    }

    #[inline(always)]
    fn call(self, method: &StringName, args: &[&Variant]) -> Result<Variant, CallError> {
        // SAFETY: all pointers are live when the call begins, and it always constructs its result.
        unsafe {
            checked(|result, error| {
                let (method, count) = (method.string_sys(), args.len() as i64);
                engine!(object_call_script_method)(
                    self.0,
                    method,
                    args.as_ptr().cast(),
                    count,
                    result,
                    error,
                );
            })
        }
    }

    pub fn to_variant(mut self) -> Variant {
        // SAFETY: this constructor reads an object pointer, and takes a reference if it is counted.
        unsafe {
            construct(|place| sys::builtin_fn!(object_to_variant)(place, (&raw mut self.0).cast()))
        }
    }
}

impl ObjectId {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    /// Godot marks this in the id.
    pub fn is_ref_counted(self) -> bool {
        self.0 >> 63 == 1
    }

    #[inline]
    pub(super) fn live(self) -> Option<Live> {
        // SAFETY: any id may be looked up.
        let object = unsafe { engine!(object_get_instance_from_id)(self.0) };
        NonNull::new(object).map(|object| Live(object.as_ptr()))
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.live().is_some()
    }

    /// Whether this referred to an object that is now freed.
    #[inline]
    pub fn is_freed(self) -> bool {
        self.is_some() && !self.exists()
    }

    /// Whether this referred to an object that is now freed or queued for deletion.
    #[inline]
    pub fn is_gone(self) -> bool {
        self.is_some() && self.live().is_none_or(Live::is_queued)
    }

    /// Calls a method of the script, or else of the class. A release build checks nothing for the latter.
    #[inline]
    pub fn call(self, method: &StringName, args: &[&Variant]) -> Result<Variant, CallError> {
        self.live().ok_or(CallError::Gone)?.call(method, args)
    }

    /// Like [`Self::call`], but an object that is queued for deletion counts as gone.
    #[inline(always)]
    pub fn call_unless_queued(
        self,
        method: &StringName,
        args: &[&Variant],
    ) -> Result<Variant, CallError> {
        self.live().filter(|object| !object.is_queued()).ok_or(CallError::Gone)?.call(method, args)
    }

    /// Emits a signal, if the object still exists.
    pub fn emit<const N: usize>(self, signal: &StringName, args: [&Variant; N]) {
        let Some(object) = self.live() else { return };
        let signal = signal.to_variant();
        let args: SmallVec<[&Variant; 3]> = std::iter::once(&signal).chain(args).collect();
        let (method, count) = (METHODS.emit_signal as _, args.len() as i64);
        // SAFETY: a variadic method of every Object, which always constructs its result.
        drop(unsafe {
            checked(|result, error| {
                engine!(object_method_bind_call)(
                    method,
                    object.0,
                    args.as_ptr().cast(),
                    count,
                    result,
                    error,
                );
            })
        });
    }

    /// Connects a signal for good, or until its next emission. gdext's `connect` would keep a copy of
    /// the Callable in the editor, and so hide that the object is freed.
    pub fn connect(self, signal: &StringName, callable: &Callable, once: bool) {
        let flags = if once { ConnectFlags::ONE_SHOT.ord() } else { 0 };
        let args = [&signal.to_variant(), &callable.to_variant(), &Variant::from(flags as i64)];
        drop(self.call(name!("connect"), &args));
    }

    /// The object, or null if it is freed.
    pub fn to_variant(self) -> Variant {
        self.live().map(Live::to_variant).unwrap_or_default()
    }

    /// The object, if it is alive and a `T`. gdext panics on a freed one, so get it again after any
    /// script has run.
    pub fn get<T: GodotClass + Inherits<Object>>(self) -> Option<Gd<T>> {
        if self.is_ref_counted() {
            // Through a Variant, which comes out null if the object's last reference has just gone.
            return self.to_variant().try_to().ok();
        }
        Gd::try_from_instance_id(InstanceId::try_from_i64(self.0 as i64)?).ok()
    }

    pub fn has_script_method(self, method: &StringName) -> bool {
        // SAFETY: the object and the name are live.
        self.live().is_some_and(|object| unsafe {
            engine!(object_has_script_method)(object.0, method.string_sys()) != 0
        })
    }

    /// The engine's or an extension's class, never a script's.
    pub fn class(self) -> Option<StringName> {
        let object = self.live()?;
        let mut class = MaybeUninit::<StringName>::uninit();
        // SAFETY: for a live object the function constructs the name and returns true.
        unsafe {
            let found = engine!(object_get_class_name)(
                object.0,
                sys::get_library(),
                class.as_mut_ptr().cast(),
            );
            (found != 0).then(|| class.assume_init())
        }
    }

    /// The object's script, or null. For a Node in the tree, only on the main thread.
    pub fn script(self) -> Variant {
        // SAFETY: a method of every Object, which assigns to a Variant.
        self.live().map(|object| unsafe { object.get(METHODS.get_script) }).unwrap_or_default()
    }

    /// How many references a RefCounted has; 0 for anything else.
    pub fn reference_count(self) -> i64 {
        let counted = self.live().filter(|_| self.is_ref_counted());
        // SAFETY: the id says that the object is a RefCounted.
        counted.map_or(0, |object| unsafe { object.get(METHODS.get_reference_count) })
    }
}

impl<T: GodotClass> From<&Gd<T>> for ObjectId {
    fn from(object: &Gd<T>) -> Self {
        Some(object.instance_id_unchecked()).into()
    }
}

impl From<Option<InstanceId>> for ObjectId {
    fn from(id: Option<InstanceId>) -> Self {
        Self(id.map_or(0, |id| id.to_i64() as u64))
    }
}
