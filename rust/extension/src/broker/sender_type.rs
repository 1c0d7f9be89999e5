//! The types that rules are registered for, and the types that a sender has.

use godot::builtin::{StringName, Variant};
use godot::classes::{ClassDb, ProjectSettings, Script};
use godot::meta::ToGodot;
use godot::obj::Singleton;

use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{ObjectId, Shared, Value};
use crate::value::{read, script};

/// A rule's type has a script or a class. A sender's has a class and maybe a script, since one
/// script can be attached to objects of several classes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SenderType {
    script: ObjectId,
    class: Option<StringName>,
}

/// A rule's type, with its script kept loaded so that the script's id keeps its meaning.
pub struct HeldType(pub SenderType, pub Value);

impl SenderType {
    /// None for no object, or a freed one.
    pub fn of(sender: ObjectId) -> Option<Self> {
        Some(Self { class: Some(sender.class()?), script: ObjectId::of(&sender.script()) })
    }

    fn of_script(script: ObjectId) -> Self {
        Self { script, class: None }
    }

    fn of_class(class: StringName) -> Self {
        Self { script: ObjectId::NONE, class: Some(class) }
    }

    /// From `Object` down to the sender's own script.
    pub fn lineage(&self) -> Vec<Self> {
        let scripts =
            script::with_bases(self.script.get()).map(|script| Self::of_script((&script).into()));
        let parent = |class: &StringName| {
            Some(ClassDb::singleton().get_parent_class(class)).filter(|name| !name.is_empty())
        };
        let classes = std::iter::successors(self.class.clone(), parent).map(Self::of_class);
        let mut lineage: Vec<_> = scripts.chain(classes).collect();
        lineage.reverse();
        lineage
    }
}

/// A `class_name`, an engine class's name or a Script.
pub fn read(what: &str, value: &Variant) -> Outcome<HeldType> {
    if ObjectId::of(value).get::<Script>().is_some() {
        return Ok(HeldType(SenderType::of_script(ObjectId::of(value)), value.into()));
    }
    let name = read::as_text(value);
    let name = name.ok_or_else(|| {
        Refusal::expected(what, r#"a Script, or a class's name such as "Node2D""#, value)
    })?;
    let class = StringName::from(&name);
    if ClassDb::singleton().class_exists(&class) {
        return Ok(HeldType(SenderType::of_class(class), Value::default()));
    }
    let classes = ProjectSettings::singleton().get_global_class_list();
    let Some(info) =
        classes.iter_shared().find(|info| info.get_or_nil("class").stringify() == name)
    else {
        return refuse(format!(
            r#"unknown type "{name}"; use a script's class_name or an engine class's name."#
        ));
    };
    let script = script::load(&info.get_or_nil("path").stringify())?;
    Ok(HeldType(SenderType::of_script((&script).into()), Shared(script.to_variant())))
}
