//! The StringNames that the main thread has lately used as keys. Getting at a name's text takes
//! longer than routing it, so it is done once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use foldhash::fast::FixedState;
use godot::builtin::{GString, StringName, Variant};
use godot::meta::ToGodot;

use crate::{ffi, main_thread};

const REMEMBERED: usize = 4096;
const LONGEST: usize = 256;

pub struct Name {
    /// Keeps the name, and so its address, alive.
    pub variant: Variant,
    pub words: Box<[u32]>,
}

thread_local! {
    // Without a destructor, which would run after the engine is gone.
    static BY_ADDRESS: ManuallyDrop<RefCell<HashMap<usize, Rc<Name>, FixedState>>> =
        const { ManuallyDrop::new(RefCell::new(HashMap::with_hasher(FixedState::with_seed(0)))) };
}

/// None on a worker, and for a name that there is no room for.
#[inline(always)]
pub fn find(name: &StringName) -> Option<Rc<Name>> {
    if !main_thread::is_current() {
        return None;
    }
    let known = BY_ADDRESS.with(|names| names.borrow().get(&ffi::name_address(name)).cloned());
    known.or_else(|| remember(name))
}

#[cold]
fn remember(name: &StringName) -> Option<Rc<Name>> {
    BY_ADDRESS.with(|names| {
        let mut names = names.borrow_mut();
        (names.len() < REMEMBERED && name.len() <= LONGEST).then(|| {
            let new = Rc::new(Name {
                variant: name.to_variant(),
                words: ffi::code_points(&GString::from(name)).into(),
            });
            names.insert(ffi::name_address(name), new.clone());
            new
        })
    })
}

/// Makes room for the names that are in use now. Once per frame, so that a loop over more names than
/// fit does not push out each before its next use.
pub fn forget_if_full() {
    if BY_ADDRESS.with(|names| names.borrow().len()) == REMEMBERED {
        forget_all();
    }
}

pub fn forget_all() {
    BY_ADDRESS.with(|names| names.take());
}
