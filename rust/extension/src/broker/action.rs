//! What a rule does: a Callable, a script's `run`, or an expression.

use godot::builtin::{Callable, GString, PackedStringArray, Variant, varray};
use godot::classes::{Expression, Object, Script};
use godot::global::Error;
use godot::meta::ToGodot;
use godot::obj::{Gd, NewGd};

use crate::error::{Outcome, Refusal, refuse};
use crate::ffi::{CallError, ObjectId, Shared, Value, name};
use crate::value::callee::Callee;
use crate::value::{brief, read, script};

/// Godot parses and runs an expression recursively, so its length must be bounded.
const EXPRESSION_LIMIT: usize = 1000;

pub enum Action {
    Callable(Callee),
    Script(Callee, #[allow(dead_code, reason = "it keeps the callee's object alive")] Runner),
    /// The parsed object, and its text.
    Expression(Value, String),
}

/// A script with a static `run`, or the one instance of another, which lives as long as its rule.
pub struct Runner(Value);

impl Drop for Runner {
    fn drop(&mut self) {
        let object = ObjectId::of(&self.0);
        if let Some(mut node) = object.node() {
            node.queue_free();
        } else if let Some(mut object) = object.get::<Object>().filter(|_| !object.is_ref_counted())
        {
            // Not at once: its own `run` may be what removed the rule.
            object.call_deferred("free", &[]);
        }
    }
}

impl Action {
    pub fn read(value: &Variant) -> Outcome<Self> {
        if let Some(script) = ObjectId::of(value).get::<Script>() {
            return Self::script(&script);
        }
        match read::as_text(value) {
            Some(path) if script::is_path(&path) => Self::script(&script::load(&path)?),
            Some(text) => Self::expression(&text),
            None if value.try_to::<Callable>().is_ok() => {
                Callee::read("action", value).map(Self::Callable)
            }
            None => Err(Refusal::expected(
                "action",
                "a Callable, a Script, a .gd path or an expression",
                value,
            )),
        }
    }

    pub fn script(script: &Gd<Script>) -> Outcome<Self> {
        let Some(run) = script::function(script, "run").filter(|run| run.required_arguments <= 2)
        else {
            return refuse(format!(
                "the script {} has no run(sender, bc); add it.",
                brief::object(script.into())
            ));
        };
        let runner = if run.is_static { script.to_variant() } else { script::instantiate(script)? };
        Ok(Self::Script(
            Callee::method(ObjectId::of(&runner), name!("run")),
            Runner(Shared(runner)),
        ))
    }

    pub fn expression(text: &GString) -> Outcome<Self> {
        let shown = brief::quoted(&text.to_variant());
        if text.len() > EXPRESSION_LIMIT {
            return refuse(format!(
                "the expression {shown} is over {EXPRESSION_LIMIT} characters long; use a script."
            ));
        }
        let (mut expression, inputs) =
            (Expression::new_gd(), PackedStringArray::from([GString::from("bc")]));
        // Godot ignores text after a whole expression, but not inside brackets. Text that closes one
        // kind of bracket early fails in the other.
        for source in [format!("[{text}]"), format!("({text})"), text.to_string()] {
            if expression.parse_ex(&source).input_names(&inputs).done() != Error::OK {
                let (cause, fix) =
                    (expression.get_error_text(), "write one expression, without assignment");
                return refuse(format!("the expression {shown} does not parse ({cause}); {fix}."));
            }
        }
        Ok(Self::Expression(Shared(expression.to_variant()), shown))
    }

    #[inline]
    pub fn is_dead(&self) -> bool {
        matches!(self, Self::Callable(callee) if callee.object.is_gone())
    }

    /// Fails with the cause and the fix.
    pub fn run(&self, sender: &Variant, broadcast: &Variant) -> Result<(), String> {
        let call = |callee: &Callee, args| match callee.call(args) {
            Ok(_) | Err(CallError::Gone) => Ok(()),
            Err(error) => Err(callee.explain(error, args)),
        };
        match self {
            Self::Callable(callee) => call(callee, &[broadcast]),
            Self::Script(callee, _) => call(callee, &[sender, broadcast]),
            Self::Expression(object, text) => {
                let args = [&varray![broadcast].to_variant(), sender, &false.to_variant()];
                drop(ObjectId::of(object).call(name!("execute"), &args));
                let expression = object.to::<Gd<Expression>>();
                if expression.has_execute_failed() {
                    let (cause, fix) = (
                        expression.get_error_text(),
                        "it may use only `bc` and the sender's members",
                    );
                    return Err(format!("the expression {text} failed ({cause}); {fix}."));
                }
                Ok(())
            }
        }
    }
}
