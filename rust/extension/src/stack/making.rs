//! Making a state from a Script or PackedScene, and finding the one that a state was made from.

use godot::builtin::{GString, StringName, Variant};
use godot::classes::{PackedScene, Script};
use godot::init::is_editor_hint;
use godot::meta::ToGodot;
use godot::obj::Gd;

use super::State;
use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{NativeClass, ObjectId};
use crate::value::{brief, script};

/// The class and script of a scene's root, which it may inherit, without running anything.
fn root_of(scene: &Gd<PackedScene>) -> Option<(StringName, Option<Gd<Script>>)> {
    let nodes = scene.get_state().filter(|nodes| nodes.get_node_count() > 0)?;
    let script_at = (0..nodes.get_node_property_count(0))
        .find(|&at| nodes.get_node_property_name(0, at) == "script");
    let script = script_at.and_then(|at| nodes.get_node_property_value(0, at).try_to().ok());
    match nodes.get_node_instance(0) {
        Some(base) => root_of(&base).map(|(class, inherited)| (class, script.or(inherited))),
        None => Some((nodes.get_node_type(0), script)),
    }
}

/// Refuses a resource that does not make a StackableState.
pub fn check(resource: &Variant) -> Outcome<()> {
    let id = ObjectId::of(resource);
    let of_script =
        id.get::<Script>().map(|script| (script.get_instance_base_type(), Some(script)));
    match of_script.or_else(|| root_of(&id.get()?)) {
        // The editor instantiates only tool scripts.
        Some((class, script)) if class == *State::class_name() => script
            .filter(|_| !is_editor_hint())
            .map_or(Ok(()), |script| script::check_instantiable(&script)),
        _ => {
            let path = id
                .get::<godot::classes::Resource>()
                .map(|resource| resource.get_path())
                .filter(|path| !path.is_empty());
            let name = path.map_or_else(|| brief::object(id), |path| format!(r#""{path}""#));
            refuse(format!(
                "{name} is not a state; use a script that extends StackableState, or a scene with one as its root."
            ))
        }
    }
}

pub fn instantiate(resource: &Variant) -> Outcome {
    check(resource)?;
    let id = ObjectId::of(resource);
    if let Some(script) = id.get::<Script>() {
        return script::instantiate(&script);
    }
    let node = id.get::<PackedScene>().and_then(|scene| scene.instantiate());
    node.map(|node| node.to_variant())
        .ok_or_else(|| Refusal::new("the scene cannot be instantiated; open it and fix it."))
}

/// Whether a save may name this path: a file of its own in the project.
fn is_project_file(path: &GString) -> bool {
    path.begins_with("res://")
        && !path.contains("::")
        && !path.contains("..")
        && !path.contains("\\")
}

/// Loads what a save names, if that is a state in the project.
pub fn load(path: &GString) -> Outcome {
    if !is_project_file(path) {
        return refuse(format!(
            "{} is not a res:// path; only the game's own states are restored.",
            brief::quoted(&path.to_variant())
        ));
    }
    let Some(resource) =
        script::load_if("Script", path).or_else(|| script::load_if("PackedScene", path))
    else {
        return refuse(format!(
            r#"there is no script or scene at "{path}"; if it has moved, change the path in the save."#
        ));
    };
    let resource = resource.to_variant();
    check(&resource).map(|()| resource)
}

/// The path from which [`load`] and [`instantiate`] make this state again.
pub fn path_of(state: ObjectId) -> Outcome<GString> {
    let script = state.script().try_to::<Gd<Script>>().ok();
    let scene = state.node().map(|node| node.get_scene_file_path()).filter(|path| !path.is_empty());
    let Some(path) = scene.or_else(|| Some(script.as_ref()?.get_path())).filter(is_project_file)
    else {
        return refuse(
            "it has no res:// path to be made again from; give it a script or scene file of its own.",
        );
    };
    script.iter().try_for_each(script::check_instantiable)?;
    Ok(path)
}
