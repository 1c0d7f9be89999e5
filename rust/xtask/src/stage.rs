//! A throwaway Godot project to run things in, so that runs disturb neither the checkout nor
//! each other.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;

use crate::godot::Godot;
use crate::library::Library;
use crate::platform::Platform;
use crate::transcript::{Limit, Transcript};
use crate::{addon, files, install, repo};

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
    /// The folder's lock, or the temporary folder itself.
    _claim: Box<dyn Any>,
}

impl<'a> Stage<'a> {
    /// An empty project in `target/stage/<kind>-<n>`, the first that no other process is using.
    /// It stays after the run, to be opened when something failed.
    pub fn empty(godot: &'a Godot, kind: &str) -> Result<Self> {
        let mut slot = 0;
        loop {
            let folder = repo::target().join(format!("stage/{kind}-{slot}"));
            match files::try_lock(&folder)? {
                Some(lock) => return Self { godot, folder, _claim: Box::new(lock) }.emptied(),
                None => slot += 1,
            }
        }
    }

    /// An empty project in a temporary folder, where nothing of the checkout can help it.
    pub fn outside_checkout(godot: &'a Godot) -> Result<Self> {
        let temporary = tempfile::Builder::new().prefix("pubsub stage ").tempdir()?;
        Self { godot, folder: temporary.path().to_owned(), _claim: Box::new(temporary) }.emptied()
    }

    fn emptied(self) -> Result<Self> {
        for part in ["project", "export", "config", "data"] {
            files::empty_folder(&self.folder.join(part))?;
        }
        self.write("project.godot", "config_version=5\n")?;
        Ok(self)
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

    /// The sample without its tests and measurements.
    pub fn add_game(&self) -> Result<()> {
        let is_game = |file: &Path| {
            !["addons", "tests", "bench", "stress"].iter().any(|folder| file.starts_with(folder))
        };
        files::copy_folder(&repo::sample(), &self.project(), is_game)
    }

    pub fn add_autoload(&self) -> Result<()> {
        self.set("autoload", "PubSub", install::AUTOLOAD)
    }

    /// Copies in one of xtask's own scripts, and returns its path in the project.
    pub fn add_fixture(&self, name: &str) -> Result<String> {
        let path = format!("fixtures/{name}");
        self.add_fixture_as("editor_task.gd", "fixtures/editor_task.gd")?;
        self.add_fixture_as(name, &path)?;
        Ok(path)
    }

    pub fn add_fixture_as(&self, name: &str, path: &str) -> Result<()> {
        files::copy(&repo::fixture(name), &self.project().join(path))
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
        self.prepare_if(engine, Transcript::clean)
    }

    /// As [`Self::prepare`], but a broken file is left to fail only the runs that load it.
    pub fn prepare_leniently(&self, engine: Engine) -> Result<()> {
        self.prepare_if(engine, Transcript::exited)
    }

    fn prepare_if(
        &self,
        engine: Engine,
        judge: fn(Transcript) -> Result<Transcript>,
    ) -> Result<()> {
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
        let outcome = judge(Transcript::record(command, Limit::minutes(15))?);
        outcome.map(drop).with_context(|| format!("could not prepare the {}", engine.name()))
    }

    /// The editor binary, pointed at this project.
    pub fn editor(&self) -> Command {
        let mut command = self.command(&self.godot.editor);
        command.arg("--path").arg(self.project());
        command
    }

    /// The editor, with the script enabled as a plugin after the addons in `plugins`.
    pub fn editor_with_plugin(&self, script: &str, plugins: &[&str]) -> Result<Command> {
        let description = format!(
            "[plugin]\nname=\"Test\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\n\
             script=\"../../{script}\"\n"
        );
        self.write("addons/test/plugin.cfg", &description)?;
        let enabled = plugins.iter().chain(&["test"]);
        let enabled = enabled.map(|name| format!("\"res://addons/{name}/plugin.cfg\""));
        let enabled = format!("PackedStringArray({})", enabled.collect::<Vec<_>>().join(", "));
        self.set("editor_plugins", "enabled", &enabled)?;
        let mut command = self.editor();
        command.args(["--editor", "--audio-driver", "Dummy"]);
        Ok(command)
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
include_filter="*.txt"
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
