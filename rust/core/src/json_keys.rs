//! Finds a key written twice in one JSON object, of which Godot's parser silently keeps the last.

use std::collections::HashSet;

/// The line, counted from 1, and the text of the first repeated key in valid JSON.
pub fn first_repeated(json: &str) -> Option<(usize, &str)> {
    let mut open_objects: Vec<HashSet<&str>> = Vec::new();
    let mut latest_string = "";
    let mut bytes = json.bytes().enumerate();
    while let Some((position, byte)) = bytes.next() {
        match byte {
            b'{' => open_objects.push(HashSet::new()),
            b'}' => drop(open_objects.pop()),
            b':' if !open_objects.last_mut()?.insert(latest_string) => {
                return Some((json[..=position].lines().count(), latest_string));
            }
            b'"' => {
                let mut escaped = false;
                let (end, _) = bytes.find(|&(_, byte)| {
                    let closes = byte == b'"' && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    closes
                })?;
                latest_string = &json[position + 1..end];
            }
            _ => {}
        }
    }
    None
}
