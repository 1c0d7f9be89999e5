//! gdformat and gdlint, from a Python environment in the cache.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tool::{self, CommandExt, Missing};
use crate::{cache, files, repo};

const VERSION: &str = "4.5.0";
const TESTS: &str = "godot-project/tests";

pub fn format() -> Result<()> {
    program("gdformat")?.args(scripts()?).run()
}

pub fn check_format() -> Result<()> {
    program("gdformat")?.arg("--check").args(scripts()?).read().map(drop)
}

pub fn lint() -> Result<()> {
    // gdlint takes its rules from the folder that it runs in, and the tests have their own.
    let (tests, others): (Vec<_>, Vec<_>) =
        scripts()?.into_iter().partition(|script| script.starts_with(TESTS));
    let tests = tests.iter().map(|script| repo::root().join(script));
    let others = program("gdlint")?.args(others).read();
    let tests = program("gdlint")?.current_dir(repo::path(TESTS)).args(tests).read();
    match (others, tests) {
        (Err(others), Err(tests)) => Err(others.context(tests)),
        (others, tests) => others.and(tests).map(drop),
    }
}

fn scripts() -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for folder in ["addons", "godot-project", repo::FIXTURES].map(PathBuf::from) {
        let found = files::list_of_type(&repo::root().join(&folder), "gd")?;
        scripts.extend(found.iter().map(|script| folder.join(script)));
    }
    scripts.retain(|script| !script.starts_with("godot-project/addons"));
    Ok(scripts)
}

fn program(name: &str) -> Result<Command> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let environment = cache::entry(&format!("gdtoolkit-{VERSION}"), |folder| {
        let python = tool::find(python, "install Python 3")?;
        if Command::new(&python).args(["-c", "import ensurepip"]).read().is_err() {
            return Err(Missing::new("Python's venv", "install the package python3-venv").into());
        }
        eprintln!("Fetching gdtoolkit into {}", folder.display());
        Command::new(python).args(["-m", "venv"]).arg(folder).run()?;
        let mut pip = Command::new(folder.join(programs).join("pip"));
        pip.args(["install", "--quiet", &format!("gdtoolkit=={VERSION}")]).run()
    })?;
    let mut command = Command::new(environment.join(programs).join(name));
    command.current_dir(repo::root()).env("PYTHONUTF8", "1");
    Ok(command)
}
