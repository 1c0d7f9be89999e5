//! The words of a key that is neither text nor a whole number.

use godot::builtin::*;
use godot::meta::FromGodot;
use pubsub_core::key::NOT_TEXT;
use smallvec::SmallVec;

use super::read;
use crate::ffi::{self, ObjectId};

const MAX_DEPTH: usize = 64;
/// Bounds a container that holds the same large container many times over.
const MAX_WORDS: usize = 1 << 20;

pub type Words = SmallVec<[u32; 8]>;

pub enum Flaw {
    NotANumber,
    Freed,
    TooDeep,
    TooLarge,
}

/// Gives two values the same words exactly if Godot's `==` finds them equal inside a container,
/// where `1` is not `1.0`, and `"a"` is `&"a"` only as a Dictionary's key.
///
/// A container's words end with the ids of its objects, and their number.
pub fn encode(value: &Variant) -> Result<Words, Flaw> {
    let mut encoder = Encoder::default();
    encoder.value(value, 0)?;
    if matches!(ffi::type_of(value), VariantType::ARRAY | VariantType::DICTIONARY) {
        let mut objects = std::mem::take(&mut encoder.objects);
        objects.sort_unstable();
        objects.iter().for_each(|object| encoder.wide(object.0));
        encoder.all.push(objects.len() as u32);
    }
    Ok(encoder.all)
}

#[derive(Default)]
struct Encoder {
    all: Words,
    objects: SmallVec<[ObjectId; 2]>,
}

impl Encoder {
    fn tag(&mut self, kind: VariantType) {
        self.all.push(NOT_TEXT | kind.ord as u32);
    }

    fn wide(&mut self, bits: u64) {
        self.all.extend_from_slice(&[bits as u32, (bits >> 32) as u32]);
    }

    fn words(&mut self, words: impl ExactSizeIterator<Item = u32>) -> Result<(), Flaw> {
        if self.all.len() + words.len() > MAX_WORDS {
            return Err(Flaw::TooLarge);
        }
        self.all.push(words.len() as u32);
        self.all.extend(words);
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
        self.all.push(items.len() as u32);
        items.iter().try_for_each(|item| {
            encode(self, item)?;
            if self.all.len() > MAX_WORDS { Err(Flaw::TooLarge) } else { Ok(()) }
        })
    }

    fn value(&mut self, value: &Variant, depth: usize) -> Result<(), Flaw> {
        let kind = ffi::type_of(value);
        self.tag(kind);
        match kind {
            _ if depth > MAX_DEPTH => Err(Flaw::TooDeep),
            _ if self.all.len() > MAX_WORDS => Err(Flaw::TooLarge),
            VariantType::ARRAY => {
                let array: AnyArray = value.to();
                self.all.push(array.len() as u32);
                array.iter_shared().try_for_each(|item| self.value(&item, depth + 1))
            }
            VariantType::DICTIONARY => self.dictionary(&value.to(), depth + 1),
            VariantType::OBJECT if ObjectId::of(value).is_freed() => Err(Flaw::Freed),
            _ => self.leaf(kind, value),
        }
    }

    /// Entries are sorted, because the order of insertion does not matter to `==`.
    fn dictionary(&mut self, dictionary: &AnyDictionary, depth: usize) -> Result<(), Flaw> {
        self.all.push(dictionary.len() as u32);
        let start = self.all.len();
        let mut entries = Vec::new();
        for (key, value) in read::entries(dictionary) {
            let entry_start = self.all.len();
            self.value(&read::as_text(&key).map_or(key, Variant::from), depth)?;
            self.value(&value, depth)?;
            entries.push(self.all[entry_start..].to_vec());
        }
        entries.sort_unstable();
        self.all[start..].copy_from_slice(&entries.concat());
        Ok(())
    }

    fn leaf(&mut self, kind: VariantType, value: &Variant) -> Result<(), Flaw> {
        fn with<T: FromGodot, R>(value: &Variant, parts: impl FnOnce(T) -> R) -> R {
            parts(value.to())
        }
        let of_vectors =
            |vectors: &[Vector3]| vectors.iter().flat_map(Vector3::to_array).collect::<Vec<_>>();
        match kind {
            VariantType::BOOL => self.all.push(value.booleanize().into()),
            VariantType::INT => self.wide(value.to::<i64>() as u64),
            VariantType::RID => self.wide(value.to::<Rid>().to_u64()),
            VariantType::OBJECT => {
                self.wide(ObjectId::of(value).0);
                self.objects.push(ObjectId::of(value));
            }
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
                self.all.push(value.hash_u32());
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
