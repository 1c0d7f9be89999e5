//! A list of the living objects of a class, which does not keep them alive.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

pub struct Roster<T>(Mutex<Vec<Weak<T>>>);

impl<T> Roster<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn add(&self, member: &Arc<T>) {
        let mut members = self.0.lock();
        if members.len() == members.capacity() {
            members.retain(|member| member.strong_count() > 0);
            let living = members.len();
            members.reserve(living);
        }
        members.push(Arc::downgrade(member));
    }

    /// The members, oldest first.
    pub fn living(&self) -> smallvec::SmallVec<[Arc<T>; 4]> {
        let mut members = self.0.lock();
        members.retain(|member| member.strong_count() > 0);
        members.iter().filter_map(Weak::upgrade).collect()
    }
}
