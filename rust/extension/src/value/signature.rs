//! The parameters of the engine's own methods. A release build of Godot checks neither their count,
//! and crashes on too few, nor their types, so they are checked here before each call.

use std::collections::HashMap;
use std::sync::Arc;

use godot::builtin::{AnyArray, StringName, Variant, VariantType};
use godot::classes::Object;
use godot::obj::{EngineBitfield, Gd};
use godot::register::info::MethodFlags;
use once_cell::sync::Lazy;
use parking_lot::Mutex;

use crate::ffi::{self, CallError, ObjectId};

/// By class and method. Reading a class's methods takes about a millisecond.
type Known = HashMap<(String, String), Option<Arc<Signature>>>;
static KNOWN: Lazy<Mutex<Known>> = Lazy::new(Mutex::default);

pub struct Signature {
    /// Each with its class, if it is an object. Nil stands for any type.
    parameters: Vec<(VariantType, String)>,
    required: usize,
    is_variadic: bool,
}

impl Signature {
    /// For a method of a built-in type, of which Godot tells only the count, defaults included.
    pub fn counted(count: usize) -> Arc<Self> {
        let parameters = vec![(VariantType::NIL, String::new()); count];
        Arc::new(Self { parameters, required: count, is_variadic: false })
    }

    pub fn is_variadic(&self) -> bool {
        self.is_variadic
    }

    /// None if the object's class has no such method.
    pub fn of(object: &Gd<Object>, method: &StringName) -> Option<Arc<Self>> {
        let key = (object.get_class().to_string(), method.to_string());
        let known = KNOWN.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let signature = Self::look_up(object, &key.1).map(Arc::new);
            KNOWN.lock().insert(key, signature.clone());
            signature
        })
    }

    fn look_up(object: &Gd<Object>, method: &str) -> Option<Self> {
        // In older release builds, ClassDB's list has only the names.
        let methods = object.get_method_list();
        let info =
            methods.iter_shared().find(|info| info.get_or_nil("name").to_string() == method)?;
        let list = |name| info.get(name)?.try_to::<AnyArray>().ok();
        let parameter = |info: Variant| {
            let kind = ffi::as_int(&ffi::field(&info, &"type".into())?)?;
            Some((
                VariantType { ord: kind as i32 },
                ffi::field(&info, &"class_name".into())?.to_string(),
            ))
        };
        let parameters: Vec<_> =
            list("args")?.iter_shared().map(parameter).collect::<Option<_>>()?;
        let flags = ffi::as_int(&info.get("flags")?)? as u64;
        Some(Self {
            required: parameters.len().saturating_sub(list("default_args")?.len()),
            is_variadic: flags & MethodFlags::VARARG.ord() != 0,
            parameters,
        })
    }

    /// Fails as a debug build of the engine would.
    pub fn check<'a>(
        &self,
        args: impl Iterator<Item = &'a Variant> + Clone,
    ) -> Result<(), CallError> {
        let count = args.clone().count();
        if count > self.parameters.len() && !self.is_variadic {
            return Err(CallError::TooMany);
        }
        if count < self.required {
            return Err(CallError::TooFew);
        }
        let misfit =
            args.zip(&self.parameters).position(|(arg, (kind, class))| !fits(arg, *kind, class));
        misfit.map_or(Ok(()), |position| Err(CallError::Argument(position)))
    }
}

fn fits(arg: &Variant, kind: VariantType, class: &str) -> bool {
    let object = ObjectId::of(arg);
    match kind {
        VariantType::NIL => true,
        VariantType::OBJECT if object.is_some() => {
            object.get::<Object>().is_some_and(|object| class.is_empty() || object.is_class(class))
        }
        _ => ffi::converts(ffi::type_of(arg), kind),
    }
}
