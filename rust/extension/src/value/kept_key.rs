//! A key for later listeners: as it is now, and without keeping its objects alive.

use godot::builtin::{AnyArray, VarArray, VarDictionary, Variant, VariantType};
use godot::meta::ToGodot;

use super::{key, read};
use crate::ffi::{self, ObjectId, Shared, Value, name};

pub enum KeptKey {
    Plain(Value),
    /// With a WeakRef in place of each object.
    Weak(Value),
}

impl KeptKey {
    /// `words` must be those of `value`.
    pub fn new(words: &[u32], value: &Variant) -> Self {
        if key::objects_of(words).any(ObjectId::is_ref_counted) {
            Self::Weak(Shared(map_objects(value, godot::global::weakref)))
        } else {
            Self::Plain(Shared(ffi::deep_copy(value)))
        }
    }

    pub fn to_variant(&self) -> Variant {
        match self {
            Self::Plain(value) => value.0.clone(),
            Self::Weak(value) => map_objects(value, |weak| {
                ObjectId::of(weak).call(name!("get_ref"), &[]).unwrap_or_default()
            }),
        }
    }
}

fn map_objects(value: &Variant, map: fn(&Variant) -> Variant) -> Variant {
    match ffi::type_of(value) {
        VariantType::OBJECT if !read::is_null(value) => map(value),
        VariantType::ARRAY => {
            let array: AnyArray = value.to();
            array
                .iter_shared()
                .map(|item| map_objects(&item, map))
                .collect::<VarArray>()
                .to_variant()
        }
        VariantType::DICTIONARY => {
            let mut mapped = VarDictionary::new();
            for (key, item) in read::entries(&value.to()) {
                mapped.set(&map_objects(&key, map), &map_objects(&item, map));
            }
            mapped.to_variant()
        }
        _ => ffi::deep_copy(value),
    }
}
