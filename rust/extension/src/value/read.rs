//! Checks that an argument or option is of the kind that it should be.

use either::Either;
use godot::builtin::{AnyDictionary, GString, Signal, StringName, Variant, VariantType};
use smallvec::SmallVec;

use super::brief;
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, ObjectId};

/// True for null, also when it is held as an object. A freed object is not null.
#[inline]
pub fn is_null(value: &Variant) -> bool {
    match ffi::type_of(value) {
        VariantType::NIL => true,
        VariantType::OBJECT => !ObjectId::of(value).is_some(),
        _ => false,
    }
}

/// None for null.
pub fn optional(value: &Variant) -> Option<&Variant> {
    (!is_null(value)).then_some(value)
}

pub fn int(what: &str, value: &Variant) -> Outcome<i64> {
    ffi::as_int(value).ok_or_else(|| Refusal::expected(what, "an int", value))
}

/// An int from 0 up.
pub fn amount(what: &str, value: &Variant) -> Outcome<u64> {
    let amount = ffi::as_int(value).and_then(|int| u64::try_from(int).ok());
    amount.ok_or_else(|| Refusal::expected(what, "an int from 0 up", value))
}

pub fn flag(what: &str, value: &Variant) -> Outcome<bool> {
    value.try_to().map_err(|_| Refusal::expected(what, "true or false", value))
}

/// An int or a float from 0 up.
#[inline]
pub fn seconds(what: &str, value: &Variant) -> Outcome<f64> {
    let number = ffi::as_int(value).map(|int| int as f64).or_else(|| ffi::as_float(value));
    let seconds = number.filter(|&number| number >= 0.0);
    seconds.ok_or_else(|| Refusal::expected(what, "a number of seconds from 0 up", value))
}

/// The text of a String or StringName.
pub fn as_text(value: &Variant) -> Option<GString> {
    ffi::as_string(value).cloned().or_else(|| ffi::as_name(value).map(GString::from))
}

pub fn text(what: &str, value: &Variant) -> Outcome<GString> {
    as_text(value).ok_or_else(|| Refusal::expected(what, "a String", value))
}

pub fn pattern(what: &str, value: &Variant) -> Outcome<GString> {
    let pattern = as_text(value).filter(|text| !text.is_empty());
    pattern.ok_or_else(|| {
        Refusal::expected(what, r#"a pattern such as "*_died", or "*" for all"#, value)
    })
}

/// An object that is not freed.
#[inline]
pub fn object(what: &str, value: &Variant) -> Outcome<ObjectId> {
    let object = Some(ObjectId::of(value)).filter(|object| object.exists());
    object.ok_or_else(|| Refusal::expected(what, "an Object that is not freed", value))
}

pub fn dictionary(what: &str, value: &Variant) -> Outcome<AnyDictionary> {
    value.try_to().map_err(|_| Refusal::expected(what, "a Dictionary", value))
}

/// A Dictionary's keys and values. Godot's own iteration crashes on a freed key that has a type.
pub fn entries(dictionary: &AnyDictionary) -> impl Iterator<Item = (Variant, Variant)> {
    if dictionary.key_element_type().variant_type() != VariantType::OBJECT {
        return Either::Left(dictionary.iter_shared());
    }
    let (keys, values) = (dictionary.keys_array(), dictionary.values_array());
    Either::Right((0..keys.len()).filter_map(move |at| keys.get(at).zip(values.get(at))))
}

/// The object and name of a Signal, whether or not the object still exists.
pub fn as_signal(value: &Variant) -> Option<(ObjectId, StringName)> {
    let signal =
        (ffi::type_of(value) == VariantType::SIGNAL).then(|| value.try_to::<Signal>().ok())??;
    Some((signal.object_id().into(), signal.name()))
}

/// The entries of a Dictionary whose keys must all be known.
#[derive(Default)]
pub struct Fields(SmallVec<[(&'static str, Variant); 4]>);

impl Fields {
    /// `noun` is what messages call an entry, such as "option".
    pub fn read(noun: &str, known: &[&'static str], dictionary: &AnyDictionary) -> Outcome<Self> {
        let mut fields = Self::default();
        for (key, value) in entries(dictionary) {
            let text = as_text(&key).unwrap_or_default();
            let words = ffi::code_points(&text);
            let is_key = |name: &&&str| name.bytes().map(u32::from).eq(words.iter().copied());
            let Some(name) = known.iter().find(is_key) else {
                return refuse(format!(
                    "unknown {noun} {}; use {}.",
                    brief::quoted(&key),
                    known.join(", ")
                ));
            };
            fields.0.push((name, value));
        }
        Ok(fields)
    }

    /// Reads an `options` argument, if one was given.
    pub fn options(known: &[&'static str], given: &[&Variant]) -> Outcome<Self> {
        let Some(options) = given.first() else { return Ok(Self::default()) };
        Self::read("option", known, &dictionary("options", options)?)
    }

    /// Treats null entries as absent.
    pub fn without_nulls(mut self) -> Self {
        self.0.retain(|(_, value)| !is_null(value));
        self
    }

    pub fn raw(&self, name: &str) -> Option<&Variant> {
        self.0.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The entry, checked by one of this module's functions.
    pub fn get<T>(
        &self,
        name: &str,
        check: impl FnOnce(&str, &Variant) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        self.raw(name).map(|value| check(name, value)).transpose()
    }

    /// Like [`Self::get`], for an entry that must be there.
    pub fn require<T>(
        &self,
        name: &str,
        check: impl FnOnce(&str, &Variant) -> Outcome<T>,
    ) -> Outcome<T> {
        self.get(name, check)?
            .ok_or_else(|| Refusal::new(format!(r#""{name}" is missing; add it."#)))
    }
}
