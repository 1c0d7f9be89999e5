//! Godot from Debian's newer suite, unpacked into the cache with its own C library. This needs no
//! root, and leaves the system's packages and apt sources alone.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use fs_err as fs;

use crate::tool::CommandExt;
use crate::{cache, files};

/// The first Debian suite with a Godot 4 that runs the tests.
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
pub const EDITOR: &str = "usr/bin/godot";
pub const TEMPLATE: &str = "godot-template-release";

pub fn is_host() -> bool {
    os_release("ID").is_some_and(|id| id == "debian")
}

pub fn editor() -> Result<PathBuf> {
    let root = cache::entry("godot-debian", |root| {
        unpack(root, host_architecture(), &["godot", TEMPLATE, "patchelf"])?;
        point_at_own_libraries(root)
    })?;
    Ok(root.join(EDITOR))
}

/// The root folder of an arm64 system with Godot in it, for qemu.
pub fn arm64_root() -> Result<PathBuf> {
    cache::entry("godot-debian-arm64", |root| {
        unpack(root, "arm64", &["godot", TEMPLATE])?;
        // Programs name their loader under /lib, which on Debian is a link that no package holds.
        Command::new("ln").args(["-s", "usr/lib"]).arg(root.join("lib")).run()
    })
}

/// A folder for valgrind's `--extra-debuginfo-path`, when `editor` is the one that [`editor`]
/// gives. Valgrind refuses to start without the loader's symbols.
pub fn loader_symbols(editor: &Path) -> Result<Option<PathBuf>> {
    let root = cache::root()?.join("godot-debian");
    if editor != root.join(EDITOR) {
        return Ok(None);
    }
    let symbols = cache::entry("godot-debian-symbols", |folder| {
        unpack(folder, host_architecture(), &["libc6-dbg"])?;
        let by_id = folder.join("usr/lib/debug/.build-id");
        let by_path = folder.join(libraries(&root).strip_prefix("/")?);
        files::list(&by_id)?.iter().try_for_each(|file| {
            files::copy(&by_id.join(file), &by_path.join(file.file_name().unwrap_or_default()))
        })
    })?;
    Ok(Some(symbols))
}

/// Unpacks the packages, and all that they depend on, into `root`.
fn unpack(root: &Path, architecture: &str, packages: &[&str]) -> Result<()> {
    eprintln!("Fetching {} from Debian {SUITE} into {}", packages.join(", "), root.display());
    let state = tempfile::tempdir_in(root)?;
    let at = |name: &str| state.path().join(name);
    for folder in ["parts", "lists/partial", "cache/archives/partial"] {
        fs::create_dir_all(at(folder))?;
    }
    fs::write(at("status"), "")?;
    fs::write(
        at("sources.list"),
        format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?),
    )?;
    // Read in place of the system's main file; it drops hooks that would touch the system's state.
    fs::write(at("apt.conf"), "#clear APT::Update;\n#clear DPkg;\n")?;

    let apt = || {
        let mut apt = Command::new("apt-get");
        apt.arg("--config-file").arg(at("apt.conf"));
        for (option, name) in [
            ("Dir::Etc::sourcelist", "sources.list"),
            ("Dir::Etc::sourceparts", "parts"),
            ("Dir::Etc::preferencesparts", "parts"),
            ("Dir::State::lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", "cache"),
        ] {
            apt.arg("-o").arg(format!("{option}={}", at(name).display()));
        }
        apt.args(["-o", &format!("APT::Architecture={architecture}")]);
        apt.args(["-o", &format!("APT::Architectures={architecture}")]);
        apt.args(["-o", "APT::Sandbox::User=root", "-o", "Debug::NoLocking=true", "--yes"]);
        apt
    };
    apt().args(["update", "--error-on=any"]).run()?;
    apt().args(["install", "--download-only", "--no-install-recommends"]).args(packages).run()?;

    eprintln!("Unpacking");
    let archives = at("cache/archives");
    for package in files::list_of_type(&archives, "deb")? {
        Command::new("dpkg-deb").arg("--extract").arg(archives.join(package)).arg(root).run()?;
    }
    Ok(())
}

/// The mirror that this system gets its own release from.
fn mirror() -> Result<String> {
    let ask = |filters: &[&str]| {
        let format = ["indextargets", "--format", "$(REPO_URI)"];
        let answer = Command::new("apt-get").args(format).args(filters).read()?;
        anyhow::Ok(answer.lines().next().map(str::to_owned))
    };
    if let Some(mirror) = ask(&["Origin: Debian", "Label: Debian"])? {
        return Ok(mirror);
    }
    // Before the first `apt-get update`, apt knows a source only by its suite.
    let codename = os_release("VERSION_CODENAME").unwrap_or_default();
    ask(&["--no-release-info", &format!("Release: {codename}")])?
        .context("apt's sources name no Debian mirror")
}

fn point_at_own_libraries(root: &Path) -> Result<()> {
    let libraries = libraries(root);
    let loader = if ARCH == "aarch64" { "ld-linux-aarch64.so.1" } else { "ld-linux-x86-64.so.2" };
    let loader = libraries.join(loader);
    let search_path = format!("{0}:{0}/pulseaudio", libraries.display());
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    let programs = [root.join(EDITOR), root.join(EDITOR).with_file_name(TEMPLATE)];
    patchelf().arg("--set-interpreter").arg(&loader).args(&programs).run()?;
    // libpulse has a search path of its own, which hides the program's.
    let pulse = libraries.join("libpulse.so.0");
    patchelf().args(["--force-rpath", "--set-rpath", &search_path]).args(programs).arg(pulse).run()
}

fn libraries(root: &Path) -> PathBuf {
    root.join(format!("usr/lib/{ARCH}-linux-gnu"))
}

fn host_architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { "amd64" }
}

fn os_release(key: &str) -> Option<String> {
    let text = fs::read_to_string("/etc/os-release").ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
    Some(value.trim_matches('"').to_owned())
}
