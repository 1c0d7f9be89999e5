//! One rule: its options, and whether its filter lets a sender through.

use std::sync::Arc;

use godot::builtin::{AnyArray, GString, StringName, Variant};
use pubsub_core::pattern;
use pubsub_core::rules::RuleBook;

use super::action::Action;
use super::sender_type::{HeldType, SenderType};
use crate::error::{Outcome, refuse};
use crate::ffi::{self, Value};
use crate::value::read::{self, Fields};

pub const OPTIONS: [&str; 3] = ["filter_field", "filter_value", "is_override"];

pub struct Rule {
    pub action: Action,
    /// The file that it was loaded from.
    pub source: Option<Arc<str>>,
    filter: Option<Filter>,
    _type_script: Value,
}

struct Filter {
    path: Vec<StringName>,
    /// None where the field only has to exist.
    value: Option<Value>,
}

/// A checked rule that is not registered yet.
pub struct Draft {
    sender_type: SenderType,
    title: Vec<u32>,
    is_override: bool,
    rule: Rule,
}

impl Draft {
    /// The action is made last, because that can run a script's `_init`.
    pub fn new(
        held: &HeldType,
        title: &GString,
        options: &Fields,
        action: impl FnOnce() -> Outcome<Action>,
    ) -> Outcome<Self> {
        if title.is_empty() {
            return refuse("the title is empty; pass the exact title of an event.");
        }
        let is_override = options.get("is_override", read::flag)?.unwrap_or_default();
        let filter = Filter::read(options)?;
        let rule = Rule { action: action()?, source: None, filter, _type_script: held.1.clone() };
        Ok(Self {
            sender_type: held.0.clone(),
            title: ffi::code_points(title).to_vec(),
            is_override,
            rule,
        })
    }

    pub fn add_to(self, rules: &mut RuleBook<SenderType, Rule>, source: Option<Arc<str>>) -> u64 {
        rules.add(self.sender_type, &self.title, self.is_override, Rule { source, ..self.rule })
    }
}

impl Rule {
    pub fn is_dead(&self) -> bool {
        self.action.is_dead()
    }

    /// May run the sender's getters.
    #[inline]
    pub fn applies_to(&self, sender: &Variant) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.accepts(sender))
    }
}

impl Filter {
    fn read(options: &Fields) -> Outcome<Option<Self>> {
        let field = options.get("filter_field", read::text)?.unwrap_or_default().to_string();
        let value = options.raw("filter_value");
        if field.is_empty() {
            // Editors of rule files write both as "" for no filter.
            let is_blank = |value| {
                read::is_null(value) || read::as_text(value).is_some_and(|text| text.is_empty())
            };
            if value.is_none_or(is_blank) {
                return Ok(None);
            }
            return refuse(
                "filter_value is set without filter_field; name the sender's field to compare it with.",
            );
        }
        if field.split('.').any(|name| name.is_empty() || name.trim() != name) {
            return refuse(format!(
                r#"filter_field is "{field}"; write names with single dots, as in "data.group.name"."#
            ));
        }
        Ok(Some(Self {
            path: field.split('.').map(StringName::from).collect(),
            value: value.map(Value::from),
        }))
    }

    fn accepts(&self, sender: &Variant) -> bool {
        let Some(found) =
            self.path.iter().try_fold(sender.clone(), |holder, name| ffi::field(&holder, name))
        else {
            return false;
        };
        self.value.as_ref().is_none_or(|wanted| {
            match (read::as_text(wanted), read::as_text(&found)) {
                (Some(wanted), Some(text)) => {
                    pattern::matches(ffi::code_points(&wanted), ffi::code_points(&text))
                }
                _ => are_equal(&found, wanted),
            }
        })
    }
}

/// Item by item for Arrays, whose own `==` tells 1 from the 1.0 that JSON gives.
fn are_equal(found: &Variant, wanted: &Variant) -> bool {
    match (found.try_to::<AnyArray>(), wanted.try_to::<AnyArray>()) {
        (Ok(found), Ok(wanted)) => found.iter_shared().eq(wanted.iter_shared()),
        _ => found == wanted,
    }
}
