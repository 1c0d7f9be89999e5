//! The compilers and linkers for other platforms: the cache's on Debian, else those on PATH.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::godot::debian;
use crate::platform::Platform;
use crate::tool::{CommandExt, Missing};
use crate::{cache, files, repo};

pub struct Toolchain {
    /// Where Cargo builds. Platforms that shared one folder would keep invalidating each other's
    /// build scripts, which watch `RUSTC_BOOTSTRAP`.
    pub output: PathBuf,
    folder: PathBuf,
    search_path: OsString,
}

impl Toolchain {
    /// On Debian, installs the tools for this platform first.
    pub fn of(platform: Platform) -> Result<Self> {
        let folder = cache::root()?.join("cross");
        let mut search_path = Vec::new();
        if debian::is_host() {
            let _lock = files::lock(&folder)?;
            let script = repo::path("scripts/install-cross-tools.sh");
            Command::new("bash").arg(script).arg(&folder).arg(platform.to_string()).run()?;
            let tools: &[&str] = match platform {
                Platform::Linux => &["zig"],
                Platform::LinuxArm64 => &["rust", "zig"],
                Platform::Macos | Platform::Web => &["rust", "emscripten"],
                Platform::Windows | Platform::Android | Platform::Ios => &["rust"],
            };
            search_path.extend(tools.iter().map(|tool| folder.join(tool).join("bin")));
        }
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let output = repo::target().join("cross").join(platform.to_string());
        Ok(Self { output, folder, search_path: env::join_paths(search_path)? })
    }

    pub fn find(&self, program: &str, remedy: &str) -> Result<PathBuf> {
        which::which_in(program, Some(&self.search_path), repo::root())
            .map_err(|_| Missing::new(program, remedy).into())
    }

    pub fn command(&self, program: &str, remedy: &str) -> Result<Command> {
        let mut command = Command::new(self.find(program, remedy)?);
        command.env("PATH", &self.search_path);
        Ok(command)
    }

    /// A Cargo subcommand on the extension, for a target triple.
    pub fn cargo(&self, subcommand: &str, triple: &str) -> Result<Command> {
        let mut cargo = repo::cargo_at(&self.find("cargo", "install Rust")?);
        cargo.env("PATH", &self.search_path).env_remove("CARGO");
        cargo.args([subcommand, "--locked", "--package", "pubsub", "--target", triple]);
        cargo.arg("--target-dir").arg(&self.output);
        Ok(cargo)
    }

    /// Has Cargo compile the standard library, unless the one for this triple is installed.
    pub fn provide_std(&self, cargo: &mut Command, triple: &str) -> Result<()> {
        if self.has_component(triple)? {
            return Ok(());
        }
        self.build_std(cargo, "std,panic_unwind", &format!("run `rustup target add {triple}`"))
    }

    pub fn build_std(&self, cargo: &mut Command, crates: &str, remedy: &str) -> Result<()> {
        if !self.has_component("src")? {
            return Err(Missing::new("Rust's standard library for the target", remedy).into());
        }
        // This lets a stable compiler take the unstable option.
        cargo.env("RUSTC_BOOTSTRAP", "1").arg(format!("-Zbuild-std={crates}"));
        Ok(())
    }

    /// What stands in for Apple's SDK on other systems.
    pub fn macos_sdk(&self) -> Result<PathBuf> {
        let sdk = env::var_os("SDKROOT").map_or(self.folder.join("macos-sdk"), PathBuf::from);
        if !sdk.exists() {
            return Err(Missing::new("a macOS SDK", "set SDKROOT, or build on a Mac").into());
        }
        Ok(sdk)
    }

    fn has_component(&self, name: &str) -> Result<bool> {
        let sysroot = self.command("rustc", "install Rust")?.arg("--print=sysroot").read()?;
        Ok(Path::new(sysroot.trim()).join("lib/rustlib").join(name).exists())
    }
}
