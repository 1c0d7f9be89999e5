//! Loading scripts and asking about them.

use godot::builtin::{AnyArray, GString, Variant};
use godot::classes::{Resource, ResourceLoader, ResourceUid, Script};
use godot::obj::{EngineBitfield, Gd, Singleton};
use godot::register::info::MethodFlags;

use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{self, ObjectId, name};

/// What a script declares about one of its functions.
pub struct Function {
    pub required_arguments: usize,
    pub is_static: bool,
}

/// The script and its base scripts, most derived first.
pub fn with_bases(script: Option<Gd<Script>>) -> impl Iterator<Item = Gd<Script>> {
    std::iter::successors(script, |script| script.get_base_script())
}

/// The function as the script or its nearest base declares it.
pub fn function(script: &Gd<Script>, name: &str) -> Option<Function> {
    let methods = script.get_script_method_list();
    let info = methods.iter_shared().find(|info| info.get_or_nil("name").to_string() == name)?;
    let count = |list| Some(info.get(list)?.try_to::<AnyArray>().ok()?.len());
    Some(Function {
        required_arguments: count("args")?.saturating_sub(count("default_args")?),
        is_static: ffi::as_int(&info.get("flags")?)? as u64 & MethodFlags::STATIC.ord() != 0,
    })
}

/// Loads a resource of this class, without loading a file of any other.
pub fn load_if(class: &str, path: &GString) -> Option<Gd<Resource>> {
    let mut loader = ResourceLoader::singleton();
    let is_of_class =
        loader.get_recognized_extensions_for_type(class).contains(&path.get_extension().to_lower());
    (is_of_class && loader.exists(path)).then(|| loader.load(path))?
}

/// Whether the text names a script's file, without more being added to it.
pub fn is_path(text: &GString) -> bool {
    text.ends_with(".gd") || text.begins_with("uid://")
}

/// The one spelling of a file's path.
pub fn resolve(path: &GString) -> GString {
    let uids = ResourceUid::singleton();
    match uids.text_to_id(path) {
        id if uids.has_id(id) => uids.get_id_path(id),
        _ if path.is_relative_path() => GString::from("res://").path_join(path).simplify_path(),
        _ => path.simplify_path(),
    }
}

/// Loads a script that compiles.
pub fn load(path: &GString) -> Outcome<Gd<Script>> {
    match load_if("Script", &resolve(path)).and_then(|resource| resource.try_cast::<Script>().ok())
    {
        Some(script) if !script.get_instance_base_type().is_empty() => Ok(script),
        _ if ResourceLoader::singleton().exists(path) => {
            refuse(format!(r#""{path}" is not a script that compiles; fix it."#))
        }
        _ => refuse(format!(r#"there is no script at "{path}"; check the path."#)),
    }
}

/// Refuses a script that `new()` cannot make an object of.
pub fn check_instantiable(script: &Gd<Script>) -> Outcome<()> {
    let problem = if !script.can_instantiate() || script.is_abstract() {
        "cannot be instantiated; it must compile and not be abstract"
    } else if function(script, "_init").is_some_and(|init| init.required_arguments > 0) {
        "has an _init that needs arguments; give them defaults"
    } else {
        return Ok(());
    };
    refuse(format!("the script {} {problem}.", super::brief::object(script.into())))
}

/// `script.new()`.
pub fn instantiate(script: &Gd<Script>) -> Outcome<Variant> {
    check_instantiable(script)?;
    let object = ObjectId::from(script).call(name!("new"), &[]).ok();
    object.filter(|object| ObjectId::of(object).exists()).ok_or_else(|| {
        Refusal::new(format!(
            "new() failed for {}; fix its _init.",
            super::brief::object(script.into())
        ))
    })
}
