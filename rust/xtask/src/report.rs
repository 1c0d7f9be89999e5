//! Counts the outcomes of a test run, and prints them as they come.

use std::process::ExitCode;

use anyhow::Result;

use crate::tool::Missing;

#[derive(Default)]
pub struct Report {
    passed: usize,
    failed: Vec<String>,
    skipped: usize,
    /// In CI a missing tool is a fault of the set-up, and must not pass unseen.
    skips_fail: bool,
}

impl Report {
    pub fn new() -> Self {
        Self { skips_fail: std::env::var("CI").is_ok_and(|ci| ci == "true"), ..Self::default() }
    }

    /// Counts one step.
    pub fn step(&mut self, name: &str, outcome: Result<()>) {
        if self.need(name, outcome).is_some() {
            self.passes(name, 1);
        }
    }

    /// Counts tests that passed together.
    pub fn passes(&mut self, name: &str, count: usize) {
        self.passed += count;
        match count {
            0 => {}
            1 => println!("ok    {name}"),
            _ => println!("ok    {name}: {count} tests"),
        }
    }

    /// Gives what later steps depend on. It is counted only if it went wrong.
    pub fn need<T>(&mut self, name: &str, outcome: Result<T>) -> Option<T> {
        let error = match outcome {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if error.is::<Missing>() && !self.skips_fail {
            println!("skip  {name}: {error:#}");
            self.skipped += 1;
        } else {
            println!("FAIL  {name}");
            format!("{error:#}").lines().for_each(|line| println!("        {line}"));
            self.failed.push(name.to_owned());
        }
        None
    }

    pub fn is_empty(&self) -> bool {
        self.passed + self.failed.len() + self.skipped == 0
    }

    pub fn finish(self) -> ExitCode {
        println!();
        self.failed.iter().for_each(|name| println!("failed: {name}"));
        println!("{}", self.summary());
        if self.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    fn summary(&self) -> String {
        let counts = format!("{} passed, {} failed", self.passed, self.failed.len());
        if self.skipped == 0 { counts } else { format!("{counts}, {} skipped", self.skipped) }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    fn summary(skips_fail: bool) -> String {
        let mut report = Report { skips_fail, ..Report::default() };
        report.step("broken", Err(anyhow!("no")));
        report.step("needs a tool", crate::tool::find("no-such-program", "install it").map(drop));
        report.step("sound", Ok(()));
        report.summary()
    }

    #[test]
    fn a_missing_tool_is_a_skip_except_in_ci() {
        assert_eq!(summary(false), "1 passed, 1 failed, 1 skipped");
        assert_eq!(summary(true), "1 passed, 2 failed");
    }
}
