//! Shows that the runner fails when it should, by giving it tests that are wrong on purpose.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::cases::{self, Verdict};
use crate::godot::Godot;
use crate::library::Library;
use crate::stage::{Engine, Stage};

/// A test, and a part of the failure that it must cause.
const FAULTS: [(&str, &str); 11] = [
    ("faults.test_false_assertion", "got 1 (int), expected 1.0 (float)"),
    ("faults.test_no_assertion", "made no assertion"),
    ("faults.test_unexpected_error", "unexpected in the log: surprise"),
    ("faults.test_unexpected_warning", "unexpected in the log: surprise"),
    ("faults.test_another_error_than_expected", "expected one error"),
    ("faults.test_script_error", "unexpected in the log"),
    ("faults.test_endless_wait", "timed out"),
    ("faults.test_endless_loop", "hung"),
    ("faults.test_crash", "Godot ended with"),
    ("unparsable.test_anything", "does not load"),
    ("faults.test_orphan_node", "orphan"),
];

/// These pass. The first leaks, which shows only when Godot exits.
const SOUND: [&str; 2] = ["faults.test_leak", "faults.test_expected_error"];

/// A release build reports no script errors, and counts no orphans.
const EDITOR_ONLY: [&str; 2] = ["faults.test_script_error", "faults.test_orphan_node"];

pub fn run(godot: &Godot, library: &Library) -> Result<()> {
    let stage = Stage::sample(godot, "self-check", library)?;
    stage.add_fixture_as("runner/faults.gd", "tests/faults.gd")?;
    stage.write("tests/unparsable.gd", "extends Node\nfunc test_anything(\n")?;
    stage.prepare_leniently(Engine::Export)?;
    Engine::BOTH.into_iter().try_for_each(|engine| check(&stage, engine).context(engine.name()))
}

fn check(stage: &Stage, engine: Engine) -> Result<()> {
    let mut faults = FAULTS.to_vec();
    faults.retain(|(name, _)| engine == Engine::Editor || !EDITOR_ONLY.contains(name));
    let names = faults.iter().map(|(name, _)| *name).chain(SOUND);
    let names: Vec<_> = names.map(str::to_owned).collect();
    let verdicts = cases::run(stage, engine, &names, Duration::from_secs(1))?;

    let failure = |wanted: &str| {
        let Verdict { outcome, .. } = verdicts
            .iter()
            .find(|verdict| verdict.name == wanted)
            .with_context(|| format!("`{wanted}` got no verdict"))?;
        anyhow::Ok(outcome.as_ref().err().map(|error| format!("{error:#}")))
    };
    for (name, reason) in faults.into_iter().chain([(cases::PROCESS, "leaked")]) {
        let failure = failure(name)?.with_context(|| format!("`{name}` passed"))?;
        ensure!(failure.contains(reason), "`{name}` failed without `{reason}`:\n{failure}");
    }
    for name in SOUND {
        let failure = failure(name)?;
        ensure!(failure.is_none(), "`{name}` failed:\n{}", failure.unwrap_or_default());
    }
    Ok(())
}
