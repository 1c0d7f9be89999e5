//! `cargo xtask test`: chooses the steps, and runs each whatever became of the others.

pub mod cases;
mod display;
pub mod game;
pub mod scripts;
mod self_check;
pub mod setup;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use regex::Regex;

use self::game::GameTests;
use crate::godot::Godot;
use crate::library::{Library, Profile};
use crate::report::Report;
use crate::stage::{Engine, Stage};
use crate::tool::CommandExt;
use crate::{addon, lint, repo, stress};

type SourceStep = fn() -> Result<()>;
type GodotStep = fn(&Godot, &Library) -> Result<()>;

const SOURCE_STEPS: [(&str, SourceStep); 6] = [
    ("lint/rustfmt", lint::rustfmt),
    ("lint/gdformat", lint::gdtoolkit::check_format),
    ("lint/gdlint", lint::gdtoolkit::lint),
    ("lint/version", lint::version),
    ("lint/clippy", || lint::clippy("")),
    ("lint/clippy_probe", || lint::clippy("pubsub/probe")),
];

const TESTED_CRATES: [(&str, &str); 2] = [("rust/core", "pubsub-core"), ("rust/xtask", "xtask")];

const GODOT_STEPS: [(&str, GodotStep); 8] = [
    ("lint/analyzer", lint::analyzer::strict),
    ("lint/manual", lint::manual::compile),
    ("lint/help", lint::help::complete),
    ("runner/self_check", self_check::run),
    ("setup/plugin", setup::by_enabling_the_plugin),
    ("setup/autoload", setup::by_adding_the_autoload),
    ("setup/install", setup::by_the_install_command),
    ("setup/no_library", setup::without_the_library),
];

const STRESS: &str = "stress/short";

/// Without a filter: everything, on the shipped library. With one: the steps that it names.
pub fn run(filter: Option<&str>) -> Result<ExitCode> {
    let profile = if filter.is_some() { Profile::Quick } else { Profile::Shipped };
    let filter = filter.unwrap_or_default();
    let mut report = Report::new();
    for (name, step) in named(&SOURCE_STEPS, filter) {
        report.step(name, step());
    }
    for (name, package) in named(&TESTED_CRATES, filter) {
        if let Some(count) = report.need(name, rust_tests(package)) {
            report.passes(name, count);
        }
    }
    let outcome = in_godot(&mut report, filter, profile);
    report.need("the steps in Godot", outcome);
    ensure!(!report.is_empty(), "no test has `{filter}` in its name; see docs/contributing.md");
    Ok(report.finish())
}

fn named<T: Copy>(steps: &[(&'static str, T)], filter: &str) -> Vec<(&'static str, T)> {
    steps.iter().copied().filter(|(name, _)| name.contains(filter)).collect()
}

/// The number of tests that passed.
fn rust_tests(package: &str) -> Result<usize> {
    let output = repo::cargo().args(["test", "--quiet", "--package", package]).read()?;
    let summary = Regex::new(r"test result: ok\. (\d+) passed")?;
    let counts = summary.captures_iter(&output).map(|found| found[1].parse::<usize>());
    let count = counts.sum::<Result<usize, _>>()?;
    ensure!(count > 0, "{package} ran no test");
    Ok(count)
}

fn in_godot(report: &mut Report, filter: &str, profile: Profile) -> Result<()> {
    let steps = named(&GODOT_STEPS, filter);
    let game_tests = GameTests::matching(filter)?;
    let editor_tests = scripts::matching("editor", filter)?;
    let probe_tests = game::cases_matching(filter, true)?;
    let needs_library = !(steps.is_empty() && game_tests.is_empty() && editor_tests.is_empty());
    let needs_probe = !probe_tests.is_empty() || STRESS.contains(filter);
    if !needs_library && !needs_probe {
        return Ok(());
    }
    let godot = Godot::find()?;
    godot.require_tests()?;

    if needs_library && let Some(library) = report.need("the library", addon::build(profile)) {
        if !game_tests.is_empty() {
            let stage = Stage::sample(&godot, "test", &library);
            let outcome = stage.and_then(|stage| game_tests.run(report, &stage));
            report.need("the tests in the game", outcome);
        }
        for name in editor_tests {
            report.step(&name, in_editor(&godot, &library, &name));
        }
        for (name, step) in steps {
            report.step(name, step(&godot, &library));
        }
    }
    if needs_probe {
        let stage = Stage::sample(&godot, "probe", &Library::compile_probe(Profile::Quick)?)?;
        stage.prepare_leniently(Engine::Export)?;
        cases::report(report, &stage, &probe_tests);
        if STRESS.contains(filter) {
            report.step(STRESS, stress::short(&stage));
        }
    }
    Ok(())
}

fn in_editor(godot: &Godot, library: &Library, name: &str) -> Result<()> {
    let stage = Stage::sample(godot, "editor", library)?;
    stage.prepare_leniently(Engine::Editor)?;
    scripts::in_editor(&stage, &scripts::path(name), &["pubsub"])?.without_errors()?.said_ok()
}
