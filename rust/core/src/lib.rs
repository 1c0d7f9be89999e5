//! The logic of PubSub for Godot that needs no engine: who hears an event and in which order, the
//! queues, the broker's rule chains and the steps of the state stack.
//!
//! Dropping an engine value can run a script, which can call back. So nothing here drops a value
//! that it was given while its caller may hold a lock: what is removed is handed back.

#![forbid(unsafe_code)]

pub mod json_keys;
pub mod key;
pub mod nesting;
pub mod pattern;
pub mod queue;
pub mod rules;
pub mod shelf;
pub mod stack;
pub mod table;
