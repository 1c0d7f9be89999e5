//! The ways in which a user gets the addon into a new project.

use anyhow::{Result, ensure};
use fs_err as fs;

use super::scripts;
use crate::godot::Godot;
use crate::library::Library;
use crate::stage::{Engine, Stage};
use crate::transcript::{Limit, Transcript};
use crate::{addon, files, install, manifest, repo};

pub fn by_enabling_the_plugin(godot: &Godot, library: &Library) -> Result<()> {
    let stage = new_project(godot)?;
    stage.add_addon(library)?;
    toggle_plugin(&stage)?;
    publishes(&stage)
}

pub fn by_adding_the_autoload(godot: &Godot, library: &Library) -> Result<()> {
    let stage = new_project(godot)?;
    stage.add_addon(library)?;
    stage.add_autoload()?;
    publishes(&stage)
}

pub fn by_the_install_command(godot: &Godot, _: &Library) -> Result<()> {
    let stage = new_project(godot)?;
    install::install_built(&stage.project())?;
    install::install_built(&stage.project())?;
    publishes(&stage)
}

/// As after copying the addon from a clone that was never built.
pub fn without_the_library(godot: &Godot, _: &Library) -> Result<()> {
    let stage = new_project(godot)?;
    let folder = stage.project().join(repo::ADDON);
    addon::assemble(&folder, &[])?;
    fs::remove_file(folder.join(manifest::FILE))?;
    let script = stage.add_fixture("setup/enable_without_library.gd")?;
    let mut command = stage.editor_with_plugin(&script, &[])?;
    command.arg("--headless");
    let transcript = Transcript::record(command, Limit::minutes(3))?.sound()?;
    let has_remedy = transcript.lines.iter().any(|line| line.contains("cargo xtask build"));
    ensure!(has_remedy, "the plugin did not say how to get the library\n{}", transcript.text());
    transcript.said_ok()
}

/// A project with an autoload of its own, which ours must come before.
pub fn new_project(godot: &Godot) -> Result<Stage<'_>> {
    let stage = Stage::outside_checkout(godot)?;
    stage.write("earlier.gd", "extends Node\n")?;
    stage.set("autoload", "Earlier", "\"*res://earlier.gd\"")?;
    Ok(stage)
}

/// Enables, disables and enables the plugin in the real editor, and leaves it enabled.
pub fn toggle_plugin(stage: &Stage) -> Result<()> {
    let script = stage.add_fixture("setup/toggle_plugin.gd")?;
    scripts::in_editor(stage, &script, &[])?.without_errors()?.said_ok()
}

/// Requires that a game in this project can use the `PubSub` autoload.
pub fn publishes(stage: &Stage) -> Result<()> {
    // The plugin that drove the editor would run again during the export.
    files::empty_folder(&stage.project().join("fixtures"))?;
    files::empty_folder(&stage.project().join("addons/test"))?;
    let scene = stage.add_scene_for(&stage.add_fixture("setup/first_event.gd")?)?;
    stage.set("application", "run/main_scene", &format!("\"res://{scene}\""))?;
    stage.prepare(Engine::Export)?;
    Engine::BOTH.into_iter().try_for_each(|engine| scripts::quitting(stage, engine, &scene))
}
