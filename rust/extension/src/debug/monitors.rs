//! The graphs in the debugger's Monitors tab, summed over all buses.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::builtin::Variant;
use godot::classes::Performance;
use godot::obj::Singleton;

use crate::bus::{BUSES, Counts};
use crate::ffi;

static PUBLISHED_BEFORE_FRAME: AtomicU64 = AtomicU64::new(0);
static PUBLISHED_IN_LAST_FRAME: AtomicU64 = AtomicU64::new(0);

type Reading = fn() -> u64;

const MONITORS: [(&str, Reading); 3] = [
    ("PubSub/Events per frame", || PUBLISHED_IN_LAST_FRAME.load(Relaxed)),
    ("PubSub/Pending deliveries", || sum(|counts| counts.pending as u64)),
    ("PubSub/Subscriptions", || sum(|counts| counts.subscriptions as u64)),
];

fn sum(part: fn(Counts) -> u64) -> u64 {
    BUSES.living().iter().map(|bus| part(bus.counts())).sum()
}

pub fn add() {
    for (id, read) in MONITORS {
        Performance::singleton()
            .add_custom_monitor(id, &ffi::callable(move |_| Variant::from(read() as i64)));
    }
}

pub fn remove() {
    let mut performance = Performance::singleton();
    for (id, _) in MONITORS {
        if performance.has_custom_monitor(id) {
            performance.remove_custom_monitor(id);
        }
    }
}

pub fn count_frame() {
    let published = sum(|counts| counts.published);
    // A freed bus takes its count with it.
    PUBLISHED_IN_LAST_FRAME
        .store(published.saturating_sub(PUBLISHED_BEFORE_FRAME.swap(published, Relaxed)), Relaxed);
}
