//! Turns a value into the words by which the core compares keys.

use std::rc::Rc;

use godot::builtin::{GString, Variant, VariantType};
use pubsub_core::key::NOT_TEXT;

use super::encoder::{self, Flaw, Words};
use super::names::{self, Name};
use super::{brief, read};
use crate::error::{Outcome, refuse};
use crate::ffi::{self, ObjectId};

/// A checked key or service id. Text is not copied.
pub enum Key<'a> {
    Borrowed(&'a [u32]),
    Remembered(Rc<Name>),
    Name(GString),
    Int([u32; 3]),
    Encoded(Words),
}

impl<'a> Key<'a> {
    /// `what` names the argument in an error.
    #[inline(always)]
    pub fn read(what: &str, value: &'a Variant) -> Outcome<Self> {
        if let Some(name) = ffi::as_name(value) {
            Ok(names::find(name).map_or_else(|| Self::Name(name.into()), Self::Remembered))
        } else if let Some(text) = ffi::as_string(value) {
            Ok(Self::Borrowed(ffi::code_points(text)))
        } else if let Some(int) = ffi::as_int(value).or_else(|| whole_float(value)) {
            Ok(Self::Int([NOT_TEXT | VariantType::INT.ord as u32, int as u32, (int >> 32) as u32]))
        } else {
            Self::encode(what, value)
        }
    }

    /// The key as a Variant that no script can change, if there is one already.
    #[inline]
    pub fn stable(&self) -> Option<&Variant> {
        if let Self::Remembered(name) = self { Some(&name.variant) } else { None }
    }

    fn encode(what: &str, value: &Variant) -> Outcome<Self> {
        let problem = if read::is_null(value) {
            "; pass a String, a number or any other value"
        } else if ffi::type_of(value) == VariantType::SIGNAL {
            "; only subscribe, unsubscribe and wait_for take one. To publish it, emit the signal"
        } else {
            match encoder::encode(value) {
                Ok(words) => return Ok(Self::Encoded(words)),
                Err(Flaw::NotANumber) => ", and NaN equals nothing; pass a key without it",
                Err(Flaw::Freed) => "; pass a key without a freed Object",
                Err(Flaw::TooDeep) => {
                    ", which holds itself or is nested over 64 deep; pass a flatter key"
                }
                Err(Flaw::TooLarge) => ", which takes over 4 MiB; pass a smaller key",
            }
        };
        refuse(format!("{what} is {}{problem}.", brief::typed(value)))
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        match self {
            Self::Borrowed(words) => words,
            Self::Remembered(name) => &name.words,
            Self::Name(text) => ffi::code_points(text),
            Self::Int(words) => words,
            Self::Encoded(words) => words,
        }
    }
}

/// The objects that a key is or holds.
#[inline]
pub fn objects_of(words: &[u32]) -> impl Iterator<Item = ObjectId> {
    let is = |tag, kind: VariantType| tag == NOT_TEXT | kind.ord as u32;
    let ids = match words {
        [tag, id @ ..] if is(*tag, VariantType::OBJECT) => id,
        [tag, rest @ .., count]
            if is(*tag, VariantType::ARRAY) || is(*tag, VariantType::DICTIONARY) =>
        {
            &rest[rest.len() - 2 * *count as usize..]
        }
        _ => &[],
    };
    ids.chunks_exact(2).map(|id| ObjectId(u64::from(id[1]) << 32 | u64::from(id[0])))
}

/// Whether nobody can use this key again, because an object in it is freed.
#[inline]
pub fn is_dead(words: &[u32]) -> bool {
    objects_of(words).any(ObjectId::is_freed)
}

/// Shows words that have no value to go with them any more.
pub fn to_variant(words: &[u32]) -> Variant {
    if pubsub_core::key::is_text(words) {
        return Variant::from(pubsub_core::key::to_text(words));
    }
    let kind = VariantType { ord: (words[0] & !NOT_TEXT) as i32 };
    match (kind, &words[1..]) {
        (VariantType::INT, &[low, high]) => Variant::from(i64::from(high) << 32 | i64::from(low)),
        (VariantType::OBJECT, _) => objects_of(words).next().unwrap_or_default().to_variant(),
        _ => Variant::from(format!("<{}>", brief::type_name(kind))),
    }
}

fn whole_float(value: &Variant) -> Option<i64> {
    let float = ffi::as_float(value)?;
    (float.fract() == 0.0 && (-(2f64.powi(63))..2f64.powi(63)).contains(&float))
        .then_some(float as i64)
}
