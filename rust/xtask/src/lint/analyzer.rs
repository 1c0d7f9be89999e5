//! Has Godot itself compile scripts.

use anyhow::Result;

use crate::godot::Godot;
use crate::library::Library;
use crate::stage::{Engine, Stage};
use crate::transcript::{Limit, Transcript};

/// The addon and the sample game must be typed, and raise no warning.
pub fn strict(godot: &Godot, library: &Library) -> Result<()> {
    let stage = Stage::empty(godot, "analyzer")?;
    stage.add_game()?;
    stage.add_addon(library)?;
    let script = stage.add_fixture("lint/warnings_as_errors.gd")?;
    stage.prepare(Engine::Editor)?;
    let mut command = stage.editor();
    command.args(["--headless", "--script", &script]);
    Transcript::record(command, Limit::minutes(2))?.clean()?.said_ok()?;
    compile_all(&stage)
}

/// In the editor, because scripts for the editor compile nowhere else.
pub fn compile_all(stage: &Stage) -> Result<()> {
    let mut command = stage.editor_with_plugin(&stage.add_fixture("lint/compile_all.gd")?, &[])?;
    command.arg("--headless");
    Transcript::record(command, Limit::minutes(5))?.clean()?.said_ok()
}
