//! Compiles every GDScript block of the README, the manual and the F1 help, so that none can rot.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fs_err as fs;
use regex::Regex;

use super::analyzer;
use crate::godot::Godot;
use crate::library::Library;
use crate::stage::Stage;
use crate::{files, repo};

pub fn compile(godot: &Godot, library: &Library) -> Result<()> {
    let stage = Stage::empty(godot, "manual")?;
    stage.add_addon(library)?;
    stage.add_autoload()?;
    let mut pages = vec![PathBuf::from("README.md")];
    for (folder, extension) in [("docs", "md"), (repo::HELP, "xml")] {
        let found = files::list_of_type(&repo::path(folder), extension)?;
        pages.extend(found.iter().map(|page| Path::new(folder).join(page)));
    }
    let mut count = 0;
    for page in pages {
        let mut text = fs::read_to_string(repo::root().join(&page))?;
        if page.starts_with(repo::HELP) {
            let document = roxmltree::Document::parse(&text)?;
            let texts = document.descendants().filter(|node| node.is_text());
            text = texts.filter_map(|node| node.text()).collect();
        }
        for (line, script) in scripts(&text) {
            // Godot's errors name this file, and so the page and the line of the block.
            stage.write(&format!("{}_line_{line}.gd", files::with_slashes(&page)), &script)?;
            count += 1;
        }
    }
    ensure!(count > 0, "found no ```gdscript block");
    analyzer::compile_all(&stage)
}

/// Each block as a whole script, with the line that it starts on.
fn scripts(page: &str) -> Vec<(usize, String)> {
    let block = Regex::new(
        r"(?ms)^([ \t]*)(?:```gdscript|\[codeblock])\n(.*?)^[ \t]*(?:```|\[/codeblock])",
    )
    .expect("the pattern is valid");
    let script = |found: regex::Captures| {
        let line = page[..found.get_match().start()].lines().count() + 1;
        // A block in a list item is indented with it.
        let code: Vec<_> =
            found[2].lines().map(|line| line.strip_prefix(&found[1]).unwrap_or(line)).collect();
        let first = code.iter().find(|line| !line.starts_with('#')).unwrap_or(&"");
        if ["extends", "class_name", "@tool"].iter().any(|start| first.starts_with(start)) {
            (line, code.join("\n") + "\n")
        } else {
            (line, format!("extends Node\nfunc example():\n\t{}\n", code.join("\n\t")))
        }
    };
    block.captures_iter(page).map(script).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fragment_becomes_a_function_and_a_script_stays_whole() {
        let page = "Text\n```gdscript\nextends Node\n```\n```sh\nls\n```\n\
                    1. Item\n   ```gdscript\n   if true:\n   \tpass\n   ```\n";
        let whole = (2, "extends Node\n".to_owned());
        let fragment = (9, "extends Node\nfunc example():\n\tif true:\n\t\tpass\n".to_owned());
        assert_eq!(super::scripts(page), [whole, fragment]);
    }
}
