//! An event while it is being delivered, and while it waits.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::builtin::{VarArray, Variant};
use godot::meta::ToGodot;
use smallvec::SmallVec;

use super::Lease;
use crate::ffi::{self, Copied, ObjectId, Value};
use crate::value::key::Key;

/// Up to this many arguments need no allocation.
pub const INLINE_ARGS: usize = 8;

/// How an event came to be delivered.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Publish,
    Send,
    Forwarded,
    Random,
    Instant,
    Async,
    Deferred,
    Sticky,
    /// A kept value, to a later subscriber.
    Replay,
    Awaited,
    /// A service, to those who wait for it.
    Service,
}

impl Kind {
    /// Its name in traces, and the method that errors name.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Publish => ("publish", "publish"),
            Self::Send => ("send", "send"),
            Self::Forwarded => ("signal", "forward"),
            Self::Random => ("random", "publish_to_random"),
            Self::Instant => ("instant", "publish_instant"),
            Self::Async => ("async", "publish_async"),
            Self::Deferred => ("deferred", "publish_deferred"),
            Self::Sticky => ("sticky", "publish_sticky"),
            Self::Replay => ("replay", "subscribe"),
            Self::Awaited => ("awaited", "publish_and_wait"),
            Self::Service => ("service", "register_service"),
        }
    }
}

/// Nothing that a listener does can change or free the key and arguments.
pub struct Event<'a> {
    pub kind: Kind,
    pub key: &'a Variant,
    pub args: &'a [&'a Variant],
    pub from: ObjectId,
    pub serial: u64,
    /// For a sticky event: set when a newer value replaces it.
    pub superseded: Option<&'a AtomicBool>,
    /// Made for the first receiver or rule, and shared by the rest.
    pub broadcast: OnceCell<Lease>,
    packed_args: OnceCell<Variant>,
}

impl<'a> Event<'a> {
    #[inline]
    pub fn new(
        kind: Kind,
        key: &'a Variant,
        args: &'a [&'a Variant],
        from: ObjectId,
        serial: u64,
    ) -> Self {
        let (broadcast, packed_args) = Default::default();
        Self { kind, key, args, from, serial, superseded: None, broadcast, packed_args }
    }

    /// Null for no argument, the argument for one, and an Array for more.
    #[inline]
    pub fn payload(&self) -> &Variant {
        match self.args {
            [only] => only,
            [] => self.packed_args.get_or_init(Variant::nil),
            all => self
                .packed_args
                .get_or_init(|| all.iter().copied().cloned().collect::<VarArray>().to_variant()),
        }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.broadcast.get().is_some_and(Lease::is_handled)
            || self.superseded.is_some_and(|flag| flag.load(Relaxed))
    }
}

/// Calls `deliver` with copies of a script's key and arguments, which may point into its variables.
#[inline(always)]
pub fn with_copies<R>(
    words: &Key,
    key: &Variant,
    args: &[&Variant],
    deliver: impl FnOnce(&Variant, &[&Variant]) -> R,
) -> R {
    let key_copy = words.stable().is_none().then(|| Copied::new(key));
    let key = words.stable().or(key_copy.as_deref()).unwrap_or(key);
    let (one, one_ref, copies, refs);
    let args: &[&Variant] = match *args {
        [] => &[],
        [only] => {
            one = Copied::new(only);
            one_ref = [&*one];
            &one_ref
        }
        _ => {
            copies = args.iter().copied().map(Copied::new).collect::<SmallVec<[_; INLINE_ARGS]>>();
            refs = copies.iter().map(|copy| &**copy).collect::<SmallVec<[_; INLINE_ARGS]>>();
            &refs
        }
    };
    deliver(key, args)
}

/// A queued event. It keeps its key, arguments and sender alive.
pub struct Stored {
    pub key: Value,
    args: SmallVec<[Value; 1]>,
    pub from: Value,
}

impl Stored {
    /// `key` must have passed `Key::read`.
    pub fn new(key: &Variant, args: &[&Variant], from: ObjectId) -> Self {
        let from = ffi::Shared(if from.is_some() { from.to_variant() } else { Variant::nil() });
        Self {
            key: ffi::Shared(ffi::deep_copy(key)),
            args: args.iter().copied().map(Value::from).collect(),
            from,
        }
    }

    pub fn args(&self) -> SmallVec<[&Variant; INLINE_ARGS]> {
        self.args.iter().map(|arg| &arg.0).collect()
    }
}
