//! Finds entries by who listens, for unsubscribing and for spotting a repeated subscription.

use std::collections::BTreeSet;

use either::Either;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;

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

/// Function and form, then topic, scope and slot. Every search within an object is for a prefix of
/// that, so one order serves them all.
type Row = (u64, u64);

/// Up to this many rows of one object are kept in a sorted list.
const FEW: usize = 32;

/// One object's rows. Nearly all objects have a few, but one may have any number.
enum Rows {
    Few(SmallVec<[Row; 1]>),
    #[allow(clippy::box_collection, reason = "it keeps the common variant's size")]
    Many(Box<BTreeSet<Row>>),
}

const SCOPE_BITS: u32 = 64 - 2 * super::SLOT_BITS;
const LAST_SLOT: u32 = super::LIMIT as u32 - 1;

#[derive(Default)]
pub(super) struct Index(HashMap<u64, Rows>);

fn function_and_form(function: u32, form: u32) -> u64 {
    u64::from(function) << 32 | u64::from(form)
}

fn row(listener: &impl Listener, topic: u32, slot: u32) -> (u64, Row) {
    let Identity { object, function, form } = listener.identity();
    // Spreads one listener that is subscribed for thousands of senders or owners.
    let mixed = listener.sender().wrapping_mul(3).wrapping_add(listener.owner());
    let scope = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SCOPE_BITS);
    let place = (u64::from(topic) << SCOPE_BITS | scope) << super::SLOT_BITS | u64::from(slot);
    (object, (function_and_form(function, form), place))
}

/// Its row, and a second one if it belongs to another object than the one it calls.
fn rows(listener: &impl Listener, topic: u32, slot: u32) -> impl Iterator<Item = (u64, Row)> {
    let (own, owner) = (row(listener, topic, slot), listener.owner());
    std::iter::once(own)
        .chain((owner != 0 && owner != own.0).then_some((owner, (0, u64::from(slot)))))
}

impl Index {
    pub fn add(&mut self, listener: &impl Listener, topic: u32, slot: u32) {
        for (object, row) in rows(listener, topic, slot) {
            let rows = self.0.entry(object).or_insert_with(|| Rows::Few(SmallVec::new()));
            match rows {
                Rows::Few(few) if few.len() < FEW => {
                    few.insert(few.partition_point(|other| *other < row), row)
                }
                Rows::Few(few) => {
                    *rows = Rows::Many(Box::new(few.iter().copied().chain([row]).collect()))
                }
                Rows::Many(many) => drop(many.insert(row)),
            }
        }
    }

    pub fn remove(&mut self, listener: &impl Listener, topic: u32, slot: u32) {
        for (object, row) in rows(listener, topic, slot) {
            let Entry::Occupied(mut rows) = self.0.entry(object) else { continue };
            let is_empty = match rows.get_mut() {
                Rows::Few(few) => {
                    few.retain(|other| *other != row);
                    few.is_empty()
                }
                Rows::Many(many) => many.remove(&row) && many.is_empty(),
            };
            if is_empty {
                rows.remove();
            }
        }
    }

    /// A superset of the slots of `who`.
    #[inline]
    pub fn slots(&self, who: Who) -> impl Iterator<Item = usize> + Clone {
        let (object, first, last) = match who {
            Who::Object(object) => (object, 0, u64::MAX),
            Who::Function(Identity { object, function, .. }) => {
                (object, function_and_form(function, 0), function_and_form(function, u32::MAX))
            }
            Who::Form(Identity { object, function, form }) => {
                (object, function_and_form(function, form), function_and_form(function, form))
            }
        };
        self.between(object, (first, 0), (last, u64::MAX))
    }

    /// A superset of the slots that repeat `listener` under `topic`.
    #[inline]
    pub fn twins(&self, listener: &impl Listener, topic: u32) -> impl Iterator<Item = usize> {
        let (object, first) = row(listener, topic, 0);
        self.between(object, first, (first.0, first.1 | u64::from(LAST_SLOT)))
    }

    #[inline]
    fn between(&self, object: u64, first: Row, last: Row) -> impl Iterator<Item = usize> + Clone {
        let from_first = match self.0.get(&object) {
            None => Either::Left([].iter()),
            Some(Rows::Few(few)) => {
                Either::Left(few[few.partition_point(|row| *row < first)..].iter())
            }
            Some(Rows::Many(many)) => Either::Right(many.range(first..)),
        };
        from_first.take_while(move |&&row| row <= last).map(|row| super::slot_of(row.1))
    }
}
