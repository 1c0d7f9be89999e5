//! Compares the F1 help with what the library registers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;
use roxmltree::{Document, Node};

use crate::godot::Godot;
use crate::library::Library;
use crate::stage::Stage;
use crate::transcript::{Limit, Transcript};
use crate::{files, repo};

/// Whether each class and member, by its title, has a description and an example.
type Entries = BTreeMap<String, bool>;

pub fn complete(godot: &Godot, library: &Library) -> Result<()> {
    let stage = Stage::empty(godot, "help")?;
    stage.add_addon(library)?;
    let mut command = stage.editor();
    command.args(["--headless", "--doctool"]).arg(stage.project()).arg("--gdextension-docs");
    Transcript::record(command, Limit::minutes(5))?.clean()?;

    let registered = read(&stage.project().join("doc_classes"))?;
    ensure!(!registered.is_empty(), "the library registered no class");
    let faults = faults(&registered, &read(&repo::path(repo::HELP))?);
    ensure!(faults.is_empty(), "{} is out of step\n{}", repo::HELP, faults.join("\n"));
    Ok(())
}

fn faults(registered: &Entries, help: &Entries) -> Vec<String> {
    let undescribed = registered.keys().filter(|title| help.get(*title) != Some(&true));
    let stale = help.keys().filter(|title| !registered.contains_key(*title));
    let undescribed = undescribed.map(|title| format!("no description or example: {title}"));
    undescribed.chain(stale.map(|title| format!("not registered: {title}"))).collect()
}

fn read(folder: &Path) -> Result<Entries> {
    let mut all = Entries::new();
    for file in files::list_of_type(folder, "xml")? {
        all.extend(entries(&fs::read_to_string(folder.join(file))?)?);
    }
    Ok(all)
}

fn entries(xml: &str) -> Result<Entries> {
    let document = Document::parse(xml)?;
    let class = name(document.root_element());
    let mut entries = Entries::new();
    for node in document.descendants().filter(|node| !name(*node).starts_with("__")) {
        let kind = node.tag_name().name();
        let description = match kind {
            "class" | "method" | "signal" => children(node, "description").next(),
            "member" | "constant" if !node.has_attribute("overrides") => Some(node),
            _ => continue,
        };
        let parameters: Vec<_> = children(node, "param").map(name).collect();
        let title = match kind {
            "class" => format!("class {class}"),
            "method" | "signal" => {
                format!("{kind} {class}.{}({})", name(node), parameters.join(", "))
            }
            _ => format!("{kind} {class}.{}", name(node)),
        };
        let text = description.and_then(|node| node.text()).unwrap_or_default();
        let (prose, example) = text.split_once("[codeblock]").unwrap_or((text, ""));
        entries
            .insert(title, !prose.trim().is_empty() && (kind == "constant" || !example.is_empty()));
    }
    Ok(entries)
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("name").unwrap_or_default()
}

fn children<'a, 'b>(node: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_missing_and_stale_entries_are_all_named() {
        let registered = r#"<class name="A"><method name="go"><param name="to"/></method>
            <method name="__get"/><member name="size"/><member name="tint"/><signal name="done"/></class>"#;
        let help = r#"<class name="A"><description>A.[codeblock]a</description><member name="size">Size.</member>
            <method name="go"><param name="to"/><description>Goes.[codeblock]a</description></method>
            <member name="tint"> [codeblock]a</member><constant name="OLD">Old.</constant></class>"#;
        assert_eq!(
            faults(&entries(registered).unwrap(), &entries(help).unwrap()),
            [
                "no description or example: member A.size",
                "no description or example: member A.tint",
                "no description or example: signal A.done()",
                "not registered: constant A.OLD"
            ]
        );
    }
}
