//! The third-party notices, made from the crates that are compiled into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use fs_err as fs;
use serde_json::Value;

use super::recipes;
use crate::platform::Platform;
use crate::repo;
use crate::tool::CommandExt;

pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";

const PREFACE: &str = "\
The libraries in bin/ hold the Rust standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the crates below, all unmodified.

The godot crates (gdext) are under the Mozilla Public License 2.0, which is at
https://mozilla.org/MPL/2.0/. Their source is at the addresses below. If you ship a game with this
addon, pass this notice on to your players; the licence asks nothing of the game's own code.
";

pub fn generate(platforms: &[Platform]) -> Result<String> {
    let triples = || platforms.iter().flat_map(|&platform| recipes::triples(platform));
    let tree = repo::cargo()
        .args(["tree", "--locked", "-p", "pubsub", "--edges=normal,no-proc-macro", "--prefix=none"])
        .args(triples().map(|triple| format!("--target={triple}")))
        .read()?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = repo::cargo()
        .args(["metadata", "--locked", "--format-version=1"])
        .args(triples().map(|triple| format!("--filter-platform={triple}")))
        .read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = format!("{PREFACE}\n");
    let mut users_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("Cargo listed no packages")? {
        let field = |key: &str| {
            package[key].as_str().with_context(|| format!("{} has no {key}", package["name"]))
        };
        // The tree puts a path after the workspace's own crates, so they do not match.
        let title = format!("{} v{}", field("name")?, field("version")?);
        if linked.contains(title.as_str()) {
            writeln!(notices, "{title}: {}, {}", field("license")?, field("repository")?)?;
            for text in licence_texts(Path::new(field("manifest_path")?))? {
                users_by_text.entry(text).or_default().push(title.clone());
            }
        }
    }
    for (text, users) in users_by_text {
        writeln!(notices, "\n{}\n{}\n\n{text}", "=".repeat(80), users.join(", "))?;
    }
    Ok(notices)
}

fn licence_texts(manifest: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(manifest.parent().context("a manifest is in a folder")?)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICENSE", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(fs::read_to_string(entry.path())?.trim_end().to_owned());
        }
    }
    Ok(texts)
}
