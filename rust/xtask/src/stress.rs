//! `cargo xtask stress`: seeded random operations in a release export, compared with a model.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::godot::{Godot, debian};
use crate::library::{Library, Profile};
use crate::report::Report;
use crate::stage::{Engine, Stage};
use crate::suite::{self, cases};
use crate::tool;
use crate::transcript::{Limit, Transcript};

const SHORT: u64 = 100_000;
const EARLY_QUITS: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    /// Repeats an earlier run [default: random]
    #[arg(long)]
    seed: Option<u32>,
    /// [default: 10000000, or 20000 under valgrind]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    operations: Option<u64>,
    /// Run under valgrind's memory checker
    #[arg(long)]
    valgrind: bool,
}

type Watch = fn(Command, Limit) -> Result<Transcript>;

pub fn run(options: &Options) -> Result<ExitCode> {
    let godot = Godot::find()?;
    let checked = options.valgrind.then(|| under_valgrind(&godot)).transpose()?;
    let mut stage = Stage::sample(&godot, "stress", &Library::compile_probe(Profile::Quick)?)?;
    stage.prepare_leniently(Engine::Export)?;
    stage.godot = checked.as_ref().unwrap_or(&godot);
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    let operations =
        options.operations.unwrap_or(if options.valgrind { 20_000 } else { 10_000_000 });
    println!("Seed {seed}");
    let mut report = Report::new();
    report.step("random operations and quits", whole(&stage, seed, operations, Transcript::stream));
    // These pass every type to every method, go past the limits, and mutate files and saves.
    cases::report_in(Engine::Export, &mut report, &stage, &suite::game::cases_matching("", false)?);
    Ok(report.finish())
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

fn under_valgrind(godot: &Godot) -> Result<Godot> {
    let mut prefix = vec![tool::find("valgrind", "install the package valgrind")?.into()];
    // Without fair scheduling, the worker threads starve the main one.
    prefix.extend(["--quiet", "--error-exitcode=1", "--fair-sched=yes"].map(OsString::from));
    if let Some(symbols) = debian::loader_symbols(&godot.editor)? {
        prefix.push(format!("--extra-debuginfo-path={}", symbols.display()).into());
    }
    Godot::at(godot.editor.clone(), godot.platform, prefix)
}
