//! File operations that several commands share.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;
use walkdir::WalkDir;

/// The files under `folder`, relative to it and sorted. Hidden folders, such as `.godot`, are
/// left out, and a folder that does not exist has no files.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| {
        !(entry.file_type().is_dir() && entry.file_name().to_string_lossy().starts_with('.'))
    }) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// As [`list`], for one file extension.
pub fn list_of_type(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = list(folder)?;
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    Ok(files)
}

/// A relative path as Godot and zip files spell it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Writes by renaming, because overwriting a library in place crashes a Godot that has it loaded.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|present| present == content.as_ref()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().expect("a file is in a folder"))?;
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, content)?;
    Ok(fs::rename(draft, path)?)
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write(to, fs::read(from)?)
}

/// Copies into `to` each file of `from` whose relative path is `wanted`.
pub fn copy_folder(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    let files = list(from)?.into_iter();
    files.filter(|file| wanted(file)).try_for_each(|file| copy(&from.join(&file), &to.join(&file)))
}

/// Makes `to` hold the files of `from` and no others.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    for stale in list(to)?.into_iter().filter(|file| !from.join(file).exists()) {
        fs::remove_file(to.join(stale))?;
    }
    copy_folder(from, to, |_| true)
}

pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

pub fn unzip(archive: &Path, folder: &Path) -> Result<()> {
    Ok(zip::ZipArchive::new(fs::File::open(archive)?)?.extract(folder)?)
}

/// Keeps other xtask processes away from `path` until the returned file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    let file = lock_file(path)?;
    file.lock()?;
    Ok(file)
}

/// As [`lock`], but gives `None` instead of waiting.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = lock_file(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn lock_file(path: &Path) -> Result<File> {
    fs::create_dir_all(path.parent().expect("a locked path is in a folder"))?;
    Ok(fs::File::create(path.with_added_extension("lock"))?.into())
}
