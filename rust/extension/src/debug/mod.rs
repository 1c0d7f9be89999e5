//! Showing who heard what: traces, the editor's debugger tab and the performance monitors.

mod link;
mod monitors;
mod record;
mod snapshot;
mod tracer;
mod watch;

pub use link::{is_attached, record_if_first};
pub use tracer::Tracer;

pub fn start() {
    if !godot::init::is_editor_hint() {
        monitors::add();
        link::open();
    }
}

pub fn each_frame() {
    monitors::count_frame();
    link::send_batch();
}

pub fn stop() {
    monitors::remove();
    link::close();
}
