//! The moments at which Godot walks an automaton's children, and so adds or removes none. It does not
//! tell when that is, so changes are held from the start of a walk until it is surely over.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::classes::notify::NodeNotification;

use super::Automaton;
use crate::ffi::{ObjectId, name};
use crate::main_thread;

#[derive(Default)]
pub struct Walk {
    has_begun: AtomicBool,
    /// Whether a change has made the stack wait for its end.
    holds_stack: AtomicBool,
}

/// Whether the window tells this to every node, and a script in or under this one may react to it.
pub fn is_window_news_for(node: ObjectId, what: NodeNotification) -> bool {
    use NodeNotification as Of;
    matches!(
        what,
        Of::WM_WINDOW_FOCUS_IN
            | Of::WM_WINDOW_FOCUS_OUT
            | Of::WM_CLOSE_REQUEST
            | Of::WM_GO_BACK_REQUEST
            | Of::APPLICATION_FOCUS_IN
            | Of::APPLICATION_FOCUS_OUT
            | Of::APPLICATION_PAUSED
            | Of::APPLICATION_RESUMED
    ) && reads_notifications(node)
}

fn reads_notifications(node: ObjectId) -> bool {
    let children = node.node().map(|node| node.get_children()).unwrap_or_default();
    node.has_script_method(name!("_notification"))
        || children.iter_shared().any(|child| reads_notifications((&child).into()))
}

impl Automaton {
    /// It lasts until [`Self::finish_walk`], which comes later in this frame if not before.
    pub(super) fn begin_walk(self: &Arc<Self>) {
        if !self.walk.has_begun.swap(true, Relaxed) {
            let automaton = Arc::downgrade(self);
            main_thread::later(move || automaton.upgrade().iter().for_each(Self::finish_walk));
        }
    }

    pub(super) fn hold_if_walked(&self) {
        if self.walk.has_begun.load(Relaxed) && !self.stack.is_held() {
            self.walk.holds_stack.store(true, Relaxed);
            self.stack.hold();
        }
    }

    pub(super) fn finish_walk(self: &Arc<Self>) {
        self.walk.has_begun.store(false, Relaxed);
        if self.walk.holds_stack.swap(false, Relaxed) {
            self.stack.release(&self.host());
        }
    }

    /// Whether one of its hooks, signals or changes is running.
    pub(super) fn is_busy(&self) -> bool {
        self.stack.holds() > self.walk.holds_stack.load(Relaxed).into()
    }
}
