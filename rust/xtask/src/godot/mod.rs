//! Finds or fetches Godot and its release template.

pub mod debian;
mod official;
mod version;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::version::Version;
use crate::platform::Platform;
use crate::tool::CommandExt;

const REMEDY: &str = "set GODOT to the path of a Godot editor binary, version 4.5 or later";

/// A Godot editor binary.
pub struct Godot {
    pub editor: PathBuf,
    pub platform: Platform,
    /// The emulator, with its arguments, that runs this Godot and its exports. Empty when native.
    pub emulator: Vec<OsString>,
    version: Version,
}

impl Godot {
    /// From the `GODOT` variable, else from PATH, else fetched into the cache.
    pub fn find() -> Result<Self> {
        Self::search().with_context(|| format!("found no usable Godot; {REMEDY}"))
    }

    fn search() -> Result<Self> {
        let native = |editor| Self::at(editor, Platform::host()?, Vec::new());
        if let Some(chosen) = env::var_os("GODOT").filter(|value| !value.is_empty()) {
            let editor = which::which(&chosen)
                .with_context(|| format!("GODOT is {}, which is no program", chosen.display()))?;
            return native(editor);
        }
        let on_path = ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok());
        if let Some(godot) = on_path.flat_map(native).find(|godot| godot.version.runs_tests()) {
            return Ok(godot);
        }
        native(if debian::is_host() { debian::editor()? } else { official::pinned_editor()? })
    }

    /// One official release, such as `4.4`, whatever else is installed.
    pub fn official(number: &str) -> Result<Self> {
        let editor =
            official::editor(number).with_context(|| format!("no Godot {number}; {REMEDY}"))?;
        Self::at(editor, Platform::host()?, Vec::new())
    }

    pub fn at(editor: PathBuf, platform: Platform, emulator: Vec<OsString>) -> Result<Self> {
        let version: Version = command(&emulator, &editor).arg("--version").read()?.parse()?;
        ensure!(version.loads_addon(), "{} is Godot {version}, too old", editor.display());
        Ok(Self { editor, platform, emulator, version })
    }

    /// The test runner needs `Logger`, which is newer than the oldest Godot that loads the addon.
    pub fn require_tests(&self) -> Result<()> {
        let version = &self.version;
        ensure!(version.runs_tests(), "Godot {version} cannot run the tests; {REMEDY}");
        Ok(())
    }

    /// A command for the editor binary or for a game that it exported.
    pub fn command(&self, program: &Path) -> Command {
        command(&self.emulator, program)
    }

    /// The release template: Debian's beside the editor, else the user's own, else fetched.
    pub fn release_template(&self) -> Result<PathBuf> {
        let beside = self.editor.with_file_name(debian::TEMPLATE);
        let godot_folder = if cfg!(target_os = "linux") { "godot" } else { "Godot" };
        let installed = dirs::data_dir().unwrap_or_default().join(godot_folder);
        let installed = installed.join("export_templates").join(self.version.to_string());
        let installed = installed.join(official::template_name(self.platform));
        match [beside, installed].into_iter().find(|template| template.exists()) {
            Some(template) => Ok(template),
            None => official::template(&self.version.tag(), self.platform).with_context(|| {
                format!(
                    "found no export templates for Godot {}; install them from its Editor menu, \
                     or {REMEDY}",
                    self.version
                )
            }),
        }
    }
}

fn command(emulator: &[OsString], program: &Path) -> Command {
    let mut words = emulator.iter().map(OsString::as_os_str).chain([program.as_os_str()]);
    let mut command = Command::new(words.next().expect("the program is always there"));
    // Containers run as root, and that warning would fail every run.
    command.args(words).env("GODOT_SILENCE_ROOT_WARNING", "1");
    command
}
