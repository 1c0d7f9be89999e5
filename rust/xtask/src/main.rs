//! Builds, tests, measures and packages PubSub for Godot. Run it as `cargo xtask`.

mod addon;
mod bench;
mod cache;
mod demo;
mod files;
mod godot;
mod install;
mod library;
mod lint;
mod manifest;
mod package;
mod platform;
mod repo;
mod report;
mod stage;
mod stress;
mod suite;
mod tool;
mod transcript;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::godot::Godot;
use crate::library::Profile;

/// Builds, tests, measures and packages PubSub for Godot.
///
/// Godot comes from the GODOT variable, else from PATH, else it is fetched once into a cache.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build, and open the sample game
    Demo {
        /// Let a bot play without a window, as happens where there is no display
        #[arg(long)]
        headless: bool,
    },
    /// Run the lints, the Rust tests and the tests in Godot
    Test {
        /// Only the tests whose name holds this, on a library built without LTO
        filter: Option<String>,
    },
    /// Leave addons/pubsub ready to copy, and godot-project ready to open
    Build {
        /// Build without LTO
        #[arg(long)]
        quick: bool,
    },
    /// Copy the addon into a Godot project, and register its plugin and autoload
    Install {
        /// The folder that holds project.godot
        project: PathBuf,
    },
    /// Time the addon beside signals and plain GDScript
    Bench(bench::Options),
    /// Compare millions of random operations with a model
    Stress(stress::Options),
    /// Write the zip for users, and its checksum, into dist
    Package(package::Options),
    /// Test that zip, and each library in it as far as this machine can
    Verify(verify::Options),
    /// Format the Rust and the GDScript
    Fmt,
    /// Print the path of the Godot editor, after fetching it if need be
    Godot {
        /// Fetch this official release instead, such as 4.4
        #[arg(long)]
        release: Option<String>,
    },
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Demo { headless } => demo::run(headless)?,
        Task::Test { filter } => return suite::run(filter.as_deref()),
        Task::Build { quick } => {
            addon::build(if quick { Profile::Quick } else { Profile::Shipped })?;
            println!("{} is ready to copy into a project", repo::ADDON);
        }
        Task::Install { project } => install::run(&project)?,
        Task::Bench(options) => bench::run(&options)?,
        Task::Stress(options) => return stress::run(&options),
        Task::Package(options) => package::run(&options)?,
        Task::Verify(options) => return verify::run(&options),
        Task::Fmt => lint::format()?,
        Task::Godot { release } => {
            let godot = release.as_deref().map_or_else(Godot::find, Godot::official)?;
            println!("{}", godot.editor.display());
        }
    }
    Ok(ExitCode::SUCCESS)
}
