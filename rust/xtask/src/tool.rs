//! Runs the system's programs.

use std::fmt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A program that is not installed. A test step that fails with this counts as skipped.
#[derive(Debug)]
pub struct Missing {
    program: String,
    remedy: String,
}

impl Missing {
    pub fn new(program: &str, remedy: &str) -> Self {
        Self { program: program.to_owned(), remedy: remedy.to_owned() }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} is missing: {}", self.program, self.remedy)
    }
}

impl std::error::Error for Missing {}

pub fn find(program: &str, remedy: &str) -> Result<PathBuf> {
    which::which(program).map_err(|_| Missing::new(program, remedy).into())
}

pub trait CommandExt {
    /// Runs to success with its output shown, on stderr so that xtask's own stdout stays usable.
    fn run(&mut self) -> Result<()>;
    /// Runs to success and returns its stdout. An error holds all that it printed.
    fn read(&mut self) -> Result<String>;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.stdout(std::io::stderr()).status().with_context(|| not_started(self))?;
        ensure!(status.success(), "{} failed ({status})", self.get_program().display());
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.output().with_context(|| not_started(self))?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success(),
            "{} failed ({})\n{stdout}{}",
            self.get_program().display(),
            output.status,
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(stdout.into_owned())
    }
}

pub fn not_started(command: &Command) -> String {
    format!("could not start {}", command.get_program().display())
}
