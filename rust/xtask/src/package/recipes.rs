//! How each platform's library is compiled for release.

use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::toolchain::Toolchain;
use crate::library::Library;
use crate::platform::Platform;
use crate::tool::{CommandExt, Missing};
use crate::{files, manifest};

/// The oldest glibc that the Linux libraries load on.
pub const GLIBC: &str = "2.17";

/// Android 7, the oldest that Godot 4.5 supports.
const ANDROID_API: u32 = 24;

const WEB_FLAGS: [&str; 7] = [
    "-Clink-arg=-sSIDE_MODULE=2",
    // Higher levels run a wasm-opt that may not know the features that rustc's LLVM uses.
    "-Clink-arg=-O1",
    // Godot's web templates are built without exceptions.
    "-Cpanic=abort",
    "-Cllvm-args=-enable-emscripten-cxx-exceptions=0",
    "-Zemscripten-wasm-eh=false",
    // Two Rust extensions in one game must not share symbols.
    "-Zdefault-visibility=hidden",
    "-Zlink-native-libraries=no",
];

pub fn triples(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Linux => &["x86_64-unknown-linux-gnu"],
        Platform::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
        Platform::Windows if cfg!(target_env = "msvc") => &["x86_64-pc-windows-msvc"],
        Platform::Windows => &["x86_64-pc-windows-gnu"],
        Platform::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        Platform::Web => &["wasm32-unknown-emscripten"],
        Platform::Android => &["aarch64-linux-android"],
        Platform::Ios => &["aarch64-apple-ios"],
    }
}

/// Compiles the library to where the manifest expects it under `folder`.
pub fn build(platform: Platform, folder: &Path) -> Result<Library> {
    let tools = Toolchain::of(platform)?;
    let slices = triples(platform).iter().map(|triple| compile(&tools, platform, triple));
    let slices = slices.collect::<Result<Vec<_>>>()?;
    let compiled = match slices.as_slice() {
        [only] => only.clone(),
        _ => join_slices(&tools, &slices)?,
    };
    let file = folder.join(manifest::library_path(platform));
    files::copy(&compiled, &file)?;
    Ok(Library { platform, file })
}

/// Type-checks the source, which needs no linker and no SDK.
pub fn check(platform: Platform) -> Result<()> {
    let tools = Toolchain::of(platform)?;
    triples(platform).iter().try_for_each(|triple| {
        let mut cargo = tools.cargo("check", triple)?;
        tools.provide_std(&mut cargo, triple)?;
        cargo.arg("--release").run()
    })
}

fn compile(tools: &Toolchain, platform: Platform, triple: &str) -> Result<PathBuf> {
    let mut cargo = if matches!(platform, Platform::Linux | Platform::LinuxArm64) {
        tools.find("cargo-zigbuild", "run `pip install -r scripts/zig-requirements.txt`")?;
        tools.cargo("zigbuild", &format!("{triple}.{GLIBC}"))?
    } else {
        tools.cargo("build", triple)?
    };
    let flags = match platform {
        Platform::Linux | Platform::LinuxArm64 => Vec::new(),
        Platform::Windows => windows(tools)?,
        Platform::Macos | Platform::Ios => apple(tools, platform, &mut cargo)?,
        Platform::Web => web(tools)?,
        Platform::Android => android()?,
    };
    if platform == Platform::Web {
        tools.build_std(&mut cargo, "std,panic_abort", "run `rustup component add rust-src`")?;
    } else {
        tools.provide_std(&mut cargo, triple)?;
    }
    // Unlike RUSTFLAGS, this takes paths with spaces.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).arg("--release").run()?;
    Ok(tools.output.join(triple).join("release").join(platform.cargo_file()))
}

fn windows(tools: &Toolchain) -> Result<Vec<String>> {
    if cfg!(target_env = "msvc") {
        // Or players would need the Visual C++ runtime installed.
        return Ok(vec!["-Ctarget-feature=+crt-static".to_owned()]);
    }
    Ok(vec![linker(&tools.find("x86_64-w64-mingw32-gcc", "install MinGW-w64")?)])
}

fn apple(tools: &Toolchain, platform: Platform, cargo: &mut Command) -> Result<Vec<String>> {
    let name = manifest::library_path(platform).trim_start_matches("bin/");
    let mut flags = Vec::new();
    let mut linker_options = vec!["-install_name".to_owned(), format!("@rpath/{name}")];
    // Linkers sign only an arm64 slice unless asked.
    linker_options.push("-adhoc_codesign".to_owned());
    if OS == "macos" {
        linker_options = vec![format!("-Wl,{}", linker_options.join(","))];
    } else if platform == Platform::Ios {
        return Err(Missing::new("the iOS SDK", "build on a Mac with Xcode").into());
    } else {
        cargo.env("SDKROOT", tools.macos_sdk()?);
        flags.push("-Clinker=rust-lld".to_owned());
    }
    flags.extend(linker_options.iter().map(|option| format!("-Clink-arg={option}")));
    Ok(flags)
}

fn web(tools: &Toolchain) -> Result<Vec<String>> {
    tools.find("emcc", "install and activate the Emscripten SDK")?;
    Ok(WEB_FLAGS.map(str::to_owned).to_vec())
}

fn android() -> Result<Vec<String>> {
    let ndk = std::env::var_os("ANDROID_NDK_HOME")
        .ok_or_else(|| Missing::new("the Android NDK", "install it, and set ANDROID_NDK_HOME"))?;
    let host = if OS == "macos" { "darwin" } else { OS };
    let ending = if OS == "windows" { ".cmd" } else { "" };
    let clang = Path::new(&ndk).join(format!(
        "toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android{ANDROID_API}-clang{ending}"
    ));
    // Google Play requires libraries that load on devices with 16 KB pages.
    Ok(vec![linker(&clang), "-Clink-arg=-Wl,-z,max-page-size=16384".to_owned()])
}

fn linker(program: &Path) -> String {
    format!("-Clinker={}", program.display())
}

fn join_slices(tools: &Toolchain, slices: &[PathBuf]) -> Result<PathBuf> {
    let universal = tools.output.join("universal.dylib");
    let lipo = if OS == "macos" { "lipo" } else { "llvm-lipo" };
    let mut lipo = tools.command(lipo, "install LLVM, or Xcode on a Mac")?;
    lipo.arg("-create").args(slices).arg("-output").arg(&universal).run()?;
    Ok(universal)
}
