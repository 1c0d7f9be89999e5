//! Which values a save may hold: those that survive `var_to_bytes` and `var_to_str`.

use godot::builtin::{AnyArray, AnyDictionary, Variant, VariantType};

use crate::error::{Outcome, refuse};
use crate::ffi;
use crate::value::{brief, read};

/// Godot's own limit for text is 100 levels, of which the save's frame takes a few.
const MAX_DEPTH: usize = 64;
/// Bounds a container that holds the same large container many times over.
const MAX_VALUES: usize = 4_000_000;
/// How many steps of the way to a bad value an error shows.
const SHOWN_STEPS: usize = 8;

/// What is wrong, and the keys that lead there, innermost first.
struct Flaw(String, Vec<Variant>);

/// A deep copy of `value`, which an error calls `what`.
pub fn copy(what: &str, value: &Variant) -> Outcome {
    let Err(Flaw(problem, keys)) = check(value, 0, &mut 0) else {
        return Ok(ffi::deep_copy(value));
    };
    let way: String = keys
        .iter()
        .rev()
        .take(SHOWN_STEPS)
        .map(|key| format!("[{}]", brief::quoted(key)))
        .collect();
    refuse(format!("{what}{way} {problem}."))
}

fn check(value: &Variant, depth: usize, seen: &mut usize) -> Result<(), Flaw> {
    let flaw = |problem| Err(Flaw(problem, Vec::new()));
    *seen += 1;
    if depth > MAX_DEPTH {
        return flaw(format!(
            "holds itself, or is nested over {MAX_DEPTH} deep; store flatter data"
        ));
    }
    if *seen > MAX_VALUES {
        return flaw(format!(
            "is past the limit of {MAX_VALUES} values; use packed arrays for bulk data"
        ));
    }
    let mut check_at = |key: &Variant, inner: &Variant| {
        check(inner, depth + 1, seen).map_err(|mut flaw| {
            flaw.1.push(key.clone());
            flaw
        })
    };
    match ffi::type_of(value) {
        _ if is_typed_for_objects(value) => flaw(
            "is typed to hold objects, which cannot be saved; store ids or NodePaths instead"
                .into(),
        ),
        VariantType::ARRAY => (0..)
            .zip(value.to::<AnyArray>().iter_shared())
            .try_for_each(|(at, item): (i64, _)| check_at(&Variant::from(at), &item)),
        VariantType::DICTIONARY => {
            value.to::<AnyDictionary>().iter_shared().try_for_each(|(key, item)| {
                check_at(&key, &key)?;
                check_at(&key, &item)
            })
        }
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID
            if !read::is_null(value) =>
        {
            flaw(format!(
                "is {}, which cannot be saved; store an id or a NodePath instead",
                brief::typed(value)
            ))
        }
        _ => Ok(()),
    }
}

/// Even an empty one would come back with another type.
fn is_typed_for_objects(value: &Variant) -> bool {
    let types = match ffi::type_of(value) {
        VariantType::ARRAY => [value.to::<AnyArray>().element_type(); 2],
        VariantType::DICTIONARY => {
            let dictionary: AnyDictionary = value.to();
            [dictionary.key_element_type(), dictionary.value_element_type()]
        }
        _ => return false,
    };
    types.iter().any(|each| each.variant_type() == VariantType::OBJECT)
}
