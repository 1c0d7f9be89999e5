//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The workspace's version, which is the addon's.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The addon's folder, in the checkout and in every Godot project.
pub const ADDON: &str = "addons/pubsub";

/// The class reference, which the library hands to the editor.
pub const HELP: &str = "rust/extension/help";

/// The scripts and programs that xtask's own checks run.
pub const FIXTURES: &str = "rust/xtask/fixtures";

pub fn root() -> PathBuf {
    // `cargo run` sets this anew, so a checkout that was moved needs no rebuild.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).ancestors().nth(2).expect("xtask is two folders deep").to_owned()
}

pub fn path(relative: &str) -> PathBuf {
    root().join(relative)
}

pub fn sample() -> PathBuf {
    path("godot-project")
}

pub fn fixture(relative: &str) -> PathBuf {
    path(FIXTURES).join(relative)
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A Cargo command at the top of the workspace.
pub fn cargo() -> Command {
    cargo_at(Path::new("cargo"))
}

pub fn cargo_at(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // These describe xtask itself. Build scripts that watch them would run again for nothing.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}
