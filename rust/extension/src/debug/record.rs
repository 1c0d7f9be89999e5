//! What is noted of one traced event. It keeps no object alive, and dropping it runs no script.

use std::sync::Arc;

use godot::builtin::{GString, PackedStringArray, VarArray, Variant, VariantType, varray, vdict};
use godot::classes::Script;
use godot::meta::ToGodot;

use crate::bus::{Entry, Kind};
use crate::ffi::{self, ObjectId, Value};
use crate::value::{brief, script};

/// How many of an event's listeners the debugger is told of.
const SENT_LISTENERS: usize = 50;

/// A listener, and where the editor finds it.
pub struct Label {
    name: String,
    /// Its script and that one's bases, any of which may hold the method.
    scripts: Vec<String>,
    method: String,
}

impl Label {
    pub fn of(entry: &Entry) -> Self {
        let callee = entry.listener.callee();
        let home = callee.map(|callee| callee.home()).unwrap_or_default();
        let own_script = home.get::<Script>().or_else(|| home.script().try_to().ok());
        let scripts = script::with_bases(own_script)
            .map(|script| script.get_path().to_string())
            .filter(|path| !path.is_empty());
        let method = callee.map(|callee| callee.method_name().to_string()).unwrap_or_default();
        let name = brief::node_name(home)
            .map_or_else(|| entry.listener.describe(), |node| format!("{node}.{method}"));
        Self { name, scripts: scripts.collect(), method }
    }

    pub fn to_message(&self) -> Variant {
        let scripts: PackedStringArray = self.scripts.iter().map(GString::from).collect();
        varray![self.name.as_str(), &scripts, self.method.as_str()].to_variant()
    }
}

/// A value as it was. Small immutable ones are kept as they are, since most are never looked at.
pub enum Glimpse {
    Whole(Value),
    Text(String),
}

impl Glimpse {
    pub fn of(value: &Variant) -> Self {
        let kind = ffi::type_of(value);
        let is_long =
            ffi::as_string(value).is_some_and(|text| ffi::code_points(text).len() > brief::LIMIT);
        if kind.ord < VariantType::OBJECT.ord && !is_long {
            Self::Whole(value.into())
        } else {
            Self::Text(brief::plain(value))
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Whole(value) => brief::plain(value),
            Self::Text(text) => text.clone(),
        }
    }
}

pub struct Record {
    /// Counts up in the order in which events begin.
    pub id: u64,
    pub frame: u64,
    pub depth: u32,
    pub kind: Kind,
    pub key: Glimpse,
    pub key_object: ObjectId,
    pub from: ObjectId,
    /// Filled only for the debugger, which looks when the sender may be freed.
    pub sender: String,
    pub payload: Glimpse,
    pub listeners: Vec<Arc<Label>>,
    pub usec: f64,
}

impl Record {
    /// As `get_trace` lists it.
    pub fn to_variant(&self) -> Variant {
        let key = match &self.key {
            Glimpse::Whole(key) => key.0.clone(),
            Glimpse::Text(_) if self.key_object.exists() => self.key_object.to_variant(),
            Glimpse::Text(text) => text.to_variant(),
        };
        let listeners: VarArray =
            self.listeners.iter().map(|label| label.name.to_variant()).collect();
        let record = vdict! {
            "id" => self.id as i64,
            "frame" => self.frame as i64,
            "depth" => self.depth,
            "kind" => self.kind.names().0,
            "key" => &key,
            "from" => &self.from.to_variant(),
            "payload" => self.payload.text().as_str(),
            "listeners" => &listeners,
            "usec" => self.usec,
        };
        record.to_variant()
    }

    /// As `editor/event_list.gd` reads it.
    pub fn to_message(&self) -> Variant {
        let listeners: VarArray =
            self.listeners.iter().take(SENT_LISTENERS).map(|label| label.to_message()).collect();
        let record = vdict! {
            "frame" => self.frame as i64,
            "depth" => self.depth,
            "kind" => self.kind.names().0,
            "key" => self.key.text().as_str(),
            "sender" => self.sender.as_str(),
            "payload" => self.payload.text().as_str(),
            "heard" => self.listeners.len() as i64,
            "listeners" => &listeners,
            "usec" => self.usec,
        };
        record.to_variant()
    }
}
