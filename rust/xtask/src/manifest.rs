//! `pubsub.gdextension`, the one place that names each platform's library.

use crate::platform::Platform;

pub const FILE: &str = "pubsub.gdextension";
const FULL: &str = include_str!("../../../pubsub.gdextension");

/// The library's path inside the addon.
pub fn library_path(platform: Platform) -> &'static str {
    value(&platform.to_string())
}

pub fn entry_symbol() -> &'static str {
    value("entry_symbol")
}

fn value(key: &str) -> &'static str {
    let mut entries = FULL.lines().filter_map(entry);
    entries.find(|(found, _)| *found == key).expect("the manifest has this key").1
}

/// The manifest without the libraries that are absent: Godot fails an export that names one.
pub fn listing(is_present: impl Fn(&str) -> bool) -> String {
    let is_absent = |(_, path): (&str, &str)| path.starts_with("bin/") && !is_present(path);
    FULL.split_inclusive('\n').filter(|line| !entry(line).is_some_and(is_absent)).collect()
}

fn entry(line: &str) -> Option<(&str, &str)> {
    line.trim_end().split_once(" = ").map(|(key, value)| (key, value.trim_matches('"')))
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn it_lists_exactly_the_libraries_present() {
        for &platform in Platform::value_variants() {
            let text = listing(|path| path == library_path(platform));
            let libraries: Vec<_> = text.lines().filter(|line| line.contains("bin/")).collect();
            assert_eq!(libraries, [format!("{platform} = \"{}\"", library_path(platform))]);
            assert!(text.contains("entry_symbol") && text.contains("bus.svg"));
        }
    }
}
