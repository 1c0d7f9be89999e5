//! A throwaway Godot project to run things in, so that runs disturb neither the checkout nor
//! each other.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;

use crate::godot::Godot;
use crate::library::Library;
use crate::platform::Platform;
use crate::transcript::{Limit, Transcript};
use crate::{addon, files, repo};

/// The two builds of the engine that a game runs in.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Editor,
    Export,
}

impl Engine {
    pub const BOTH: [Self; 2] = [Self::Editor, Self::Export];

    pub fn name(self) -> &'static str {
        match self {
            Self::Editor => "editor binary",
            Self::Export => "release export",
        }
    }
}

pub struct Stage<'a> {
    pub godot: &'a Godot,
    folder: PathBuf,
    _lock: File,
}

impl<'a> Stage<'a> {
    /// An empty project in `target/stage/<kind>-<n>`, the first that no other process is using.
    pub fn empty(godot: &'a Godot, kind: &str) -> Result<Self> {
        Self::empty_in(godot, &repo::target().join("stage"), kind)
    }

    pub fn empty_in(godot: &'a Godot, parent: &Path, kind: &str) -> Result<Self> {
        let mut slot = 0;
        let stage = loop {
            let folder = parent.join(format!("{kind}-{slot}"));
            match files::try_lock(&folder)? {
                Some(lock) => break Self { godot, folder, _lock: lock },
                None => slot += 1,
            }
        };
        for part in ["project", "export", "config", "data"] {
            files::empty_folder(&stage.folder.join(part))?;
        }
        stage.write("project.godot", "config_version=5\n")?;
        Ok(stage)
    }

    /// A copy of the sample project, with this library in its addon.
    pub fn sample(godot: &'a Godot, kind: &str, library: &Library) -> Result<Self> {
        let stage = Self::empty(godot, kind)?;
        stage.add_sample()?;
        stage.add_addon(library)?;
        Ok(stage)
    }

    pub fn add_sample(&self) -> Result<()> {
        files::copy_folder(&repo::sample(), &self.project(), |file| !file.starts_with("addons"))?;
        // A release build would hold prints back, and lose them in a crash.
        self.set("application", "run/flush_stdout_on_print", "true")
    }

    pub fn add_addon(&self, library: &Library) -> Result<()> {
        addon::assemble(&self.project().join(repo::ADDON), std::slice::from_ref(library))?;
        addon::announce(&self.project())
    }

    pub fn project(&self) -> PathBuf {
        self.folder.join("project")
    }

    pub fn write(&self, relative: &str, content: &str) -> Result<()> {
        files::write(&self.project().join(relative), content)
    }

    /// Changes a project setting. Of two entries for one key, Godot takes the later.
    pub fn set(&self, section: &str, key: &str, value: &str) -> Result<()> {
        let settings = fs::read_to_string(self.project().join("project.godot"))?;
        self.write("project.godot", &format!("{settings}\n[{section}]\n{key}={value}\n"))
    }

    /// Writes a scene whose one node has this script, and returns the scene's path.
    pub fn add_scene_for(&self, script: &str) -> Result<String> {
        let scene = format!("{script}.tscn");
        let content = format!(
            "[gd_scene format=3]\n\n\
             [ext_resource type=\"Script\" path=\"res://{script}\" id=\"1\"]\n\n\
             [node name=\"Main\" type=\"Node\"]\nscript = ExtResource(\"1\")\n"
        );
        self.write(&scene, &content)?;
        Ok(scene)
    }

    /// Gets the project ready for [`Self::game`]. An export imports too, so it serves both engines.
    pub fn prepare(&self, engine: Engine) -> Result<()> {
        let mut command = self.editor();
        command.args(["--headless", "--quiet"]);
        if engine == Engine::Export {
            self.write("export_presets.cfg", &self.export_preset()?)?;
            // Godot refuses to export for Apple silicon without this.
            self.set("rendering", "textures/vram_compression/import_etc2_astc", "true")?;
            command.args(["--export-release", "game"]).arg(self.exported().0);
        } else {
            command.arg("--import");
        }
        let outcome = Transcript::record(command, Limit::minutes(15))?.clean();
        outcome.map(drop).with_context(|| format!("could not prepare the {}", engine.name()))
    }

    /// The editor binary, pointed at this project.
    pub fn editor(&self) -> Command {
        let mut command = self.command(&self.godot.editor);
        command.arg("--path").arg(self.project());
        command
    }

    /// A headless run of one scene. Arguments added to the command reach the game as user arguments.
    pub fn game(&self, engine: Engine, scene: &str) -> Result<Command> {
        let mut command = match engine {
            Engine::Editor => {
                let mut command = self.editor();
                command.arg(format!("res://{scene}"));
                command
            }
            Engine::Export => {
                // An exported game refuses a scene on its command line.
                let program = self.exported().1;
                let settings = format!("[application]\nrun/main_scene=\"res://{scene}\"\n");
                files::write(&program.with_file_name("override.cfg"), settings)?;
                self.command(&program)
            }
        };
        command.args(["--headless", "--no-header", "--"]);
        Ok(command)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = self.godot.command(program);
        // Keeps runs out of the user's own editor settings and saves, where Godot allows it.
        command.env("XDG_CONFIG_HOME", self.folder.join("config"));
        command
            .env("XDG_DATA_HOME", self.folder.join("data"))
            .env("APPDATA", self.folder.join("data"));
        command.env("XDG_CACHE_HOME", self.folder.join("cache"));
        command
    }

    /// What Godot is asked to export, and the program that results.
    fn exported(&self) -> (PathBuf, PathBuf) {
        let (output, program) = match self.godot.platform {
            Platform::Windows => ("game.exe", "game.exe"),
            Platform::Macos => ("game.app", "game.app/Contents/MacOS/game"),
            Platform::LinuxArm64 => ("game.arm64", "game.arm64"),
            _ => ("game.x86_64", "game.x86_64"),
        };
        (self.folder.join("export").join(output), self.folder.join("export").join(program))
    }

    fn export_preset(&self) -> Result<String> {
        let (platform, architecture) = match self.godot.platform {
            Platform::Windows => ("Windows Desktop", "x86_64"),
            Platform::Macos => {
                // The program inside the bundle is named after the project.
                self.set("application", "config/name", "\"game\"")?;
                ("macOS", "universal")
            }
            Platform::LinuxArm64 => ("Linux", "arm64"),
            _ => ("Linux", "x86_64"),
        };
        let template = files::with_slashes(&self.godot.release_template()?);
        Ok(format!(
            r#"[preset.0]
name="game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter="*.json,*.txt,*.bin"
exclude_filter=""

[preset.0.options]
custom_template/debug="{template}"
custom_template/release="{template}"
binary_format/architecture="{architecture}"
application/modify_resources=false
application/bundle_identifier="org.example.game"
codesign/entitlements/disable_library_validation=true
"#
        ))
    }
}
