//! The per-user folder of fetched tools.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

pub fn root() -> Result<PathBuf> {
    match std::env::var_os("PUBSUB_CACHE") {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => dirs::cache_dir()
            .map(|folder| folder.join("pubsub-for-godot"))
            .context("this user has no cache folder; set PUBSUB_CACHE to a writable one"),
    }
}

/// The cache's folder `name`, which `fill` has filled now or in an earlier run.
pub fn entry(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = root()?.join(name);
    let _lock = files::lock(&folder)?;
    // Tools record their own path, so they are made in place and marked, not moved in when done.
    let mark = folder.join(".complete");
    if !mark.exists() {
        files::empty_folder(&folder)?;
        fill(&folder)?;
        files::write(&mark, "")?;
    }
    Ok(folder)
}
