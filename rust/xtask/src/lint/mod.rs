//! The checks of the source that `cargo xtask test` runs, and `cargo xtask fmt`.

pub mod analyzer;
pub mod gdtoolkit;
pub mod help;
pub mod manual;

use anyhow::{Result, ensure};

use crate::repo;
use crate::tool::CommandExt;

pub fn format() -> Result<()> {
    repo::cargo().args(["fmt", "--all"]).run()?;
    gdtoolkit::format()
}

pub fn rustfmt() -> Result<()> {
    repo::cargo().args(["fmt", "--all", "--check"]).read().map(drop)
}

pub fn clippy(features: &str) -> Result<()> {
    let arguments = ["clippy", "--workspace", "--all-targets", "--features", features];
    repo::cargo().args(arguments).args(["--", "--deny=warnings"]).run()
}

pub fn version() -> Result<()> {
    let plugin = fs_err::read_to_string(repo::path(repo::ADDON).join("plugin.cfg"))?;
    let line = format!("version=\"{}\"", repo::VERSION);
    ensure!(plugin.lines().any(|found| found == line), "plugin.cfg must say {line}, as Cargo.toml");
    Ok(())
}
