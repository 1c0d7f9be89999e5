//! The thread that listeners run on, and the work that waits for it: jobs for later in this frame,
//! and each frame's upkeep. None of it needs a node in the tree, or stops for a pause.

use std::cell::Cell;

use godot::builtin::{Signal, Variant};
use godot::classes::{Engine, SceneTree};
use godot::obj::Singleton;
use parking_lot::Mutex;

use crate::error::{Outcome, nothing, refuse};
use crate::ffi::{self, ObjectId};

type Job = Box<dyn FnOnce() + Send>;

struct Agenda {
    jobs: Vec<Job>,
    /// Whether a deferred call of `run_jobs` is on its way.
    is_scheduled: bool,
    /// The tree whose frames are followed, once there is one.
    tree: ObjectId,
    /// Set when the game quits. No job runs after that.
    is_closed: bool,
}

static AGENDA: Mutex<Agenda> = Mutex::new(Agenda {
    jobs: Vec::new(),
    is_scheduled: false,
    tree: ObjectId::NONE,
    is_closed: false,
});

/// No object has this id, so no bus forwards under this tag.
const FRAME_TAG: u64 = 0;

thread_local!(static IS_MAIN: Cell<bool> = const { Cell::new(false) });

#[inline]
pub fn is_current() -> bool {
    IS_MAIN.get()
}

/// Refuses a call from another thread.
#[inline]
pub fn require() -> Outcome<()> {
    if is_current() {
        return Ok(());
    }
    refuse(
        "this works only on the main thread, where listeners run; use call_deferred to get there.",
    )
}

/// Call on the main thread when the library starts.
pub fn start() {
    IS_MAIN.set(true);
    AGENDA.lock().is_closed = false;
    later(|| {});
}

/// Call when the library stops. The tree still exists only if the editor unloads the library.
pub fn stop() {
    let tree = std::mem::take(&mut AGENDA.lock().tree);
    if let Some(tree) = tree.get::<SceneTree>() {
        for signal in ["process_frame", "physics_frame"] {
            Signal::from_object_signal(&tree, signal)
                .disconnect(&ffi::tagged_callable(FRAME_TAG, |_| Variant::nil()));
        }
    }
    close();
}

/// Runs `job` on the main thread, later in this frame, in the order of these calls.
pub fn later(job: impl FnOnce() + Send + 'static) {
    let mut agenda = AGENDA.lock();
    if agenda.is_closed {
        // Before `job`, whose drop may come back here.
        return drop(agenda);
    }
    agenda.jobs.push(Box::new(job));
    if !std::mem::replace(&mut agenda.is_scheduled, true) {
        drop(agenda);
        ffi::callable(|_| nothing(run_jobs())).call_deferred(&[]);
    }
}

/// Runs `job` now if this is the main thread, or else [`later`].
pub fn soon(job: impl FnOnce() + Send + 'static) {
    if is_current() { job() } else { later(job) }
}

fn run_jobs() {
    // A thread that loads resources runs its own deferred calls. The next frame makes up for those.
    if !is_current() {
        return;
    }
    follow_frames();
    // Godot runs deferred calls once more after it has freed the scene at quit.
    let tree = AGENDA.lock().tree;
    if tree.call(ffi::name!("get_root"), &[]).is_ok_and(|root| !ObjectId::of(&root).is_some()) {
        return close();
    }
    let jobs = {
        let mut agenda = AGENDA.lock();
        agenda.is_scheduled = false;
        std::mem::take(&mut agenda.jobs)
    };
    jobs.into_iter().for_each(|job| job());
}

/// Connects to the tree's frames, if there is a tree by now and that has not been done.
pub fn follow_frames() {
    let is_due = |agenda: &Agenda| !agenda.tree.is_some() && !agenda.is_closed;
    if !is_current() || !is_due(&AGENDA.lock()) {
        return;
    }
    let Some(Ok(tree)) =
        Engine::singleton().get_main_loop().map(|main| main.try_cast::<SceneTree>())
    else {
        return;
    };
    AGENDA.lock().tree = (&tree).into();
    let connect =
        |signal: &str, callable| ObjectId::from(&tree).connect(&signal.into(), &callable, false);
    // The tree drops this when it is freed: the last moment at which scripts can still be released.
    let quitting = OnDrop(Some(close));
    connect(
        "process_frame",
        ffi::tagged_callable(FRAME_TAG, move |_| {
            let _keep = &quitting;
            nothing(each_frame())
        }),
    );
    connect(
        "physics_frame",
        ffi::tagged_callable(FRAME_TAG, |_| nothing(crate::each_physics_frame())),
    );
    crate::game_started();
}

fn each_frame() {
    let has_jobs = {
        let mut agenda = AGENDA.lock();
        agenda.is_scheduled = false;
        !agenda.jobs.is_empty()
    };
    if has_jobs {
        later(|| {});
    }
    crate::each_frame();
}

fn close() {
    let (was_closed, jobs) = {
        let mut agenda = AGENDA.lock();
        (std::mem::replace(&mut agenda.is_closed, true), std::mem::take(&mut agenda.jobs))
    };
    drop(jobs);
    if !was_closed {
        crate::game_ended();
    }
}

/// The number of the current frame, on any thread.
pub fn frame() -> u64 {
    Engine::singleton().get_process_frames()
}

/// Runs a function when dropped. Inside a connected closure, it tells that the signal's object is freed.
pub struct OnDrop<F: FnOnce()>(pub Option<F>);

impl<F: FnOnce()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|action| action());
    }
}
