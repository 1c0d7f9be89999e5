//! Loads the libraries of platforms whose Godot cannot run here.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::package::toolchain::Toolchain;
use crate::platform::Platform;
use crate::tool::{self, CommandExt};
use crate::{files, manifest, repo};

pub fn under_wine(library: &Path) -> Result<()> {
    let wine = tool::find("wine", "install the packages wine and wine64")?;
    let tools = Toolchain::of(Platform::Windows)?;
    let folder = tempfile::tempdir()?;
    let compile = |source: &str, arguments: &[&str]| {
        let mut gcc = tools.command("x86_64-w64-mingw32-gcc", "install MinGW-w64")?;
        gcc.current_dir(&folder).arg(repo::fixture(source)).args(arguments).run()
    };
    compile("verify/load_library.c", &["-o", "load.exe"])?;
    compile("verify/process_prng.c", &["-shared", "-o", "bcryptprimitives.dll"])?;
    files::copy(library, &folder.path().join("library.dll"))?;

    let prefix = repo::target().join("wine");
    let mut wine = Command::new(wine);
    wine.current_dir(&folder).env("WINEPREFIX", prefix).env("WINEDEBUG", "-all,err+module");
    wine.args(["load.exe", "library.dll", manifest::entry_symbol()]).read().map(drop)
}

pub fn in_emscripten(library: &Path) -> Result<()> {
    let tools = Toolchain::of(Platform::Web)?;
    let folder = tempfile::tempdir()?;
    let mut emcc = tools.command("emcc", "install and activate the Emscripten SDK")?;
    emcc.current_dir(&folder).arg(repo::fixture("verify/load_side_module.c"));
    emcc.args(["-sMAIN_MODULE=1", "-sNODERAWFS", "-sALLOW_MEMORY_GROWTH", "-o", "load.js"])
        .run()?;
    let mut node = tools.command("node", "install Node.js")?;
    node.current_dir(&folder).arg("load.js").arg(library).arg(manifest::entry_symbol());
    node.read().map(drop)
}
