//! `cargo xtask verify`: takes each library of the zip as far as this machine can, outside the
//! checkout.

mod binary;
mod loaders;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use fs_err as fs;

use crate::godot::{Godot, debian};
use crate::package::{self, notices};
use crate::platform::Platform;
use crate::report::Report;
use crate::stage::Stage;
use crate::suite::game::GameTests;
use crate::suite::{scripts, setup};
use crate::{addon, files, manifest, repo, tool};

#[derive(clap::Args)]
pub struct Options {
    /// Of the tests in the game, only those whose name holds this
    filter: Option<String>,
    /// [default: the one that `package` wrote]
    #[arg(long)]
    zip: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let zip = std::path::absolute(options.zip.clone().unwrap_or_else(package::zip_path))?;
    let filter = options.filter.as_deref().unwrap_or_default();
    let tests = GameTests::matching(filter)?;
    ensure!(!tests.is_empty(), "no test in the game has `{filter}` in its name");
    let unpacked = tempfile::tempdir()?;
    files::unzip(&zip, unpacked.path()).context("run `cargo xtask package` first")?;
    let addon = unpacked.path().join(repo::ADDON);

    let mut report = Report::new();
    report.step("zip/layout", layout(unpacked.path(), &addon));
    for &platform in Platform::value_variants() {
        let library = addon.join(manifest::library_path(platform));
        if !library.exists() {
            continue;
        }
        report.step(&format!("{platform}/headers"), headers(platform, &fs::read(&library)?));
        let loads = format!("{platform}/loads");
        if platform == Platform::host()? {
            let outcome = natively(&mut report, &zip, &addon, &tests);
            report.need(&loads, outcome);
        } else if platform == Platform::LinuxArm64 {
            let outcome = emulated().and_then(|godot| in_game(&mut report, &godot, &addon, &tests));
            report.need(&loads, outcome);
        } else if platform == Platform::Windows {
            report.step(&loads, loaders::under_wine(&library));
        } else if platform == Platform::Web {
            report.step(&loads, loaders::in_emscripten(&library));
        }
    }
    Ok(report.finish())
}

fn layout(unpacked: &Path, addon: &Path) -> Result<()> {
    for file in files::list(unpacked)? {
        ensure!(unpacked.join(&file).starts_with(addon), "{} is not in the addon", file.display());
        ensure!(!file.to_string_lossy().contains("test"), "{} is a test", file.display());
    }
    for name in ["LICENSE", "README.md", "plugin.cfg", notices::FILE] {
        ensure!(addon.join(name).exists(), "{name} is missing");
    }
    let listed = fs::read_to_string(addon.join(manifest::FILE))?;
    let present = files::list(&addon.join("bin"))?;
    let is_listed = |file: &PathBuf| listed.contains(&format!("\"bin/{}\"", file.display()));
    ensure!(
        present.iter().all(is_listed) && present.len() == listed.matches("\"bin/").count(),
        "the manifest does not list exactly {present:?}"
    );
    Ok(())
}

fn headers(platform: Platform, library: &[u8]) -> Result<()> {
    match platform {
        Platform::Linux => binary::linux_x86_64(library),
        Platform::LinuxArm64 => binary::linux_arm64(library),
        Platform::Windows => binary::windows(library),
        Platform::Macos => binary::macos(library),
        Platform::Web => binary::web(library),
        Platform::Android => binary::android(library),
        Platform::Ios => binary::ios(library),
    }
}

fn natively(report: &mut Report, zip: &Path, addon: &Path, tests: &GameTests) -> Result<()> {
    let godot = Godot::find()?;
    report.step("zip/by_unzipping", by_unzipping(&godot, addon));
    report.step("zip/by_asset_installer", by_asset_installer(&godot, zip));
    in_game(report, &godot, addon, tests)
}

fn emulated() -> Result<Godot> {
    let qemu = tool::find("qemu-aarch64-static", "on Debian, install qemu-user-static")?;
    let root = debian::arm64_root()?;
    let editor = root.join(debian::EDITOR);
    Godot::at(editor, Platform::LinuxArm64, vec![qemu.into(), "-L".into(), root.into()])
}

fn in_game(report: &mut Report, godot: &Godot, addon: &Path, tests: &GameTests) -> Result<()> {
    godot.require_tests()?;
    println!("In Godot for {}:", godot.platform);
    let stage = Stage::outside_checkout(godot)?;
    stage.add_sample()?;
    files::mirror(addon, &stage.project().join(repo::ADDON))?;
    addon::announce(&stage.project())?;
    tests.run(report, &stage)
}

fn by_unzipping(godot: &Godot, addon: &Path) -> Result<()> {
    let stage = setup::new_project(godot)?;
    files::mirror(addon, &stage.project().join(repo::ADDON))?;
    setup::toggle_plugin(&stage)?;
    setup::publishes(&stage)
}

fn by_asset_installer(godot: &Godot, zip: &Path) -> Result<()> {
    let stage = setup::new_project(godot)?;
    stage.set("test", "zip", &format!("\"{}\"", files::with_slashes(zip)))?;
    let script = stage.add_fixture("setup/install_asset.gd")?;
    scripts::in_editor(&stage, &script, &[])?.without_errors()?.said_ok()?;
    setup::publishes(&stage)
}
