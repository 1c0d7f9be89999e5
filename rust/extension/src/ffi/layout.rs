//! Reading Variants in place.
//!
//! Asking the engine for a Variant's type or content is an indirect call, and a `publish` would make
//! a dozen. So these functions rely on the layout that Godot's C# bindings also rely on: a 32-bit
//! type, and the content 8 bytes in. [`is_as_expected`] checks that before any class is registered.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use godot::builtin::{Callable, GString, StringName, Variant, VariantType};
use godot::classes::RefCounted;
use godot::meta::ToGodot;
use godot::obj::NewGd;

use super::ObjectId;

const CONTENT_OFFSET: usize = 8;

/// The type tag. Unlike `Variant::get_type`, this is `OBJECT` for a null object too.
#[inline]
pub fn type_of(variant: &Variant) -> VariantType {
    // SAFETY: a Variant starts with its type.
    VariantType { ord: unsafe { std::ptr::from_ref(variant).cast::<i32>().read() } }
}

/// # Safety
/// The content of a Variant of type `kind` must start with a `T`.
#[inline]
unsafe fn content<T>(variant: &Variant, kind: VariantType) -> Option<&T> {
    // SAFETY: the caller's promise. A Variant and its content are aligned to 8 bytes.
    (type_of(variant) == kind)
        .then(|| unsafe { &*std::ptr::from_ref(variant).byte_add(CONTENT_OFFSET).cast() })
}

#[inline]
pub fn as_int(variant: &Variant) -> Option<i64> {
    // SAFETY: Godot's int is an `int64_t`.
    unsafe { content(variant, VariantType::INT) }.copied()
}

#[inline]
pub fn as_float(variant: &Variant) -> Option<f64> {
    // SAFETY: Godot's float is a `double`.
    unsafe { content(variant, VariantType::FLOAT) }.copied()
}

#[inline]
pub fn as_string(variant: &Variant) -> Option<&GString> {
    // SAFETY: `GString` is a transparent wrapper of Godot's String.
    unsafe { content(variant, VariantType::STRING) }
}

#[inline]
pub fn as_name(variant: &Variant) -> Option<&StringName> {
    // SAFETY: `StringName` is a transparent wrapper of Godot's.
    unsafe { content(variant, VariantType::STRING_NAME) }
}

/// The object and method of a Callable that is neither empty nor custom, as lambdas and bound ones are.
#[inline]
pub fn as_method(variant: &Variant) -> Option<(ObjectId, &StringName)> {
    // SAFETY: a Callable starts with its method's name, which is empty in a custom one.
    let method = unsafe { content(variant, VariantType::CALLABLE) }
        .filter(|name| name_address(name) != 0)?;
    Some((ObjectId(address_of(variant)?), method))
}

/// What identifies a name for as long as it lives; 0 for the empty one.
#[inline]
pub fn name_address(name: &StringName) -> usize {
    // SAFETY: a StringName is one pointer to its unique text.
    unsafe { std::ptr::from_ref(name).cast::<usize>().read() }
}

/// What identifies a container or a custom Callable for as long as it lives, whatever it holds.
#[inline]
pub fn address_of(variant: &Variant) -> Option<u64> {
    let kind = type_of(variant);
    if kind == VariantType::CALLABLE {
        // SAFETY: a Callable is 16 bytes, the last 8 being its object's id or its custom part.
        return unsafe {
            content::<[std::mem::MaybeUninit<u64>; 2]>(variant, kind)
                .map(|words| words[1].assume_init())
        };
    }
    // SAFETY: every type from Dictionary on is one pointer to shared content.
    (kind.ord >= VariantType::DICTIONARY.ord)
        .then(|| unsafe { content::<usize>(variant, kind) })?
        .map(|&address| address as u64)
}

impl ObjectId {
    /// The object in a Variant, even if it is freed; none for any other value.
    #[inline]
    pub fn of(variant: &Variant) -> Self {
        // SAFETY: an object is kept as its id, followed by its pointer.
        unsafe { content(variant, VariantType::OBJECT) }.map_or(Self::NONE, |&id| Self(id))
    }
}

#[inline]
pub const fn nil() -> Variant {
    // SAFETY: type 0 is nil, which has no content.
    unsafe { std::mem::zeroed() }
}

/// Nil, bools and numbers own nothing.
#[inline]
fn is_trivial(variant: &Variant) -> bool {
    type_of(variant).ord < VariantType::STRING.ord
}

/// Drops a Variant.
#[inline]
pub fn release(variant: Variant) {
    if is_trivial(&variant) {
        std::mem::forget(variant);
    }
}

/// `variant.clone()`, without the engine for a number.
#[inline]
pub fn copy(variant: &Variant) -> Variant {
    if !is_trivial(variant) {
        return variant.clone();
    }
    // SAFETY: the bytes of a value that owns nothing are a copy of it.
    unsafe { std::ptr::read(variant) }
}

/// A [`copy`] that for a number is also dropped without the engine.
pub struct Copied(ManuallyDrop<Variant>);

impl Copied {
    #[inline]
    pub fn new(variant: &Variant) -> Self {
        Self(ManuallyDrop::new(copy(variant)))
    }
}

impl Deref for Copied {
    type Target = Variant;

    #[inline]
    fn deref(&self) -> &Variant {
        &self.0
    }
}

impl Drop for Copied {
    #[inline]
    fn drop(&mut self) {
        if !is_trivial(&self.0) {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) };
        }
    }
}

/// Whether this build of the engine lays values out as assumed here.
pub fn is_as_expected() -> bool {
    let (object, name) = (RefCounted::new_gd(), StringName::from("get_class"));
    let (id, method) =
        (ObjectId::from(&object), Callable::from_object_method(&object, &name).to_variant());

    let array = godot::builtin::VarArray::new().to_variant();
    as_int(&Variant::from(-7)) == Some(-7)
        && as_float(&Variant::from(0.5)) == Some(0.5)
        && nil().is_nil()
        && ObjectId::of(&object.to_variant()) == id
        && as_method(&method).is_some_and(|(object, method)| {
            (object, name_address(method)) == (id, name_address(&name))
        })
        && address_of(&array).is_some()
        && address_of(&array) == address_of(&array.clone())
}
