//! `cargo xtask test`: chooses the steps, and runs each whatever became of the others.

mod cases;
mod display;
mod scripts;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::library::{Library, Profile};
use crate::report::Report;
use crate::stage::{Engine, Stage};
use crate::{addon, repo, stress};

/// The tests of the running game whose names hold a filter.
pub struct GameTests {
    cases: Vec<String>,
    quitting: Vec<String>,
    bots: Vec<(&'static str, &'static str)>,
}

impl GameTests {
    pub fn matching(filter: &str) -> Result<Self> {
        let mut cases = cases_matching(filter)?;
        cases.retain(|name| !needs_probe(name));
        let mut quitting = scripts::discover("quitting")?;
        quitting.retain(|name| name.contains(filter));
        let bots = scripts::BOTS.into_iter().filter(|(name, _)| name.contains(filter)).collect();
        Ok(Self { cases, quitting, bots })
    }

    fn is_empty(&self) -> bool {
        self.cases.is_empty() && self.quitting.is_empty() && self.bots.is_empty()
    }

    /// Runs them in both engines, on a stage that holds the sample and an addon.
    pub fn run(&self, report: &mut Report, stage: &Stage) -> Result<()> {
        let scenes = self.quitting.iter().map(|name| stage.add_scene_for(&scripts::path(name)));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        stage.prepare(Engine::Export)?;
        cases::report(report, stage, &self.cases);
        for engine in Engine::BOTH {
            let label = |name: &str| format!("{name} ({})", engine.name());
            for (name, scene) in self.quitting.iter().zip(&scenes) {
                report.step(&label(name), scripts::quitting(stage, engine, scene));
            }
            for (name, scene) in &self.bots {
                report.step(&label(name), scripts::bot(stage, engine, scene));
            }
        }
        Ok(())
    }
}

/// Without a filter: everything, on the shipped library. With one: the steps that it names.
pub fn run(filter: Option<&str>) -> Result<ExitCode> {
    let profile = if filter.is_some() { Profile::Quick } else { Profile::Shipped };
    let filter = filter.unwrap_or_default();
    let mut report = Report::new();
    let outcome = in_godot(&mut report, filter, profile);
    report.need("the steps in Godot", outcome);
    ensure!(!report.is_empty(), "no test has `{filter}` in its name; see docs/contributing.md");
    Ok(report.finish())
}

fn in_godot(report: &mut Report, filter: &str, profile: Profile) -> Result<()> {
    let godot = Godot::find()?;
    godot.require_tests()?;
    let library = addon::build(profile)?;

    let outcome = in_game(report, &godot, &library, filter);
    report.need("the tests in the game", outcome);
    for name in scripts::discover("editor")?.iter().filter(|name| name.contains(filter)) {
        report.step(name, in_editor(&godot, &library, name));
    }
    on_probe(report, &godot, filter)
}

fn in_game(report: &mut Report, godot: &Godot, library: &Library, filter: &str) -> Result<()> {
    let tests = GameTests::matching(filter)?;
    if tests.is_empty() {
        return Ok(());
    }
    tests.run(report, &Stage::sample(godot, "test", library)?)
}

fn in_editor(godot: &Godot, library: &Library, name: &str) -> Result<()> {
    let stage = Stage::sample(godot, "editor", library)?;
    scripts::in_editor(&stage, &scripts::path(name), &["pubsub"])?.without_errors()?.said_ok()
}

fn on_probe(report: &mut Report, godot: &Godot, filter: &str) -> Result<()> {
    const STRESS: &str = "stress/short";
    let mut names = cases_matching(filter)?;
    names.retain(|name| needs_probe(name));
    if names.is_empty() && !STRESS.contains(filter) {
        return Ok(());
    }
    let stage = Stage::sample(godot, "probe", &Library::compile_probe(Profile::Quick)?)?;
    stage.prepare(Engine::Export)?;
    cases::report(report, &stage, &names);
    if STRESS.contains(filter) {
        report.step(STRESS, stress::short(&stage));
    }
    Ok(())
}

fn cases_matching(filter: &str) -> Result<Vec<String>> {
    let mut names = cases::discover(&repo::sample().join("tests"))?;
    names.retain(|name| name.contains(filter));
    Ok(names)
}

fn needs_probe(name: &str) -> bool {
    name.starts_with("probe/")
}
