//! `cargo xtask demo`: opens the sample game, or lets its bot play.

use anyhow::Result;

use crate::addon;
use crate::godot::Godot;
use crate::library::Profile;
use crate::stage::{Engine, Stage};
use crate::tool::CommandExt;
use crate::transcript::{Limit, Transcript};

pub fn run(headless: bool) -> Result<()> {
    let godot = Godot::find()?;
    let library = addon::build(Profile::Quick)?;
    let stage = Stage::empty(&godot, "demo")?;
    stage.add_game()?;
    stage.add_addon(&library)?;
    stage.prepare(Engine::Editor)?;
    if !headless && has_display() {
        // Not the stage's own command, which would forget saved games at the next run.
        return godot.command(&godot.editor).arg("--path").arg(stage.project()).run();
    }
    let mut command = stage.editor();
    command.args(["--headless", "--no-header", "--", "--bot"]);
    Transcript::stream(command, Limit::minutes(10))?.clean().map(drop)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
