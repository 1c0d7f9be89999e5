//! Puts together the folder that users copy.

use std::path::Path;

use anyhow::Result;

use crate::library::{Library, Profile};
use crate::{files, manifest, repo};

/// The files at the top of the checkout that the addon carries too.
const CARRIED: [&str; 3] = ["README.md", "LICENSE", "pubsub.gdextension.uid"];

/// Compiles the library, and leaves the checkout's addon and sample project ready to use.
pub fn build(profile: Profile) -> Result<Library> {
    let library = Library::compile(profile)?;
    let _lock = files::lock(&repo::target().join("addon"))?;
    let addon = repo::path(repo::ADDON);
    complete(&addon, std::slice::from_ref(&library))?;
    copy_into(&repo::sample())?;
    Ok(library)
}

/// Makes a whole addon in a new folder, with exactly these libraries.
pub fn assemble(folder: &Path, libraries: &[Library]) -> Result<()> {
    files::copy_folder(&repo::path(repo::ADDON), folder, |file| !file.starts_with("bin"))?;
    complete(folder, libraries)
}

/// Copies the built addon into a Godot project.
pub fn copy_into(project: &Path) -> Result<()> {
    files::mirror(&repo::path(repo::ADDON), &project.join(repo::ADDON))?;
    announce(project)
}

/// Lists the extension as one that the project knows. Godot crashes at the end of a headless
/// import in which it discovers one, and a game that was never opened in the editor loads none.
pub fn announce(project: &Path) -> Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    let known = if list.exists() { fs_err::read_to_string(&list)? } else { String::new() };
    let ours = format!("res://{}/{}", repo::ADDON, manifest::FILE);
    if known.lines().any(|line| line == ours) {
        return Ok(());
    }
    files::write(&list, format!("{ours}\n{known}"))
}

fn complete(folder: &Path, libraries: &[Library]) -> Result<()> {
    for library in libraries {
        files::copy(&library.file, &folder.join(manifest::library_path(library.platform)))?;
    }
    for name in CARRIED {
        files::copy(&repo::path(name), &folder.join(name))?;
    }
    files::write(&folder.join(manifest::FILE), manifest::listing(|path| folder.join(path).exists()))
}
