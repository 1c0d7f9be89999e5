//! `cargo xtask install`: puts the addon into a user's project.

use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;

use crate::library::Profile;
use crate::{addon, repo};

const PLUGIN: &str = "\"res://addons/pubsub/plugin.cfg\"";
pub const AUTOLOAD: &str = "\"*res://addons/pubsub/pubsub.gd\"";

pub fn run(project: &Path) -> Result<()> {
    // Before the build, so that a mistyped path costs no minutes.
    registered(project)?;
    addon::build(Profile::Shipped)?;
    install_built(project)?;
    println!("Installed. If Godot has the project open, choose Project > Reload Current Project.");
    Ok(())
}

pub fn install_built(project: &Path) -> Result<()> {
    let settings = registered(project)?;
    addon::copy_into(project)?;
    Ok(fs::write(project.join("project.godot"), settings)?)
}

/// The project's settings, with the plugin and the autoload in them.
fn registered(project: &Path) -> Result<String> {
    let file = project.join("project.godot");
    ensure!(
        file.is_file(),
        "{} is no Godot project; give the folder that holds project.godot",
        project.display()
    );
    let uid = fs::read_to_string(repo::path(repo::ADDON).join("pubsub.gd.uid"))?;
    register(&fs::read_to_string(file)?, uid.trim())
}

/// Edits lines in place: Godot's format is not INI, and no parser of it keeps the rest as it was.
fn register(text: &str, autoload_uid: &str) -> Result<String> {
    let mut settings = Settings {
        lines: text.split_inclusive('\n').map(str::to_owned).collect(),
        newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
    };

    let autoload = match settings.find("autoload", "PubSub") {
        Some((line, value)) => {
            // Since 4.6 Godot rewrites an autoload's path as a uid.
            ensure!(
                value == AUTOLOAD || value == format!("\"*{autoload_uid}\""),
                "the project has another autoload named PubSub ({value}); rename or remove it"
            );
            settings.lines.remove(line);
            value
        }
        None => AUTOLOAD.to_owned(),
    };
    settings.insert_first("autoload", &format!("PubSub={autoload}"));

    match settings.find("editor_plugins", "enabled") {
        Some((_, plugins)) if plugins.contains(PLUGIN) => {}
        Some((line, plugins)) => {
            let separator = if plugins.ends_with("()") { "" } else { ", " };
            let opening = format!("({PLUGIN}{separator}");
            settings.lines[line] = settings.lines[line].replacen('(', &opening, 1);
        }
        None => {
            settings.insert_first("editor_plugins", &format!("enabled=PackedStringArray({PLUGIN})"))
        }
    }
    Ok(settings.lines.concat())
}

struct Settings {
    /// Each with its line ending.
    lines: Vec<String>,
    newline: &'static str,
}

impl Settings {
    fn header(&self, section: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.trim() == format!("[{section}]"))
    }

    /// The line and the value of a key.
    fn find(&self, section: &str, key: &str) -> Option<(usize, String)> {
        let body = self.lines.iter().enumerate().skip(self.header(section)? + 1);
        body.take_while(|(_, line)| !line.starts_with('[')).find_map(|(index, line)| {
            let (found, value) = line.split_once('=')?;
            (found.trim() == key).then(|| (index, value.trim().to_owned()))
        })
    }

    fn insert_first(&mut self, section: &str, entry: &str) {
        let header = self.header(section).unwrap_or_else(|| {
            for line in ["", &format!("[{section}]"), ""] {
                self.insert(self.lines.len(), line);
            }
            self.lines.len() - 2
        });
        let has_gap = self.lines.get(header + 1).is_some_and(|line| line.trim().is_empty());
        self.insert(header + 1 + usize::from(has_gap), entry);
    }

    fn insert(&mut self, index: usize, line: &str) {
        if let Some(before) = self.lines[..index].last_mut().filter(|line| !line.ends_with('\n')) {
            before.push_str(self.newline);
        }
        self.lines.insert(index, format!("{line}{}", self.newline));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Also checks that a second run changes nothing.
    fn after(text: &str) -> String {
        let once = register(text, "uid://ours").unwrap();
        assert_eq!(register(&once, "uid://ours").unwrap(), once);
        once
    }

    #[test]
    fn missing_sections_are_added() {
        let expected = format!(
            "config_version=5\n\n[autoload]\n\nPubSub={AUTOLOAD}\n\n\
             [editor_plugins]\n\nenabled=PackedStringArray({PLUGIN})\n"
        );
        assert_eq!(after("config_version=5"), expected);
    }

    #[test]
    fn the_autoload_comes_first_and_the_rest_stays() {
        let project = |autoload: &str, plugin: &str| {
            format!(
                "; Ünï\r\n[autoload]\r\n\r\n{autoload}Game=\"*res://game.gd\"\r\n\r\n\
                 [editor_plugins]\r\n\r\nenabled=PackedStringArray({plugin}\"res://a.cfg\")\r\n\r\n\
                 [input]\r\n\r\nPubSub={{\r\n\"events\": []\r\n}}"
            )
        };
        let expected = project(&format!("PubSub={AUTOLOAD}\r\n"), &format!("{PLUGIN}, "));
        assert_eq!(after(&project("", "")), expected);
    }

    #[test]
    fn our_autoload_is_moved_to_the_front() {
        let text = "[editor_plugins]\nenabled=PackedStringArray()\n\
                    [autoload]\nGame=\"*res://game.gd\"\nPubSub=\"*uid://ours\"\n";
        let expected = format!(
            "[editor_plugins]\nenabled=PackedStringArray({PLUGIN})\n\
             [autoload]\nPubSub=\"*uid://ours\"\nGame=\"*res://game.gd\"\n"
        );
        assert_eq!(after(text), expected);
    }

    #[test]
    fn another_autoload_of_that_name_is_not_replaced() {
        let error = register("[autoload]\nPubSub=\"*res://mine.gd\"\n", "uid://ours").unwrap_err();
        assert!(error.to_string().contains("res://mine.gd"));
    }

    #[test]
    fn a_folder_without_a_project_is_refused_and_left_empty() {
        let folder = tempfile::tempdir().unwrap();
        assert!(run(folder.path()).unwrap_err().to_string().contains("is no Godot project"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
