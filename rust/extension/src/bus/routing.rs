//! Finding the listeners of an event that is delivered now. Only on the main thread.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use pubsub_core::table::{Query, Recent, Route, Space};

use super::{Bus, Listener};
use crate::ffi::ObjectId;

thread_local! {
    // Without a destructor, which would run after the engine is gone.
    static RECENT: ManuallyDrop<RefCell<Recent<Listener>>> =
        const { ManuallyDrop::new(RefCell::new(Recent::EMPTY)) };
}

/// Where a route lives while its event is delivered.
#[derive(Default)]
pub struct Place {
    remembered: Option<Rc<Route<Listener>>>,
    own: Option<Route<Listener>>,
}

pub fn forget_routes() {
    RECENT.with(|recent| recent.borrow_mut().forget_routes());
}

impl Bus {
    /// Counts a new event, and returns its serial number.
    #[inline]
    pub(super) fn next_serial(&self) -> u64 {
        let serial = self.last_serial.load(Relaxed) + 1;
        self.last_serial.store(serial, Relaxed);
        serial
    }

    #[inline(always)]
    pub(super) fn route<'p>(
        &self,
        space: Space,
        key: &[u32],
        from: ObjectId,
        place: &'p mut Place,
    ) -> &'p Route<Listener> {
        let query =
            Query { table: self.id.0, revision: self.revision.get(), space, sender: from.0 };
        match RECENT.with(|recent| recent.borrow().find(query, key)) {
            Some(route) => place.remembered.insert(route),
            None => self.route_anew(query, key, place),
        }
    }

    #[inline(never)]
    fn route_anew<'p>(
        &self,
        query: Query,
        key: &[u32],
        place: &'p mut Place,
    ) -> &'p Route<Listener> {
        let own = place.own.insert(Route::default());
        self.state.lock().table.route(query.space, key, query.sender, own);
        place.remembered = RECENT.with(|recent| recent.borrow_mut().keep(query, key, own));
        place.remembered.as_deref().unwrap_or(own)
    }
}
