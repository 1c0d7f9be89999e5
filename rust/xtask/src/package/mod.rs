//! `cargo xtask package`: the zip that users download.

pub mod notices;
pub mod recipes;
pub mod toolchain;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use fs_err as fs;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;

use crate::library::Library;
use crate::platform::Platform;
use crate::{addon, files, manifest, repo};

/// The platforms that need no vendor's SDK.
const DEFAULT_TARGETS: [Platform; 5] =
    [Platform::Linux, Platform::LinuxArm64, Platform::Windows, Platform::Macos, Platform::Web];

#[derive(clap::Args)]
pub struct Options {
    /// The libraries to build [default: all but Android and iOS]
    #[arg(long, value_delimiter = ',')]
    target: Vec<Platform>,
    /// Build nothing, and zip the libraries in this folder, named as in dist/bin
    #[arg(long, value_name = "DIR", conflicts_with_all = ["target", "check"])]
    from: Option<PathBuf>,
    /// Only type-check the source for the targets
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let targets = if options.target.is_empty() { &DEFAULT_TARGETS } else { &options.target[..] };
    if options.check {
        return for_each_target(targets, recipes::check).map(drop);
    }
    let libraries = match &options.from {
        Some(folder) => found_in(folder)?,
        None => for_each_target(targets, |target| recipes::build(target, &repo::path("dist")))?,
    };
    for Library { platform, file } in &libraries {
        println!("{:16}{:5.1} MB", platform.to_string(), fs::metadata(file)?.len() as f64 / 1e6);
    }

    let folder = tempfile::tempdir()?;
    addon::assemble(folder.path(), &libraries)?;
    let platforms: Vec<_> = libraries.iter().map(|library| library.platform).collect();
    fs::write(folder.path().join(notices::FILE), notices::generate(&platforms)?)?;

    let zip = zipped(folder.path())?;
    let sum = format!("{}  {}.zip\n", hex::encode(Sha256::digest(&zip)), name());
    files::write(&zip_path(), zip)?;
    files::write(&zip_path().with_added_extension("sha256"), sum)?;
    println!("{}", zip_path().display());
    Ok(())
}

fn name() -> String {
    format!("pubsub-{}", repo::VERSION)
}

pub fn zip_path() -> PathBuf {
    repo::path(&format!("dist/{}.zip", name()))
}

/// Tries every target, so that one run names all that is missing.
fn for_each_target<T>(targets: &[Platform], job: impl Fn(Platform) -> Result<T>) -> Result<Vec<T>> {
    let (mut done, mut failures) = (Vec::new(), String::new());
    for &target in targets {
        match job(target) {
            Ok(result) => done.push(result),
            Err(error) => failures += &format!("\n  {target}: {error:#}"),
        }
    }
    ensure!(failures.is_empty(), "not every target was built; --target picks a subset{failures}");
    Ok(done)
}

fn found_in(folder: &Path) -> Result<Vec<Library>> {
    let identify = |file: PathBuf| {
        let mut platforms = Platform::value_variants().iter().copied();
        let platform = platforms
            .find(|&platform| Path::new(manifest::library_path(platform)).ends_with(&file))
            .with_context(|| {
                format!("{} is not the name of a library in {}", file.display(), manifest::FILE)
            })?;
        Ok(Library { platform, file: folder.join(file) })
    };
    let libraries = files::list(folder)?.into_iter().map(identify).collect::<Result<Vec<_>>>()?;
    ensure!(!libraries.is_empty(), "{} holds no library; copy those of dist/bin", folder.display());
    Ok(libraries)
}

fn zipped(addon: &Path) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files::list(addon)? {
        let entry = format!("{}/{}", repo::ADDON, files::with_slashes(&file));
        zip.start_file(entry, SimpleFileOptions::default())?;
        zip.write_all(&fs::read(addon.join(file))?)?;
    }
    // Godot's installer strips a lone top folder from a download, but not from an imported file. With
    // a second one, which every project has already, both put the addon where it belongs.
    zip.add_directory(".godot", SimpleFileOptions::default())?;
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_of_libraries_holds_some_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = || found_in(folder.path()).err().unwrap().to_string();
        assert!(refusal().contains("holds no library"));

        fs::write(folder.path().join("libpubsub.macos.dylib"), "").unwrap();
        assert_eq!(found_in(folder.path()).unwrap()[0].platform, Platform::Macos);

        fs::write(folder.path().join("libpubsub.so"), "").unwrap();
        assert!(refusal().contains("libpubsub.so is not the name of a library"));
    }
}
