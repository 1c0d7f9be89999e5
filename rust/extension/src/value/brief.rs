//! Short descriptions of values, for errors and traces. They take bounded time whatever the value
//! holds, and run no script's `_to_string`.

use std::fmt::Write;

use godot::builtin::{AnyArray, GString, Variant, VariantType};
use godot::classes::Script;

use super::read;
use crate::ffi::{self, ObjectId, name};
use crate::main_thread;

/// Characters after which a description is cut off.
pub const LIMIT: usize = 100;

/// The value, with text in quotes.
pub fn quoted(value: &Variant) -> String {
    let mut text = String::with_capacity(LIMIT + 28);
    write(&mut text, value);
    if let Some((cut, _)) = text.char_indices().nth(LIMIT) {
        text.replace_range(cut.., "…");
    }
    text
}

/// The value, with text that is not inside a container left bare.
pub fn plain(value: &Variant) -> String {
    read::as_text(value).map_or_else(|| quoted(value), |text| start_of(&text))
}

/// The value and its type, such as `5 (int)`.
pub fn typed(value: &Variant) -> String {
    match ffi::type_of(value) {
        VariantType::NIL | VariantType::OBJECT => quoted(value),
        kind => format!("{} ({})", quoted(value), type_name(kind)),
    }
}

pub fn type_name(kind: VariantType) -> String {
    godot::global::type_string(kind.ord.into()).to_string()
}

/// The node's name, if any, and the class or script, such as `Goblin:<Monster>`.
pub fn object(id: ObjectId) -> String {
    let Some(class) = id.class() else {
        return if id.is_some() { "a freed Object" } else { "null" }.into();
    };
    if !main_thread::is_current() {
        return format!("<{class}>");
    }
    if let Some(script) = id.get::<Script>() {
        return script_name(&script).unwrap_or_else(|| format!("<{class}>"));
    }
    let script = id.script().try_to().ok().and_then(|script| script_name(&script));
    let kind = script.unwrap_or_else(|| class.to_string());
    node_name(id).map_or_else(|| format!("<{kind}>"), |name| format!("{name}:<{kind}>"))
}

/// A node's name, unless Godot made it up. Only on the main thread.
pub fn node_name(id: ObjectId) -> Option<String> {
    Some(id.node()?.get_name().to_string())
        .filter(|name| !name.is_empty() && !name.starts_with('@'))
}

fn script_name(script: &godot::obj::Gd<Script>) -> Option<String> {
    let names = [script.get_global_name().to_string(), script.get_path().get_file().to_string()];
    names.into_iter().find(|name| !name.is_empty())
}

fn start_of(text: &GString) -> String {
    let all = ffi::code_points(text);
    let start = pubsub_core::key::to_text(&all[..all.len().min(LIMIT)]);
    if all.len() > LIMIT { start + "…" } else { start }
}

fn write(out: &mut String, value: &Variant) {
    match ffi::type_of(value) {
        VariantType::NIL => out.push_str("null"),
        VariantType::INT => _ = write!(out, "{}", ffi::as_int(value).unwrap_or_default()),
        VariantType::OBJECT => out.push_str(&object(ObjectId::of(value))),
        VariantType::STRING | VariantType::STRING_NAME => out.extend(["\"", &plain(value), "\""]),
        VariantType::ARRAY => {
            write_items(out, ['[', ']'], value.to::<AnyArray>().iter_shared(), |out, item| {
                write(out, &item)
            });
        }
        VariantType::DICTIONARY => {
            write_items(out, ['{', '}'], read::entries(&value.to()), |out, (key, value)| {
                write(out, &key);
                out.push_str(": ");
                write(out, &value);
            });
        }
        // Godot's own text for the Callable of an `@rpc` method would read its freed object.
        VariantType::CALLABLE => out.push_str(&ffi::as_method(value).map_or_else(
            || "a Callable".into(),
            |(id, method)| format!("{}.{method}", object(id)),
        )),
        kind if kind.ord >= VariantType::PACKED_BYTE_ARRAY.ord => {
            let size = ffi::call_builtin(value, name!("size"), &[]).unwrap_or_default();
            out.push_str(&format!("{}(size {size})", type_name(kind)));
        }
        _ => out.push_str(&start_of(&value.stringify())),
    }
}

/// Each level adds a bracket, so the limit also ends a container that holds itself.
fn write_items<T>(
    out: &mut String,
    [open, close]: [char; 2],
    items: impl Iterator<Item = T>,
    write: fn(&mut String, T),
) {
    out.push(open);
    for (position, item) in items.enumerate() {
        if out.len() > LIMIT && out.chars().count() > LIMIT {
            return;
        }
        out.push_str(if position > 0 { ", " } else { "" });
        write(out, item);
    }
    out.push(close);
}
