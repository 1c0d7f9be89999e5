//! The game's end of the debugger tab. It sends nothing until the tab asks, and then at most one
//! bounded batch per frame, because the debugger's queue also carries prints and errors.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use godot::builtin::{AnyArray, VarArray, Variant, varray, vdict};
use godot::classes::EngineDebugger;
use godot::obj::Singleton;
use once_cell::sync::Lazy;
use parking_lot::Mutex;

use super::snapshot;
use super::watch::Watch;
use crate::bus::{BUSES, Bus};
use crate::ffi::{self, ObjectId};
use crate::main_thread;
use crate::value::read;

const CAPTURE: &str = "pubsub";
/// By this frame, a tab that was open at the start has asked.
const EARLY_FRAMES: u64 = 60;
const BATCH_INTERVAL: Duration = Duration::from_millis(50);
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(250);

static IS_ATTACHED: Lazy<bool> = Lazy::new(|| EngineDebugger::singleton().is_active());
/// Whether the first bus is being recorded for a tab that has not asked yet.
static IS_EARLY: AtomicBool = AtomicBool::new(false);
static VIEWER: Mutex<Option<Viewer>> = Mutex::new(None);

/// A tab that is being looked at.
struct Viewer {
    /// The oldest bus stands in for one that does not exist.
    bus: ObjectId,
    filter: Vec<u32>,
    next_batch: Instant,
    next_snapshot: Instant,
}

pub fn is_attached() -> bool {
    *IS_ATTACHED
}

/// Records the first bus until the backlog is full, so that the tab can show what `_ready` published.
pub fn record_if_first(bus: &Bus) {
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        if is_attached() && !godot::init::is_editor_hint() {
            bus.tracer.with_watch(|watch| *watch = Some(Watch::default()));
            IS_EARLY.store(true, Relaxed);
        }
    });
}

fn give_up_early_record_if_full() {
    let is_full =
        |bus: &Arc<Bus>| bus.tracer.with_watch(|watch| watch.as_ref().is_some_and(Watch::is_full));
    if IS_EARLY.load(Relaxed)
        && main_thread::frame() > EARLY_FRAMES
        && BUSES.living().iter().any(is_full)
    {
        watch_chosen_bus();
    }
}

pub fn open() {
    if is_attached() {
        let capture = ffi::callable(|args| Variant::from(receive(args).is_some()));
        EngineDebugger::singleton().register_message_capture(CAPTURE, &capture);
    }
}

pub fn close() {
    if is_attached() && EngineDebugger::singleton().has_capture(CAPTURE) {
        EngineDebugger::singleton().unregister_message_capture(CAPTURE);
    }
}

/// Takes `watch` with a bus's id and a pattern, `reset` and `unwatch`.
fn receive(args: &[&Variant]) -> Option<()> {
    let (message, data) = (args.first()?.to_string(), args.get(1)?.try_to::<AnyArray>().ok()?);
    match message.as_str() {
        "watch" => {
            let bus = ObjectId(ffi::as_int(&data.get(0)?)? as u64);
            let filter = ffi::code_points(&read::as_text(&data.get(1)?)?).to_vec();
            *VIEWER.lock() = Some(Viewer {
                bus,
                filter,
                next_batch: Instant::now(),
                next_snapshot: Instant::now(),
            });
        }
        "unwatch" if IS_EARLY.load(Relaxed) => return Some(()),
        "unwatch" => *VIEWER.lock() = None,
        "reset" => BUSES.living().iter().for_each(|bus| drop(bus.tracer.with_watch(Option::take))),
        _ => return None,
    }
    watch_chosen_bus();
    Some(())
}

fn watch_chosen_bus() -> Option<Arc<Bus>> {
    IS_EARLY.store(false, Relaxed);
    let (buses, viewer) = (BUSES.living(), VIEWER.lock());
    let chosen = viewer
        .as_ref()
        .and_then(|viewer| buses.iter().find(|bus| bus.id == viewer.bus).or(buses.first()));
    for bus in &buses {
        bus.tracer.with_watch(|watch| match (&*viewer, chosen) {
            (Some(viewer), Some(chosen)) if chosen.id == bus.id => {
                watch.get_or_insert_default().filter.clone_from(&viewer.filter)
            }
            _ => *watch = None,
        });
    }
    chosen.cloned()
}

/// None if no batch is due, or else whether it is one with a snapshot.
fn take_turn() -> Option<bool> {
    let mut viewer = VIEWER.lock();
    let (viewer, now) = (viewer.as_mut()?, Instant::now());
    if now < viewer.next_batch {
        return None;
    }
    viewer.next_batch = now + BATCH_INTERVAL;
    let with_snapshot = now >= viewer.next_snapshot;
    if with_snapshot {
        viewer.next_snapshot = now + SNAPSHOT_INTERVAL;
    }
    Some(with_snapshot)
}

pub fn send_batch() {
    give_up_early_record_if_full();
    let Some(with_snapshot) = take_turn() else { return };
    let bus = watch_chosen_bus();
    let events = bus.as_ref().and_then(|bus| {
        bus.tracer.with_watch(|watch| watch.as_mut().map(|watch| watch.take_batch()))
    });
    let (events, left_out) = events.unwrap_or_default();
    if events.is_empty() && left_out == 0 && !with_snapshot {
        return;
    }
    let events: VarArray = events.iter().map(|record| record.to_message()).collect();
    let mut batch = vdict! { "events" => &events, "left_out" => left_out as i64 };
    if with_snapshot {
        batch.set("snapshot", &snapshot::take(bus.as_deref()));
    }
    EngineDebugger::singleton().send_message("pubsub:batch", &varray![&batch]);
}
