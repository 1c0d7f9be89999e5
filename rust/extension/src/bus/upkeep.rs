//! What a bus does by itself each frame, and emptying it.

use std::sync::Arc;

use super::services::Service;
use super::{BUSES, Bus, Entry};
use crate::main_thread;
use crate::value::key;

/// How many living entries of each kind are checked per frame.
const SWEEP_PER_FRAME: usize = 128;

pub fn each_frame() {
    let frame = main_thread::frame();
    for bus in BUSES.living() {
        bus.sweep(SWEEP_PER_FRAME);
        bus.end_overdue_waits();
        bus.serve_queues(frame);
    }
}

/// Releases what buses that were never freed still hold, while scripts can still be released.
pub fn clear_all() {
    BUSES.living().iter().for_each(Bus::shut_down);
}

impl Bus {
    /// Releases what belongs to freed objects.
    pub(super) fn sweep(&self, budget: usize) {
        self.sweep_listeners(budget);
        let _dead = {
            let mut state = self.state.lock();
            (
                state.services.sweep(budget, Service::is_dead),
                state.sticky.sweep(budget, |words, _| key::is_dead(words)),
            )
        };
    }

    pub(super) fn sweep_listeners(&self, budget: usize) {
        let frame = main_thread::frame();
        let _dead = {
            let mut state = self.state.lock();
            let ids = state.table.find_dead(budget, |listener, filter| {
                listener.is_dead(frame) || key::is_dead(filter.words())
            });
            state.remove_all(ids)
        };
    }

    pub(super) fn clear(self: &Arc<Self>) {
        let entries = self.empty();
        // On a worker the waits end later, by being dropped.
        if main_thread::is_current() {
            entries
                .iter()
                .filter_map(|entry| entry.listener.wait())
                .for_each(|wait| wait.end_with(None));
        }
    }

    pub(super) fn shut_down(self: &Arc<Self>) {
        let broker = self.state.lock().broker.take();
        drop(self.empty());
        broker.iter().for_each(|(_, broker)| broker.retire());
        let _spare = std::mem::take(&mut *self.spare_broadcasts.lock());
    }

    /// Returns the entries, oldest first.
    fn empty(self: &Arc<Self>) -> Vec<Arc<Entry>> {
        let mut state = self.state.lock();
        let entries = state.table.take_all();
        (state.receivers_by_name, state.wait_deadlines) = Default::default();
        let forwarding = std::mem::take(&mut state.forwarding);
        let values =
            (state.queues.take_all(), state.take_sticky(), std::mem::take(&mut state.services));
        drop(state);
        self.disconnect_all(forwarding);
        drop(values);
        entries
    }
}
