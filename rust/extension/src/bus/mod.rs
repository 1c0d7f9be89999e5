//! `PubSubBus`. Every kind of listener is an entry in one table, and `dispatch` holds the one loop
//! that calls them. The other files each add one group of methods.

mod api;
mod broadcast;
mod dispatch;
mod event;
mod forward;
mod gathering;
mod inspect;
mod listener;
mod publish;
mod queues;
mod routing;
mod services;
mod sticky;
mod subscribe;
mod unsubscribe;
mod upkeep;
mod waits;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use godot::builtin::StringName;
use parking_lot::Mutex;
use pubsub_core::nesting::Nesting;
use pubsub_core::shelf::Shelf;
use pubsub_core::table::{Id, Revision, Table};

pub use broadcast::{Broadcast, Lease};
pub use dispatch::report;
pub use event::{Event, Kind};
pub use inspect::Counts;
pub use listener::{Action, Entry, Listener};
pub use routing::forget_routes;
pub use upkeep::{clear_all, each_frame};
pub use waits::WaitSignal;

use crate::broker::Broker;
use crate::debug::{self, Tracer};
use crate::ffi::{Class, NativeClass, ObjectId, Origin, Value, name};
use crate::main_thread;
use crate::roster::Roster;

pub static BUSES: Roster<Bus> = Roster::new();

pub struct Bus {
    pub id: ObjectId,
    pub tracer: Tracer,
    state: Mutex<State>,
    nesting: Nesting,
    spare_broadcasts: Mutex<Vec<Lease>>,
    async_budget_usec: AtomicU64,
    revision: Revision,
    // Only the main thread writes these two.
    last_serial: AtomicU64,
    delivered: AtomicU64,
}

/// All that any thread may change.
#[derive(Default)]
struct State {
    table: Table<Listener>,
    receivers_by_name: HashMap<Box<[u32]>, Id>,
    wait_deadlines: BTreeSet<(Instant, Id)>,
    queues: queues::Queues,
    services: Shelf<services::Service>,
    sticky: Shelf<Arc<sticky::Kept>>,
    forwarding: forward::Forwarding,
    /// The object, to keep it alive, and its Rust part.
    broker: Option<(Value, Arc<Broker>)>,
}

impl State {
    /// The one way out of the table, apart from clearing it. Drop the result after the lock.
    #[must_use]
    fn remove(&mut self, id: Id) -> Option<Arc<Entry>> {
        let entry = self.table.remove(id)?;
        if let Some(name) = entry.listener.receiver_name() {
            self.receivers_by_name.remove(name);
        }
        if let Some(deadline) = entry.listener.wait().and_then(|wait| wait.deadline) {
            self.wait_deadlines.remove(&(deadline, id));
        }
        Some(entry)
    }

    #[must_use]
    fn remove_all(
        &mut self,
        ids: impl IntoIterator<Item = Id>,
    ) -> smallvec::SmallVec<[Arc<Entry>; 4]> {
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }
}

impl Bus {
    /// Removes an entry, and tells whether it was there.
    pub fn remove(&self, id: Id) -> bool {
        let removed = self.state.lock().remove(id);
        removed.is_some()
    }

    pub fn has_entry(&self, id: Id) -> bool {
        self.state.lock().table.get(id).is_some()
    }

    /// Runs `job` on the main thread later in this frame, unless the bus is freed by then.
    fn later(self: &Arc<Self>, job: impl FnOnce(&Arc<Self>) + Send + 'static) {
        later_if_alive(Arc::downgrade(self), job);
    }
}

fn later_if_alive(bus: std::sync::Weak<Bus>, job: impl FnOnce(&Arc<Bus>) + Send + 'static) {
    main_thread::later(move || {
        if let Some(bus) = bus.upgrade() {
            job(&bus);
        }
    });
}

impl NativeClass for Bus {
    const ORIGIN: Origin = Origin::Anyone;

    fn class_name() -> &'static StringName {
        name!("PubSubBus")
    }

    fn base_class() -> &'static StringName {
        name!("Node")
    }

    fn declare(class: &Class<Self>) {
        api::declare(class);
    }

    fn create(id: ObjectId) -> Arc<Self> {
        let state = State::default();
        let bus = Arc::new(Self {
            id,
            revision: state.table.revision(),
            state: Mutex::new(state),
            tracer: Tracer::default(),
            nesting: Nesting::default(),
            spare_broadcasts: Mutex::default(),
            async_budget_usec: AtomicU64::new(0),
            last_serial: AtomicU64::new(0),
            delivered: AtomicU64::new(0),
        });
        BUSES.add(&bus);
        debug::record_if_first(&bus);
        main_thread::follow_frames();
        bus
    }

    fn freed(self: &Arc<Self>) {
        self.shut_down();
    }
}
