//! Tests that are a process each: ways to quit, editor plugins, and the sample's bots.

use anyhow::Result;

use super::display::Display;
use crate::stage::{Engine, Stage};
use crate::transcript::{Limit, Transcript};
use crate::{files, repo};

/// The name, `<area>/<file>`, of each script directly in `tests/<area>` that the filter names.
pub fn matching(area: &str, filter: &str) -> Result<Vec<String>> {
    let scripts = files::list_of_type(&repo::sample().join("tests").join(area), "gd")?;
    let scripts = scripts.iter().filter(|script| script.components().count() == 1);
    let names = scripts.map(|script| format!("{area}/{}", script.with_extension("").display()));
    Ok(names.filter(|name| name.contains(filter)).collect())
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

/// Opens the real editor, in a window, with the script as a plugin after the addons in `plugins`.
pub fn in_editor(stage: &Stage, script: &str, plugins: &[&str]) -> Result<Transcript> {
    let display = cfg!(target_os = "linux").then(Display::start).transpose()?;
    // A game played from the editor reads its drivers from here, not from the command line.
    stage.set("audio", "driver/driver", "\"Dummy\"")?;
    stage.set("rendering", "renderer/rendering_method", "\"gl_compatibility\"")?;
    let mut command = stage.editor_with_plugin(script, plugins)?;
    // This also keeps it from embedding a game's window, which fails without a window manager.
    command.arg("--single-window");
    if let Some(display) = &display {
        display.attach(&mut command);
    }
    Transcript::record(command, Limit::minutes(3))
}
