//! Telling Godot about a class and its members. Godot copies what it is told, except userdata.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::builtin::StringName;
use godot::obj::EngineBitfield;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use godot::sys;

use super::engine;
use super::instance::{self, NativeClass, Origin};
use super::method::{self, Handler, Method};
use super::types::{Description, Parameter, Type};

/// What must live until the classes are unregistered.
#[derive(Default)]
struct Registered {
    classes: Vec<&'static StringName>,
    methods: Vec<Rc<dyn Any>>,
}

thread_local! {
    // Without a destructor: one would run after the engine is gone, and pin the library in memory.
    static REGISTERED: std::mem::ManuallyDrop<RefCell<Registered>> = Default::default();
}

/// Makes a property part of what is duplicated, and saved with a scene.
pub enum Export {
    /// In the inspector, with this hint.
    Shown(PropertyHint, &'static str),
    Hidden,
}

/// Declares the members of `T`.
pub struct Class<T>(PhantomData<T>);

/// Registers a class, on the main thread.
pub fn register<T: NativeClass>() {
    // SAFETY: zero is false, null or `None` for every field.
    let blank: sys::GDExtensionClassCreationInfo4 = unsafe { std::mem::zeroed() };
    let info = sys::GDExtensionClassCreationInfo4 {
        is_abstract: (T::ORIGIN != Origin::Anyone).into(),
        is_exposed: (T::ORIGIN != Origin::Internal).into(),
        create_instance_func: (T::ORIGIN == Origin::Anyone).then_some(instance::create::<T>),
        free_instance_func: Some(instance::free::<T>),
        get_func: Some(instance::get_field::<T>),
        notification_func: Some(instance::notify::<T>),
        get_virtual_func: Some(instance::find_virtual::<T>),
        ..blank
    };
    let (name, base) = (T::class_name().string_sys(), T::base_class().string_sys());
    // SAFETY: the names are live, and the functions are all for the same `T`.
    unsafe {
        engine!(classdb_register_extension_class4)(sys::get_library(), name, base, &raw const info)
    };
    REGISTERED.with(|registered| registered.borrow_mut().classes.push(T::class_name()));
    T::declare(&Class(PhantomData));
}

/// Unregisters every class, on the main thread.
pub fn unregister_all() {
    let registered = REGISTERED.with(|registered| registered.take());
    for class in registered.classes.iter().rev() {
        // SAFETY: the class was registered. Its methods are dropped only afterwards.
        unsafe {
            engine!(classdb_unregister_extension_class)(sys::get_library(), class.string_sys())
        };
    }
}

/// Adds a class reference page to the editor's help. Only the editor's binary has this function.
pub fn load_help(xml: &str) {
    if godot::init::is_editor_hint() {
        // SAFETY: this is the editor, and it copies that many bytes.
        unsafe {
            engine!(editor_help_load_xml_from_utf8_chars_and_len)(
                xml.as_ptr().cast(),
                xml.len() as i64,
            )
        };
    }
}

impl<T: NativeClass> Class<T> {
    pub fn method<const N: usize>(
        &self,
        name: &str,
        parameters: [Parameter; N],
        returns: Type,
        handler: Handler<T>,
    ) {
        // With only declared types GDScript passes bare pointers, which cannot show that an object is freed.
        let has =
            |is_it: fn(Type) -> bool| parameters.iter().any(|parameter| is_it(parameter.declared));
        assert!(
            has(|kind| kind == Type::Any) || !has(|kind| matches!(kind, Type::Object(_))),
            "{name}"
        );
        self.add(name, parameters.into(), false, returns, handler);
    }

    /// A method that takes any number of further arguments.
    pub fn variadic<const N: usize>(
        &self,
        name: &str,
        parameters: [Parameter; N],
        returns: Type,
        handler: Handler<T>,
    ) {
        self.add(name, parameters.into(), true, returns, handler);
    }

    fn add(
        &self,
        name: &str,
        parameters: Vec<Parameter>,
        is_variadic: bool,
        returns: Type,
        handler: Handler<T>,
    ) {
        let required = parameters.iter().filter(|parameter| parameter.default.is_none()).count();
        let method = Rc::new(Method {
            name: name.into(),
            parameters,
            required,
            is_variadic,
            returns,
            handler,
        });
        let (name, result) = (StringName::from(name), Description::new("", returns));
        let descriptions = Description::of_all(&method.parameters);
        let mut infos: Vec<_> = descriptions.iter().map(Description::info).collect();
        let mut metadata = vec![sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE; infos.len()];
        let defaults = method.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let mut defaults: Vec<_> = defaults.map(|default| default.var_sys().cast_mut()).collect();
        let mut result_info = result.info();
        let variadic_flag = if is_variadic { sys::GDEXTENSION_METHOD_FLAG_VARARG } else { 0 };
        let info = sys::GDExtensionClassMethodInfo {
            name: name.string_sys().cast_mut(),
            method_userdata: Rc::as_ptr(&method).cast_mut().cast(),
            call_func: Some(method::variant_call::<T>),
            ptrcall_func: Some(method::pointer_call::<T>),
            method_flags: (sys::GDEXTENSION_METHOD_FLAG_NORMAL | variadic_flag) as _,
            has_return_value: (returns != Type::Void).into(),
            return_value_info: &raw mut result_info,
            return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
            argument_count: infos.len() as u32,
            arguments_info: infos.as_mut_ptr(),
            arguments_metadata: metadata.as_mut_ptr(),
            default_argument_count: defaults.len() as u32,
            default_arguments: defaults.as_mut_ptr(),
        };
        // SAFETY: all that `info` points to is live, and the userdata is kept below.
        unsafe {
            engine!(classdb_register_extension_class_method)(
                sys::get_library(),
                Self::name(),
                &raw const info,
            )
        };
        REGISTERED.with(|registered| registered.borrow_mut().methods.push(method));
    }

    /// A method for scripts to override. The library calls it by name.
    pub fn hook<const N: usize>(&self, name: &str, parameters: [Parameter; N], returns: Type) {
        let (name, result) = (StringName::from(name), Description::new("", returns));
        let descriptions = Description::of_all(&parameters);
        let mut infos: Vec<_> = descriptions.iter().map(Description::info).collect();
        let mut metadata = [sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE; N];
        let info = sys::GDExtensionClassVirtualMethodInfo {
            name: name.string_sys().cast_mut(),
            method_flags: sys::GDEXTENSION_METHOD_FLAG_NORMAL as _,
            return_value: result.info(),
            return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
            argument_count: N as u32,
            arguments: infos.as_mut_ptr(),
            arguments_metadata: metadata.as_mut_ptr(),
        };
        // SAFETY: all that `info` points to is live.
        unsafe {
            engine!(classdb_register_extension_class_virtual_method)(
                sys::get_library(),
                Self::name(),
                &raw const info,
            );
        }
    }

    /// A property, read-only without a setter. The accessors' names start with `__`, so that they
    /// stay out of the help and cannot clash with a script's own `get_` and `set_` methods.
    pub fn property(
        &self,
        name: &str,
        declared: Type,
        export: Option<Export>,
        get: Handler<T>,
        set: Option<Handler<T>>,
    ) {
        let getter = format!("__get_{name}");
        self.method(&getter, [], declared, get);
        let setter = set.map_or_else(String::new, |set| {
            let setter = format!("__set_{name}");
            self.method(&setter, [Parameter::any("value")], Type::Void, set);
            setter
        });
        let mut description = Description::new(name, declared);
        match export {
            Some(Export::Shown(hint, text)) => {
                (description.hint, description.hint_text) = (hint, text.into());
                description.usage |= PropertyUsageFlags::DEFAULT.ord();
            }
            Some(Export::Hidden) => description.usage |= PropertyUsageFlags::STORAGE.ord(),
            None => {}
        }
        let (info, getter, setter) =
            (description.info(), StringName::from(&getter), StringName::from(&setter));
        // SAFETY: all that is pointed to is live.
        unsafe {
            let register = engine!(classdb_register_extension_class_property);
            register(
                sys::get_library(),
                Self::name(),
                &raw const info,
                setter.string_sys(),
                getter.string_sys(),
            );
        }
    }

    pub fn signal<const N: usize>(&self, name: &StringName, parameters: [Parameter; N]) {
        let descriptions = Description::of_all(&parameters);
        let infos: Vec<_> = descriptions.iter().map(Description::info).collect();
        // SAFETY: all that is pointed to is live.
        unsafe {
            let register = engine!(classdb_register_extension_class_signal);
            register(sys::get_library(), Self::name(), name.string_sys(), infos.as_ptr(), N as i64);
        }
    }

    /// An enum whose constants count up from 0.
    pub fn enumeration(&self, name: &str, constants: &[&str]) {
        for (value, &constant) in (0..).zip(constants) {
            let (name, constant) = (StringName::from(name), StringName::from(constant));
            // SAFETY: the names are live.
            unsafe {
                let register = engine!(classdb_register_extension_class_integer_constant);
                register(
                    sys::get_library(),
                    Self::name(),
                    name.string_sys(),
                    constant.string_sys(),
                    value,
                    0,
                );
            }
        }
    }

    fn name() -> sys::GDExtensionConstStringNamePtr {
        T::class_name().string_sys()
    }
}
