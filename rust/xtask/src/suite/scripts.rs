//! Tests that are a process each: ways to quit, editor plugins, and the sample's bots.

use anyhow::Result;

use super::display::Display;
use crate::stage::{Engine, Stage};
use crate::transcript::{Limit, Transcript};
use crate::{files, repo};

/// The scenes that play themselves when given `--bot`, by test name.
pub const BOTS: [(&str, &str); 2] =
    [("bot/game", "game/main.tscn"), ("bot/first_steps", "first_steps/first_steps.tscn")];

/// The name, `<area>/<file>`, of each script directly in `tests/<area>`.
pub fn discover(area: &str) -> Result<Vec<String>> {
    let mut scripts = files::list_of_type(&repo::sample().join("tests").join(area), "gd")?;
    scripts.retain(|script| script.components().count() == 1);
    Ok(scripts
        .iter()
        .map(|script| format!("{area}/{}", script.with_extension("").display()))
        .collect())
}

pub fn path(name: &str) -> String {
    format!("tests/{name}.gd")
}

/// Runs a scene that quits by itself, and must say `ok`.
pub fn quitting(stage: &Stage, engine: Engine, scene: &str) -> Result<()> {
    Transcript::record(stage.game(engine, scene)?, Limit::minutes(2))?.clean()?.said_ok()
}

pub fn bot(stage: &Stage, engine: Engine, scene: &str) -> Result<()> {
    let mut command = stage.game(engine, scene)?;
    command.arg("--bot");
    Transcript::record(command, Limit::minutes(10))?.clean().map(drop)
}

/// Opens the real editor with the script enabled as a plugin, after those named in `plugins`.
pub fn in_editor(stage: &Stage, script: &str, plugins: &[&str]) -> Result<Transcript> {
    let display = Display::start()?;
    let description = format!(
        "[plugin]\nname=\"Test\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"../../{script}\"\n"
    );
    stage.write("addons/test/plugin.cfg", &description)?;
    // The script is enabled only now, or it would run during the import.
    stage.prepare(Engine::Editor)?;
    let enabled = plugins.iter().chain(&["test"]);
    let enabled: Vec<_> =
        enabled.map(|name| format!("\"res://addons/{name}/plugin.cfg\"")).collect();
    stage.set(
        "editor_plugins",
        "enabled",
        &format!("PackedStringArray({})", enabled.join(", ")),
    )?;
    // A game played from the editor reads its audio driver from here, not from the command line.
    stage.set("audio", "driver/driver", "\"Dummy\"")?;

    let mut command = stage.editor();
    command.args(["--editor", "--rendering-driver", "opengl3", "--audio-driver", "Dummy"]);
    display.attach(&mut command);
    Transcript::record(command, Limit::minutes(5))
}
