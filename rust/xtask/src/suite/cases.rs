//! Drives `tests/runner.gd` through the `test_*` functions. The list of tests is made here, outside
//! Godot, so that a file that does not load, a crash or a hang cannot make a test go unreported.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use fs_err as fs;
use regex::Regex;

use crate::files;
use crate::report::Report;
use crate::stage::{Engine, Stage};
use crate::transcript::{self, Limit, Transcript};

const MARK: &str = "@runner ";

/// The name of the verdict on what happens outside the tests, such as a leak.
pub const PROCESS: &str = "start-up and exit";

/// What became of one test, or of the process around the tests.
pub struct Verdict {
    pub name: String,
    pub outcome: Result<()>,
}

/// The name, `<area>/<file>.<function>`, of every test under the folder.
pub fn discover(tests: &Path) -> Result<Vec<String>> {
    let function = Regex::new(r"(?m)^func (test_\w+)")?;
    let mut names = Vec::new();
    for file in files::list_of_type(tests, "gd")? {
        if file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("test_")) {
            let source = fs::read_to_string(tests.join(&file))?;
            let stem = files::with_slashes(&file.with_extension(""));
            let before = names.len();
            names
                .extend(function.captures_iter(&source).map(|test| format!("{stem}.{}", &test[1])));
            ensure!(names.len() > before, "{} has no `func test_*`", file.display());
        }
    }
    Ok(names)
}

pub fn report(report: &mut Report, stage: &Stage, names: &[String]) {
    Engine::BOTH.into_iter().for_each(|engine| report_in(engine, report, stage, names));
}

/// Runs the tests, and reports the passes by area.
pub fn report_in(engine: Engine, report: &mut Report, stage: &Stage, names: &[String]) {
    let patience = Duration::from_secs(if stage.godot.emulator.is_empty() { 60 } else { 600 });
    let Some(verdicts) = report.need(engine.name(), run(stage, engine, names, patience)) else {
        return;
    };
    let (passed, failed): (Vec<_>, _) =
        verdicts.into_iter().partition(|verdict| verdict.outcome.is_ok());
    for group in passed.chunk_by(|one, next| area(&one.name) == area(&next.name)) {
        report.passes(&format!("{} ({})", area(&group[0].name), engine.name()), group.len());
    }
    for Verdict { name, outcome } in failed {
        report.step(&format!("{name} ({})", engine.name()), outcome);
    }
}

/// A verdict for every test. After a crash or a hang, a new process takes the rest.
pub fn run(
    stage: &Stage,
    engine: Engine,
    mut names: &[String],
    patience: Duration,
) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    while !names.is_empty() {
        let plan = tempfile::NamedTempFile::new()?;
        fs::write(plan.path(), names.join("\n"))?;
        let mut command = stage.game(engine, "tests/runner.tscn")?;
        command.arg(plan.path()).arg(patience.as_secs().to_string());
        // The runner times out a test that awaits. This later limit is for one that blocks.
        let limit =
            Limit::Between(|line| line.starts_with(MARK), patience + Duration::from_secs(8));
        let reached = judge(Transcript::record(command, limit)?, &mut verdicts)?;
        names = &names[reached..];
    }
    Ok(verdicts)
}

/// Adds the verdicts of one process, and returns how many tests it started.
fn judge(transcript: Transcript, verdicts: &mut Vec<Verdict>) -> Result<usize> {
    let mut started = 0;
    let mut running: Option<(String, Vec<String>)> = None;
    let mut outside = Vec::new();
    for line in transcript.lines {
        if let Some(name) = line.strip_prefix(MARK).and_then(|mark| mark.strip_prefix("start ")) {
            running = Some((name.to_owned(), Vec::new()));
            started += 1;
        } else if let Some(result) = line.strip_prefix(MARK)
            && let Some((name, lines)) = running.take()
        {
            verdicts.push(Verdict { name, outcome: conclude(result == "passed", &lines) });
        } else {
            running.as_mut().map_or(&mut outside, |(_, lines)| lines).push(line);
        }
    }

    let status = transcript.status;
    ensure!(started > 0, "the runner did not start\n{}", transcript::excerpt(&outside));
    if let Some((name, lines)) = running {
        let ending = status.map_or("hung".to_owned(), |status| format!("ended with {status}"));
        let outcome = Err(anyhow!("Godot {ending} in this test\n{}", transcript::excerpt(&lines)));
        verdicts.push(Verdict { name, outcome });
    } else if let Err(error) = (Transcript { lines: outside, status }).clean() {
        verdicts.push(Verdict { name: PROCESS.to_owned(), outcome: Err(error) });
    }
    Ok(started)
}

fn conclude(passed: bool, lines: &[String]) -> Result<()> {
    // A test may consume errors, but a panic is never an expected one.
    let panicked = lines.iter().any(|line| transcript::is_panic(line));
    ensure!(passed && !panicked, "{}", transcript::excerpt(lines));
    // What is left after the expected errors and their indented traces is the test's own prints.
    let is_print =
        |line: &&String| !transcript::is_complaint(line) && !line.starts_with([' ', '\t']);
    lines.iter().filter(is_print).for_each(|line| println!("      {line}"));
    Ok(())
}

fn area(name: &str) -> &str {
    name.split_once('/').map_or(name, |(area, _)| area)
}
