//! Finds entries by who listens, for unsubscribing and for spotting a repeated subscription.

use std::collections::BTreeSet;

use super::Listener;

/// Who is called, from coarse to fine. The hashes may collide: the caller confirms a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The object that is called, or 0.
    pub object: u64,
    /// A hash of the function, the same for all its bound forms.
    pub function: u32,
    /// A hash of the bound arguments.
    pub form: u32,
}

/// A group of entries.
#[derive(Clone, Copy, Debug)]
pub enum Who {
    /// Those that call this object or belong to it.
    Object(u64),
    /// Those that call this function, in any form.
    Function(Identity),
    /// Those that call this function in this form.
    Form(Identity),
}

impl Who {
    pub(super) fn includes(self, listener: &impl Listener) -> bool {
        let own = listener.identity();
        match self {
            Self::Object(object) => own.object == object || listener.owner() == object,
            Self::Function(other) => (own.object, own.function) == (other.object, other.function),
            Self::Form(other) => own == other,
        }
    }
}

/// Object, then function and form, then topic, scope and slot. Every search is for a prefix of
/// that, so one ordered set serves them all.
type Row = (u64, u64, u64);

const SCOPE_BITS: u32 = 64 - 2 * super::SLOT_BITS;
const LAST_SLOT: u32 = super::LIMIT as u32 - 1;

#[derive(Default)]
pub(super) struct Index(BTreeSet<Row>);

fn function_and_form(function: u32, form: u32) -> u64 {
    u64::from(function) << 32 | u64::from(form)
}

fn row(listener: &impl Listener, topic: u32, slot: u32) -> Row {
    let Identity { object, function, form } = listener.identity();
    // Spreads one listener that is subscribed for thousands of senders or owners.
    let mixed = listener.sender().wrapping_mul(3).wrapping_add(listener.owner());
    let scope = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SCOPE_BITS);
    let place = (u64::from(topic) << SCOPE_BITS | scope) << super::SLOT_BITS | u64::from(slot);
    (object, function_and_form(function, form), place)
}

/// A second row, for an entry that belongs to another object than the one it calls.
fn owner_row(listener: &impl Listener, slot: u32) -> Option<Row> {
    let owner = listener.owner();
    (owner != 0 && owner != listener.identity().object).then_some((owner, 0, u64::from(slot)))
}

impl Index {
    pub fn add(&mut self, listener: &impl Listener, topic: u32, slot: u32) {
        self.0.insert(row(listener, topic, slot));
        self.0.extend(owner_row(listener, slot));
    }

    pub fn remove(&mut self, listener: &impl Listener, topic: u32, slot: u32) {
        self.0.remove(&row(listener, topic, slot));
        if let Some(row) = owner_row(listener, slot) {
            self.0.remove(&row);
        }
    }

    /// A superset of the slots of `who`.
    pub fn slots(&self, who: Who) -> impl Iterator<Item = usize> {
        let (object, first, last) = match who {
            Who::Object(object) => (object, 0, u64::MAX),
            Who::Function(Identity { object, function, .. }) => {
                (object, function_and_form(function, 0), function_and_form(function, u32::MAX))
            }
            Who::Form(Identity { object, function, form }) => {
                (object, function_and_form(function, form), function_and_form(function, form))
            }
        };
        self.between((object, first, 0), (object, last, u64::MAX))
    }

    /// A superset of the slots that repeat `listener` under `topic`.
    pub fn twins(&self, listener: &impl Listener, topic: u32) -> impl Iterator<Item = usize> {
        self.between(row(listener, topic, 0), row(listener, topic, LAST_SLOT))
    }

    fn between(&self, first: Row, last: Row) -> impl Iterator<Item = usize> {
        // An open range descends the tree once, where a closed one descends twice.
        self.0.range(first..).take_while(move |&&row| row <= last).map(|row| super::slot_of(row.2))
    }
}
