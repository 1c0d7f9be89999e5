//! How bad input is answered: one Godot error, no change, and an empty result.

use std::fmt::Display;

use godot::builtin::Variant;
use godot::meta::ToGodot;

use crate::value::brief;

/// The result of a method that scripts call.
pub type Outcome<T = Variant> = Result<T, Refusal>;

/// Why a call did nothing. Boxed, so that success stays small.
pub struct Refusal(Box<(String, Option<Variant>)>);

/// Refuses with a message that names the offending value and the fix.
#[cold]
pub fn refuse<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Refusal::new(message))
}

impl Refusal {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new((message.into(), None)))
    }

    /// For an argument that is none of the kinds it may be.
    #[cold]
    pub fn expected(argument: &str, kinds: &str, found: &Variant) -> Self {
        Self::new(format!("{argument} is {}; pass {kinds}.", brief::typed(found)))
    }

    /// Sets what the method returns instead of its type's empty value.
    pub fn answering(mut self, answer: impl ToGodot) -> Self {
        self.0.1 = Some(answer.to_variant());
        self
    }

    /// Like [`Self::answering`], unless an answer is set already.
    pub fn or_answering(self, answer: impl ToGodot) -> Self {
        if self.0.1.is_some() { self } else { self.answering(answer) }
    }

    /// Says where the problem is.
    pub fn within(mut self, place: impl Display) -> Self {
        self.0.0 = format!("{place}: {}", self.0.0);
        self
    }

    pub fn into_message(self) -> String {
        self.0.0
    }

    /// Prints the error, with the calling script's line. A script's Logger may run.
    #[cold]
    pub fn report(self, class: impl Display, method: &str) -> Option<Variant> {
        let (message, answer) = *self.0;
        // A line break in a quoted value would make one error look like several.
        let message = message.replace('\n', "\\n").replace('\r', "\\r");
        let member = method.strip_prefix("__set_").unwrap_or(method);
        godot::global::push_error(&[format!("{class}.{member}: {message}").to_variant()]);
        answer
    }
}

/// The result of a method that returns nothing.
#[inline]
pub fn nothing((): ()) -> Variant {
    crate::ffi::nil()
}
