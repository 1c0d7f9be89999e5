//! `cargo xtask bench`: times the addon beside what a user would write instead.

use anyhow::Result;

use crate::addon;
use crate::godot::Godot;
use crate::library::{Library, Profile};
use crate::stage::{Engine, Stage};
use crate::transcript::{Limit, Transcript};

#[derive(clap::Args)]
pub struct Options {
    /// Only the rows whose name holds this
    filter: Option<String>,
    /// Run in the editor binary instead of a release export
    #[arg(long)]
    editor: bool,
    /// Build without LTO
    #[arg(long)]
    quick: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let profile = if options.quick { Profile::Quick } else { Profile::Shipped };
    measure(options, &godot, &addon::build(profile)?, &[])?;
    measure(options, &godot, &Library::compile_probe(profile)?, &["--probe"])
}

fn measure(options: &Options, godot: &Godot, library: &Library, arguments: &[&str]) -> Result<()> {
    let engine = if options.editor { Engine::Editor } else { Engine::Export };
    let stage = Stage::sample(godot, "bench", library)?;
    stage.prepare_leniently(engine)?;
    let mut command = stage.game(engine, "bench/main.tscn")?;
    command.arg(format!("--filter={}", options.filter.as_deref().unwrap_or_default()));
    command.args(arguments);
    Transcript::stream(command, Limit::minutes(60))?.without_errors().map(drop)
}
