//! What scripts pass in: checking it, turning it into keys, describing it and calling it.

pub mod brief;
pub mod callee;
mod encoder;
pub mod kept_key;
pub mod key;
pub mod names;
pub mod read;
pub mod script;
mod signature;
