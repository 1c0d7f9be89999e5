//! `cargo xtask stress`: seeded random operations in a release export, compared with a model.

use std::process::Command;

use anyhow::{Context, Result};

use crate::godot::{Godot, debian};
use crate::library::{Library, Profile};
use crate::stage::{Engine, Stage};
use crate::tool;
use crate::transcript::{Limit, Transcript};

const SHORT: u64 = 100_000;
const EARLY_QUITS: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    /// Repeats an earlier run [default: random]
    #[arg(long)]
    seed: Option<u32>,
    /// [default: 10000000, or 10000 under valgrind]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    operations: Option<u64>,
    /// Run once under valgrind's memory checker
    #[arg(long)]
    valgrind: bool,
}

type Watch = fn(Command, Limit) -> Result<Transcript>;

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let stage = Stage::sample(&godot, "stress", &Library::compile_probe(Profile::Quick)?)?;
    stage.prepare_leniently(Engine::Export)?;
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    println!("Seed {seed}");
    if options.valgrind {
        let game = game(&stage, seed, options.operations.unwrap_or(10_000))?;
        return passes(under_valgrind(&godot, &game)?, Transcript::stream);
    }
    whole(&stage, seed, options.operations.unwrap_or(10_000_000), Transcript::stream)?;
    println!("{EARLY_QUITS} more runs quit cleanly at random moments");
    Ok(())
}

/// The run that is part of `cargo xtask test`. Its seed is fixed, so that a failure repeats.
pub fn short(stage: &Stage) -> Result<()> {
    whole(stage, 1, SHORT, Transcript::record)
}

fn whole(stage: &Stage, seed: u32, operations: u64, watch: Watch) -> Result<()> {
    passes(game(stage, seed, operations)?, watch).with_context(|| format!("seed {seed}"))?;
    let mut random = fastrand::Rng::with_seed(seed.into());
    for _ in 0..EARLY_QUITS {
        let (seed, moment) = (random.u32(..), random.u64(..operations.min(SHORT / 5)));
        let mut command = game(stage, seed, operations)?;
        command.arg(format!("--quit-at={moment}"));
        passes(command, Transcript::record)
            .with_context(|| format!("seed {seed}, quitting at operation {moment}"))?;
    }
    Ok(())
}

fn game(stage: &Stage, seed: u32, operations: u64) -> Result<Command> {
    let mut command = stage.game(Engine::Export, "stress/main.tscn")?;
    command.args([format!("--seed={seed}"), format!("--operations={operations}")]);
    Ok(command)
}

fn passes(command: Command, watch: Watch) -> Result<()> {
    watch(command, Limit::Between(|_| true, std::time::Duration::from_mins(15)))?.clean()?.said_ok()
}

fn under_valgrind(godot: &Godot, game: &Command) -> Result<Command> {
    let mut command = Command::new(tool::find("valgrind", "install the package valgrind")?);
    // Without fair scheduling, the worker threads starve the main one.
    command.args(["--quiet", "--error-exitcode=1", "--fair-sched=yes"]);
    if let Some(symbols) = debian::loader_symbols(&godot.editor)? {
        command.arg(format!("--extra-debuginfo-path={}", symbols.display()));
    }
    command.arg(game.get_program()).args(game.get_args());
    command.envs(game.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ok(command)
}
