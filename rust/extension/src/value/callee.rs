//! Calling a listener, condition or action as a signal would, but with only as many arguments as it
//! takes, and never in a way that crashes a release build.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};

use godot::builtin::{AnyArray, Callable, StringName, Variant, VariantType};
use godot::classes::Object;
use godot::meta::ToGodot;
use pubsub_core::table::Identity;

use super::brief;
use super::signature::Signature;
use crate::error::{Outcome, Refusal};
use crate::ffi::{self, CallError, ObjectId, Value, name};

/// Something to call. It does not keep its object alive.
pub struct Callee {
    /// None for what has no object, such as a lambda that does not use `self`.
    pub object: ObjectId,
    form: Form,
    /// The most arguments that it takes. Godot cannot tell a variadic function from one that takes
    /// none, so this is learnt from the first call that is turned down.
    takes: AtomicU16,
    /// Learnt likewise: whether to pass null when there are no arguments.
    needs_one: AtomicBool,
}

enum Form {
    /// A script's method, called without the detour through a Callable.
    Method(StringName),
    Callable(Box<General>),
}

struct General {
    callable: Value,
    /// A hash that its bound and plain forms share.
    function: u32,
    bound: Vec<Value>,
    unbound: usize,
    /// Only for the engine's own methods.
    signature: Option<Arc<Signature>>,
    /// A method of an Array, a Callable or the like, which Godot compares only by a hash of that.
    is_of_container: bool,
}

impl Callee {
    /// A method that the object's script defines.
    pub fn method(object: ObjectId, method: &StringName) -> Self {
        Self::new(object, Form::Method(method.clone()))
    }

    fn new(object: ObjectId, form: Form) -> Self {
        Self { object, form, takes: AtomicU16::new(u16::MAX), needs_one: AtomicBool::new(false) }
    }

    /// A valid Callable.
    #[inline]
    pub fn read(what: &str, value: &Variant) -> Outcome<Self> {
        let is_valid = |callee: &Self| match &callee.form {
            Form::Method(_) => true,
            Form::Callable(general) => general.callable.to::<Callable>().is_valid(),
        };
        let callee = Self::from_callable(value).filter(is_valid);
        callee.ok_or_else(|| {
            Refusal::expected(what, "a valid Callable, whose object and method exist", value)
        })
    }

    /// Any Callable, even one whose object is freed.
    #[inline]
    pub fn from_callable(value: &Variant) -> Option<Self> {
        match ffi::as_method(value) {
            Some((object, method)) if object.has_script_method(method) => {
                Some(Self::method(object, method))
            }
            _ => (ffi::type_of(value) == VariantType::CALLABLE).then(|| Self::general(value))?,
        }
    }

    fn general(value: &Variant) -> Option<Self> {
        let callable: Callable = value.to();
        let (mut object, mut function) =
            (ObjectId::from(callable.object_id()), callable.hash_u32());
        let is_custom = callable.is_custom();
        // Asking an invalid lambda for its name would crash the engine.
        let method = (!is_custom || callable.is_valid())
            .then(|| callable.method_name())
            .flatten()
            .unwrap_or_default();
        let ask = |question| ffi::call_builtin(value, question, &[]).unwrap_or_default();
        let bound = ask(name!("get_bound_arguments")).try_to::<AnyArray>().ok()?;
        let bound: Vec<Value> = bound.iter_shared().map(ffi::Shared).collect();
        let unbound = ffi::as_int(&ask(name!("get_unbound_arguments_count")))? as usize;
        let (mut signature, mut is_of_container) = (None, false);
        if let Some(target) = object.get::<Object>() {
            // Bound forms hash as the plain one does. A named lambda only shares a method's name.
            let is_method = target.callable(&method).hash_u32() == function;
            let is_static = || target.is_class("Script");
            if is_method {
                function = hash_of(&method);
            }
            if is_method && !object.has_script_method(&method) {
                signature = Signature::of(&target, &method);
            } else if !is_method && is_static() {
                object = ObjectId::NONE;
            }
        } else if is_custom && !object.is_some() {
            let count = argument_count(value) + bound.len() as i64 - unbound as i64;
            let text = value.to_string();
            // These check their arguments in every build, and some take more than Godot says.
            let checks_itself = text.starts_with("@GlobalScope::") || text == "Callable::rpc_id";
            signature = (count > 0 && !checks_itself).then(|| Signature::counted(count as usize));
            is_of_container = text.contains("Array::")
                || ["Dictionary::", "Callable::"].iter().any(|kind| text.starts_with(kind));
        }
        let general = General {
            callable: value.into(),
            function,
            bound,
            unbound,
            signature,
            is_of_container,
        };
        Some(Self::new(object, Form::Callable(Box::new(general))))
    }

    /// Calls with the leading `args` that it takes. Nothing has run if this fails.
    #[inline(always)]
    pub fn call(&self, args: &[&Variant]) -> Result<Variant, CallError> {
        if args.is_empty() && self.needs_one.load(Relaxed) {
            return self.call_with_null();
        }
        let count = args.len().min(self.takes.load(Relaxed).into());
        self.call_exactly(&args[..count]).or_else(|error| self.learn(error, count, args))
    }

    #[inline(always)]
    fn call_exactly(&self, args: &[&Variant]) -> Result<Variant, CallError> {
        match &self.form {
            Form::Method(method) => self.object.call_unless_queued(method, args),
            Form::Callable(_) if self.object.is_gone() => Err(CallError::Gone),
            Form::Callable(general) => {
                if let Some(signature) = &general.signature {
                    let passed =
                        args.len().checked_sub(general.unbound).ok_or(CallError::TooFew)?;
                    signature.check(
                        args[..passed]
                            .iter()
                            .copied()
                            .chain(general.bound.iter().map(|arg| &arg.0)),
                    )?;
                }
                ffi::call_builtin(&general.callable, name!("call"), args)
            }
        }
    }

    fn call_with_null(&self) -> Result<Variant, CallError> {
        let result = self.call_exactly(&[&Variant::nil()]);
        // A script that is reloaded while the game runs may have dropped the parameter.
        self.needs_one.store(result.is_ok(), Relaxed);
        result.or_else(|error| {
            if error == CallError::TooMany { self.call_exactly(&[]) } else { Err(error) }
        })
    }

    #[cold]
    fn learn(
        &self,
        error: CallError,
        tried: usize,
        args: &[&Variant],
    ) -> Result<Variant, CallError> {
        match error {
            CallError::TooFew if args.is_empty() => {
                self.call_with_null().map_err(|error| match error {
                    CallError::Argument(0) => CallError::TooFew,
                    other => other,
                })
            }
            // A script that is reloaded while the game runs may have gained a parameter.
            CallError::TooFew if tried < args.len() => {
                self.takes.store(u16::MAX, Relaxed);
                self.call_exactly(args).or_else(|error| self.call_trimmed(error, args))
            }
            // An object loses its script just before it is destroyed, and its members may publish.
            CallError::NoMethod if self.object.is_some() && self.object.script().is_nil() => {
                Err(CallError::Gone)
            }
            _ => self.call_trimmed(error, args),
        }
    }

    fn call_trimmed(&self, error: CallError, args: &[&Variant]) -> Result<Variant, CallError> {
        // The error of a variadic method, such as `call`, is that of what it passes its arguments to.
        if error != CallError::TooMany || self.signature().is_some_and(Signature::is_variadic) {
            return Err(error);
        }
        match u16::try_from(argument_count(&self.to_variant())) {
            Ok(takes) if usize::from(takes) < args.len() => {
                self.takes.store(takes, Relaxed);
                self.call_exactly(&args[..takes.into()])
            }
            _ => Err(error),
        }
    }

    fn signature(&self) -> Option<&Signature> {
        match &self.form {
            Form::Method(_) => None,
            Form::Callable(general) => general.signature.as_deref(),
        }
    }

    /// Why a call with `args` failed, and the fix.
    #[cold]
    pub fn explain(&self, error: CallError, args: &[&Variant]) -> String {
        let count = args.len();
        let problem = match error {
            CallError::TooFew => format!(
                "needs more than the {count} argument(s) given; pass them, or give it defaults"
            ),
            CallError::TooMany => {
                "is bound to, or passes on, more arguments than its function takes; give it fewer"
                    .into()
            }
            CallError::Argument(position) => {
                let arg = args
                    .get(position)
                    .map_or_else(|| "a bound value".into(), |arg| brief::typed(arg));
                format!(
                    "does not take {arg} as argument {}; pass the type that it declares",
                    position + 1
                )
            }
            CallError::NoMethod | CallError::Gone => {
                "no longer exists; unsubscribe it before changing the script".into()
            }
        };
        format!("{} {problem}.", self.describe())
    }

    /// Whether this is `Node.can_process`, which must not be called outside the tree.
    pub fn is_can_process(&self) -> bool {
        self.signature().is_some() && self.method_name() == *name!("can_process")
    }

    pub fn to_variant(&self) -> Variant {
        match &self.form {
            Form::Method(method) => self
                .object
                .get::<Object>()
                .map(|object| object.callable(method).to_variant())
                .unwrap_or_default(),
            Form::Callable(general) => general.callable.0.clone(),
        }
    }

    pub fn method_name(&self) -> StringName {
        match &self.form {
            Form::Method(method) => method.clone(),
            // The Callable of an `@rpc` method would read its freed object.
            Form::Callable(_) if self.object.is_freed() => StringName::default(),
            Form::Callable(general) => {
                let callable = Some(general.callable.to::<Callable>()).filter(Callable::is_valid);
                callable.and_then(|callable| callable.method_name()).unwrap_or_default()
            }
        }
    }

    /// The object that it is called on, or the script that a lambda without one is written in.
    pub fn home(&self) -> ObjectId {
        match &self.form {
            Form::Callable(general) if !self.object.is_some() => {
                general.callable.to::<Callable>().object_id().into()
            }
            _ => self.object,
        }
    }

    /// Such as `Goblin:<Monster>._on_hit`.
    pub fn describe(&self) -> String {
        match self.home() {
            ObjectId::NONE => self.to_variant().to_string(),
            home => format!("{}.{}", brief::object(home), self.method_name()),
        }
    }

    /// The hashes by which the table finds it.
    #[inline]
    pub fn identity(&self) -> Identity {
        let general = match &self.form {
            Form::Method(method) => {
                return Identity { object: self.object.0, function: hash_of(method), form: 0 };
            }
            Form::Callable(general) => general,
        };
        let own = general.is_of_container.then_some(&general.callable.0);
        let parts = own.into_iter().chain(general.bound.iter().map(|arg| &arg.0));
        let form = parts.fold(general.unbound as u32, |form, part| {
            let hash = match ffi::address_of(part)
                .filter(|_| ffi::type_of(part) != VariantType::CALLABLE || own.is_some())
            {
                Some(address) => (address >> 3) as u32,
                None => part.hash_u32(),
            };
            form.wrapping_mul(31).wrapping_add(hash).wrapping_add(1)
        });
        Identity { object: self.object.0, function: general.function, form }
    }

    /// Whether it may keep something alive, as a lambda or a bound argument does.
    pub fn holds_values(&self) -> bool {
        matches!(self.form, Form::Callable(_))
    }

    /// Whether nothing is bound or unbound.
    pub fn is_plain(&self) -> bool {
        match &self.form {
            Form::Method(_) => true,
            Form::Callable(general) => general.bound.is_empty() && general.unbound == 0,
        }
    }

    pub fn is_of_container(&self) -> bool {
        matches!(&self.form, Form::Callable(general) if general.is_of_container)
    }

    /// Whether both are one listener. Containers must be the very same ones: two empty Arrays are
    /// equal, but `a.append` and `b.append` both want their events.
    pub fn is_same(&self, other: &Self) -> bool {
        self.compare(other, godot::global::is_same)
            && (!self.is_of_container()
                || ffi::address_of(&self.to_variant()) == ffi::address_of(&other.to_variant()))
    }

    /// Like [`Self::is_same`], but with containers compared by content.
    pub fn is_equal(&self, other: &Self) -> bool {
        self.compare(other, Variant::eq)
    }

    fn compare(&self, other: &Self, same_arg: fn(&Variant, &Variant) -> bool) -> bool {
        match (&self.form, &other.form) {
            (Form::Method(own), Form::Method(others)) => {
                self.object == other.object && own == others
            }
            (Form::Callable(own), Form::Callable(others)) => {
                // Godot's own comparison looks at the number of bound arguments, but not at them.
                *own.callable == *others.callable
                    && own.bound.iter().zip(&others.bound).all(|(a, b)| same_arg(a, b))
            }
            _ => false,
        }
    }
}

fn hash_of(method: &StringName) -> u32 {
    (ffi::name_address(method) >> 3) as u32
}

/// Counts defaults but not bound arguments, so it can be negative.
fn argument_count(callable: &Variant) -> i64 {
    let count = ffi::call_builtin(callable, name!("get_argument_count"), &[]);
    count.ok().as_ref().and_then(ffi::as_int).unwrap_or_default()
}

/// Whether a call returned early because the function awaits.
#[inline]
pub fn is_suspended(result: &Variant) -> bool {
    let object = ObjectId::of(result);
    object.is_ref_counted()
        && object.get::<Object>().is_some_and(|object| object.is_class("GDScriptFunctionState"))
}
