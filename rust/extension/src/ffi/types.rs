//! The types that members are declared with, and passing them by pointer.

use godot::builtin::{GString, StringName, VarArray, VarDictionary, Variant, VariantType};
use godot::global::Error;
use godot::meta::ToGodot;
use godot::obj::{EngineBitfield, EngineEnum};
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use godot::sys;

use super::variant::{construct, type_ptr};
use super::{ObjectId, engine, type_of};

/// A declared type. The editor checks it where it can, but at run time Godot passes anything.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Void,
    Any,
    Bool,
    Int,
    Float,
    String,
    Callable,
    Dictionary,
    Array,
    /// `Array[Dictionary]`.
    Dictionaries,
    /// An Array of objects of this class.
    Objects(&'static str),
    Object(&'static str),
    Enum(&'static str),
    Error,
}

/// A parameter of a method or signal.
pub struct Parameter {
    pub(super) name: &'static str,
    pub(super) declared: Type,
    pub(super) default: Option<Variant>,
}

impl Parameter {
    pub fn new(name: &'static str, declared: Type) -> Self {
        Self { name, declared, default: None }
    }

    pub fn any(name: &'static str) -> Self {
        Self::new(name, Type::Any)
    }

    pub fn or(self, default: impl ToGodot) -> Self {
        Self { default: Some(default.to_variant()), ..self }
    }

    pub fn or_null(self) -> Self {
        self.or(Variant::nil())
    }
}

/// An Array of Dictionaries or objects, as declared.
pub fn typed_array(declared: Type, items: impl IntoIterator<Item = Variant>) -> Variant {
    let (kind, class) = match declared {
        Type::Objects(class) => (VariantType::OBJECT, StringName::from(class)),
        _ => (VariantType::DICTIONARY, StringName::default()),
    };
    let mut array = VarArray::new();
    // SAFETY: the array is new and empty, and leaves only inside a Variant, which has no Rust type
    // to contradict.
    unsafe {
        engine!(array_set_typed)(
            type_ptr(&mut array),
            kind.sys(),
            class.string_sys(),
            Variant::nil().var_sys(),
        );
    }
    array.extend(items);
    array.to_variant()
}

/// Owns the texts that a `GDExtensionPropertyInfo` points to.
pub(super) struct Description {
    kind: VariantType,
    name: StringName,
    class: StringName,
    pub hint: PropertyHint,
    pub hint_text: GString,
    pub usage: u64,
}

impl Description {
    pub fn new(name: &str, declared: Type) -> Self {
        let (class, usage) = match declared {
            Type::Object(class) => (class, PropertyUsageFlags::NONE),
            Type::Enum(class) => (class, PropertyUsageFlags::CLASS_IS_ENUM),
            Type::Error => ("Error", PropertyUsageFlags::CLASS_IS_ENUM),
            Type::Any => ("", PropertyUsageFlags::NIL_IS_VARIANT),
            _ => ("", PropertyUsageFlags::NONE),
        };
        let (hint, hint_text) = match declared {
            Type::Dictionaries => (PropertyHint::ARRAY_TYPE, "Dictionary"),
            Type::Objects(class) => (PropertyHint::ARRAY_TYPE, class),
            _ => (PropertyHint::NONE, ""),
        };
        let (name, class, hint_text) = (name.into(), class.into(), hint_text.into());
        Self { kind: declared.kind(), name, class, hint, hint_text, usage: usage.ord() }
    }

    pub fn of_all(parameters: &[Parameter]) -> Vec<Self> {
        parameters.iter().map(|parameter| Self::new(parameter.name, parameter.declared)).collect()
    }

    /// Valid while `self` is. Godot only reads through the pointers.
    pub fn info(&self) -> sys::GDExtensionPropertyInfo {
        sys::GDExtensionPropertyInfo {
            type_: self.kind.sys(),
            name: self.name.string_sys().cast_mut(),
            class_name: self.class.string_sys().cast_mut(),
            hint: self.hint.ord() as u32,
            hint_string: self.hint_text.string_sys().cast_mut(),
            usage: self.usage as u32,
        }
    }
}

impl Type {
    fn kind(self) -> VariantType {
        match self {
            Self::Void | Self::Any => VariantType::NIL,
            Self::Bool => VariantType::BOOL,
            Self::Int | Self::Enum(_) | Self::Error => VariantType::INT,
            Self::Float => VariantType::FLOAT,
            Self::String => VariantType::STRING,
            Self::Callable => VariantType::CALLABLE,
            Self::Dictionary => VariantType::DICTIONARY,
            Self::Array | Self::Dictionaries | Self::Objects(_) => VariantType::ARRAY,
            Self::Object(_) => VariantType::OBJECT,
        }
    }

    /// What a refused call returns.
    pub(super) fn empty(self) -> Variant {
        match self {
            Self::Bool => false.to_variant(),
            Self::Int | Self::Enum(_) => 0.to_variant(),
            Self::Error => Error::ERR_INVALID_PARAMETER.to_variant(),
            Self::Dictionary => VarDictionary::new().to_variant(),
            Self::Array => VarArray::new().to_variant(),
            Self::Dictionaries | Self::Objects(_) => typed_array(self, []),
            _ => Variant::nil(),
        }
    }

    /// # Safety
    /// `place` must hold a value of this type, as a pointer call passes it.
    pub(super) unsafe fn read(self, place: sys::GDExtensionConstTypePtr) -> Variant {
        // SAFETY: the caller's promise; every type but nil has this constructor.
        unsafe {
            if self.kind() == VariantType::NIL {
                return (*place.cast::<Variant>()).clone();
            }
            let Some(from_type) = engine!(get_variant_from_type_constructor)(self.kind().sys())
            else {
                return Variant::nil();
            };
            construct(|variant| from_type(variant, place.cast_mut()))
        }
    }

    /// # Safety
    /// Unless this is `Void`, `place` must hold an initialised value of this type, as a pointer call
    /// passes its result; for an object, null.
    pub(super) unsafe fn write(self, place: sys::GDExtensionTypePtr, value: Variant) {
        let kind = self.kind();
        // SAFETY: the caller's promise. The old value is destroyed just before a new one of the same
        // type is constructed in its place.
        unsafe {
            match self {
                Self::Void => {}
                Self::Any => *place.cast() = value,
                Self::Object(_) => {
                    match (ObjectId::of(&value).is_ref_counted(), ObjectId::of(&value).live()) {
                        (true, Some(object)) => engine!(ref_set_object)(place.cast(), object.0),
                        (_, object) => {
                            *place.cast() = object.map_or(std::ptr::null_mut(), |object| object.0)
                        }
                    }
                }
                _ if type_of(&value) != kind => {}
                _ => {
                    let Some(to_type) = engine!(get_variant_to_type_constructor)(kind.sys()) else {
                        return;
                    };
                    if let Some(destroy) = engine!(variant_get_ptr_destructor)(kind.sys()) {
                        destroy(place);
                    }
                    to_type(place.cast(), value.var_sys().cast_mut());
                }
            }
        }
    }
}
