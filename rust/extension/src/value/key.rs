//! Turns a value into the words by which the core compares keys.

use std::rc::Rc;

use godot::builtin::*;
use godot::meta::FromGodot;
use pubsub_core::key::NOT_TEXT;
use smallvec::SmallVec;

use super::names::{self, Name};
use super::{brief, read};
use crate::error::{Outcome, refuse};
use crate::ffi::{self, ObjectId, Value};

const MAX_DEPTH: usize = 64;
/// Bounds a container that holds the same large container many times over.
const MAX_WORDS: usize = 1 << 20;

type Words = SmallVec<[u32; 8]>;

/// A checked key or service id. Text is not copied.
pub enum Key<'a> {
    Borrowed(&'a [u32]),
    Remembered(Rc<Name>),
    Name(GString),
    Int([u32; 3]),
    Encoded(Words),
}

enum Flaw {
    NotANumber,
    Freed,
    TooDeep,
    TooLarge,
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
        let mut encoder = Encoder::default();

        let problem = if read::is_null(value) {
            "; pass a String, a number or any other value"
        } else if ffi::type_of(value) == VariantType::SIGNAL {
            "; only subscribe, unsubscribe and wait_for take one. To publish it, emit the signal"
        } else {
            match encoder.value(value, 0) {
                Ok(()) => return Ok(Self::Encoded(encoder.0)),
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

/// A key for later listeners: a container as it is now, and an Object without keeping it alive.
pub enum KeptKey {
    Object(ObjectId),
    Other(Value),
}

impl KeptKey {
    /// `value` must have passed [`Key::read`].
    pub fn new(value: &Variant) -> Self {
        match ObjectId::of(value) {
            ObjectId::NONE => Self::Other(ffi::Shared(ffi::deep_copy(value))),
            object => Self::Object(object),
        }
    }

    pub fn to_variant(&self) -> Variant {
        match self {
            Self::Object(object) => object.to_variant(),
            Self::Other(value) => value.0.clone(),
        }
    }

    pub fn is_freed(&self) -> bool {
        matches!(self, Self::Object(object) if object.is_freed())
    }
}

/// The object that a key is, if it is one.
#[inline]
pub fn object_of(words: &[u32]) -> ObjectId {
    match *words {
        [tag, low, high] if tag == NOT_TEXT | VariantType::OBJECT.ord as u32 => {
            ObjectId(u64::from(high) << 32 | u64::from(low))
        }
        _ => ObjectId::NONE,
    }
}

/// Shows words that have no value to go with them any more.
pub fn to_variant(words: &[u32]) -> Variant {
    if pubsub_core::key::is_text(words) {
        return Variant::from(pubsub_core::key::to_text(words));
    }
    let kind = VariantType { ord: (words[0] & !NOT_TEXT) as i32 };
    match (kind, &words[1..]) {
        (VariantType::INT, &[low, high]) => Variant::from(i64::from(high) << 32 | i64::from(low)),
        (VariantType::OBJECT, _) => object_of(words).to_variant(),
        _ => Variant::from(format!("<{}>", brief::type_name(kind))),
    }
}

fn whole_float(value: &Variant) -> Option<i64> {
    let float = ffi::as_float(value)?;
    (float.fract() == 0.0 && (-(2f64.powi(63))..2f64.powi(63)).contains(&float))
        .then_some(float as i64)
}

/// Gives two values the same words exactly if Godot's `==` finds them equal inside a container,
/// where `1` is not `1.0`, and `"a"` is `&"a"` only as a Dictionary's key.
#[derive(Default)]
struct Encoder(Words);

impl Encoder {
    fn tag(&mut self, kind: VariantType) {
        self.0.push(NOT_TEXT | kind.ord as u32);
    }

    fn wide(&mut self, bits: u64) {
        self.0.extend_from_slice(&[bits as u32, (bits >> 32) as u32]);
    }

    fn words(&mut self, words: impl ExactSizeIterator<Item = u32>) -> Result<(), Flaw> {
        if self.0.len() + words.len() > MAX_WORDS {
            return Err(Flaw::TooLarge);
        }
        self.0.push(words.len() as u32);
        self.0.extend(words);
        Ok(())
    }

    fn text(&mut self, text: &GString) -> Result<(), Flaw> {
        self.words(ffi::code_points(text).iter().copied())
    }

    fn ints(&mut self, ints: &[i32]) -> Result<(), Flaw> {
        self.words(ints.iter().map(|&int| int as u32))
    }

    fn floats<F: Into<f64>>(&mut self, floats: impl IntoIterator<Item = F>) -> Result<(), Flaw> {
        floats.into_iter().map(F::into).try_for_each(|float| {
            // Adding zero turns -0.0 into 0.0.
            self.wide((float + 0.0).to_bits());
            if float.is_nan() { Err(Flaw::NotANumber) } else { Ok(()) }
        })
    }

    fn each<T>(
        &mut self,
        items: &[T],
        encode: impl Fn(&mut Self, &T) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        self.0.push(items.len() as u32);
        items.iter().try_for_each(|item| {
            encode(self, item)?;
            if self.0.len() > MAX_WORDS { Err(Flaw::TooLarge) } else { Ok(()) }
        })
    }

    fn value(&mut self, value: &Variant, depth: usize) -> Result<(), Flaw> {
        let kind = ffi::type_of(value);
        self.tag(kind);
        match kind {
            _ if depth > MAX_DEPTH => Err(Flaw::TooDeep),
            _ if self.0.len() > MAX_WORDS => Err(Flaw::TooLarge),
            VariantType::ARRAY => {
                let array: AnyArray = value.to();
                self.0.push(array.len() as u32);
                array.iter_shared().try_for_each(|item| self.value(&item, depth + 1))
            }
            VariantType::DICTIONARY => self.dictionary(&value.to(), depth + 1),
            VariantType::OBJECT if ObjectId::of(value).is_freed() => Err(Flaw::Freed),
            _ => self.leaf(kind, value),
        }
    }

    /// Entries are sorted, because the order of insertion does not matter to `==`.
    fn dictionary(&mut self, dictionary: &AnyDictionary, depth: usize) -> Result<(), Flaw> {
        self.0.push(dictionary.len() as u32);
        let start = self.0.len();
        let mut entries = Vec::new();
        for (key, value) in read::entries(dictionary) {
            let entry_start = self.0.len();
            self.value(&read::as_text(&key).map_or(key, Variant::from), depth)?;
            self.value(&value, depth)?;
            entries.push(self.0[entry_start..].to_vec());
        }
        entries.sort_unstable();
        self.0[start..].copy_from_slice(&entries.concat());
        Ok(())
    }

    fn leaf(&mut self, kind: VariantType, value: &Variant) -> Result<(), Flaw> {
        fn with<T: FromGodot, R>(value: &Variant, parts: impl FnOnce(T) -> R) -> R {
            parts(value.to())
        }
        let of_vectors =
            |vectors: &[Vector3]| vectors.iter().flat_map(Vector3::to_array).collect::<Vec<_>>();
        match kind {
            VariantType::BOOL => self.0.push(value.booleanize().into()),
            VariantType::INT => self.wide(value.to::<i64>() as u64),
            VariantType::RID => self.wide(value.to::<Rid>().to_u64()),
            VariantType::OBJECT => self.wide(ObjectId::of(value).0),
            VariantType::FLOAT => self.floats([value.to::<f64>()])?,
            VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
                self.text(&value.stringify())?
            }
            VariantType::VECTOR2I => self.ints(&value.to::<Vector2i>().to_array())?,
            VariantType::VECTOR3I => self.ints(&value.to::<Vector3i>().to_array())?,
            VariantType::VECTOR4I => self.ints(&value.to::<Vector4i>().to_array())?,
            VariantType::RECT2I => self
                .ints(&with(value, |r: Rect2i| [r.position.x, r.position.y, r.size.x, r.size.y]))?,
            VariantType::VECTOR2 => self.floats(value.to::<Vector2>().to_array())?,
            VariantType::VECTOR3 => self.floats(value.to::<Vector3>().to_array())?,
            VariantType::VECTOR4 => self.floats(value.to::<Vector4>().to_array())?,
            VariantType::RECT2 => self
                .floats(with(value, |r: Rect2| [r.position.x, r.position.y, r.size.x, r.size.y]))?,
            VariantType::PLANE => {
                self.floats(with(value, |p: Plane| [p.normal.x, p.normal.y, p.normal.z, p.d]))?
            }
            VariantType::QUATERNION => {
                self.floats(with(value, |q: Quaternion| [q.x, q.y, q.z, q.w]))?
            }
            VariantType::COLOR => self.floats(with(value, |c: Color| [c.r, c.g, c.b, c.a]))?,
            VariantType::AABB => {
                self.floats(with(value, |b: Aabb| of_vectors(&[b.position, b.size])))?
            }
            VariantType::BASIS => self.floats(of_vectors(&value.to::<Basis>().rows))?,
            VariantType::TRANSFORM2D => {
                self.floats(
                    with(value, |t: Transform2D| [t.a, t.b, t.origin])
                        .iter()
                        .flat_map(Vector2::to_array),
                )?;
            }
            VariantType::TRANSFORM3D => {
                let Transform3D { basis: Basis { rows: [x, y, z] }, origin } = value.to();
                self.floats(of_vectors(&[x, y, z, origin]))?;
            }
            VariantType::PROJECTION => {
                self.floats(value.to::<Projection>().cols.iter().flat_map(Vector4::to_array))?
            }
            VariantType::CALLABLE | VariantType::SIGNAL => {
                let object = read::as_signal(value)
                    .map_or_else(|| value.to::<Callable>().object_id().into(), |signal| signal.0);
                self.wide(object.0);
                self.0.push(value.hash_u32());
            }
            _ => self.packed(kind, value)?,
        }
        Ok(())
    }

    fn packed(&mut self, kind: VariantType, value: &Variant) -> Result<(), Flaw> {
        macro_rules! each {
            ($array:ty, $encode:expr) => {
                self.each(value.to::<$array>().as_slice(), $encode)
            };
        }
        match kind {
            VariantType::PACKED_BYTE_ARRAY => {
                self.words(value.to::<PackedByteArray>().as_slice().iter().map(|&byte| byte.into()))
            }
            VariantType::PACKED_INT32_ARRAY => self.ints(value.to::<PackedInt32Array>().as_slice()),
            VariantType::PACKED_INT64_ARRAY => {
                each!(PackedInt64Array, |me, &int| me.ints(&[int as i32, (int >> 32) as i32]))
            }
            VariantType::PACKED_FLOAT32_ARRAY => {
                each!(PackedFloat32Array, |me, &float| me.floats([float]))
            }
            VariantType::PACKED_FLOAT64_ARRAY => {
                each!(PackedFloat64Array, |me, &float| me.floats([float]))
            }
            VariantType::PACKED_STRING_ARRAY => each!(PackedStringArray, Self::text),
            VariantType::PACKED_VECTOR2_ARRAY => {
                each!(PackedVector2Array, |me, v| me.floats(v.to_array()))
            }
            VariantType::PACKED_VECTOR3_ARRAY => {
                each!(PackedVector3Array, |me, v| me.floats(v.to_array()))
            }
            VariantType::PACKED_VECTOR4_ARRAY => {
                each!(PackedVector4Array, |me, v| me.floats(v.to_array()))
            }
            VariantType::PACKED_COLOR_ARRAY => {
                each!(PackedColorArray, |me, c| me.floats([c.r, c.g, c.b, c.a]))
            }
            _ => Ok(()),
        }
    }
}
