//! The methods of Node that each tick, push and pop needs. gdext takes a global lock for every call.
//!
//! Given anything but a living Node, they do nothing and return false, 0 or none.

use std::ptr::from_ref;

use godot::classes::Node;
use godot::obj::Gd;
use godot::sys;
use once_cell::sync::Lazy;

use super::object::{BOOL_GETTER, Live, find_method};
use super::{ObjectId, engine, name};

struct Methods {
    class_tag: usize,
    can_process: usize,
    is_inside_tree: usize,
    /// Of the idle frame, then of the physics frame.
    delta_time: [usize; 2],
    get_parent: usize,
    get_owner: usize,
    get_child_count: usize,
    add_child: usize,
    remove_child: usize,
    queue_free: usize,
}

static METHODS: Lazy<Methods> = Lazy::new(|| {
    const NODE_GETTER: i64 = 3_160_264_692;
    let find = |method, hash| find_method(name!("Node"), method, hash);
    Methods {
        // SAFETY: the name is live.
        class_tag: unsafe { engine!(classdb_get_class_tag)(name!("Node").string_sys()) as usize },
        can_process: find(name!("can_process"), BOOL_GETTER),
        is_inside_tree: find(name!("is_inside_tree"), BOOL_GETTER),
        delta_time: [name!("get_process_delta_time"), name!("get_physics_process_delta_time")]
            .map(|method| find(method, 1_740_695_150)),
        get_parent: find(name!("get_parent"), NODE_GETTER),
        get_owner: find(name!("get_owner"), NODE_GETTER),
        get_child_count: find(name!("get_child_count"), 894_402_480),
        add_child: find(name!("add_child"), 3_863_233_950),
        remove_child: find(name!("remove_child"), 1_078_189_570),
        queue_free: find(name!("queue_free"), 3_218_959_716),
    }
});

impl ObjectId {
    #[inline]
    fn live_node(self) -> Option<Live> {
        // SAFETY: the object is live, and the tag is a class's.
        self.live().filter(|object| unsafe {
            !engine!(object_cast_to)(object.0, METHODS.class_tag as _).is_null()
        })
    }

    /// # Safety
    /// `method` must be a method of Node that takes `args` and returns an `R`.
    #[inline]
    unsafe fn on_node<R: Default>(self, method: usize, args: &[sys::GDExtensionConstTypePtr]) -> R {
        // SAFETY: the caller's promise.
        self.live_node().map(|node| unsafe { node.invoke(method, args) }).unwrap_or_default()
    }

    /// Like [`Self::get`], and several times as fast.
    #[inline]
    pub fn node(self) -> Option<Gd<Node>> {
        // SAFETY: the object is a live Node, and a Node has no reference count to keep.
        self.live_node().and_then(|node| unsafe {
            Gd::from_sys_init_opt(|place| place.cast::<sys::GDExtensionObjectPtr>().write(node.0))
        })
    }

    /// Unlike Godot's, this is quietly false outside the tree.
    #[inline]
    pub fn can_process(self) -> bool {
        // SAFETY: both return a bool.
        self.live_node().is_some_and(|node| unsafe {
            node.get(METHODS.is_inside_tree) && node.get(METHODS.can_process)
        })
    }

    /// The length of the current idle or physics frame.
    #[inline]
    pub fn delta_time(self, of_physics: bool) -> f64 {
        // SAFETY: both return a float.
        unsafe { self.on_node(METHODS.delta_time[usize::from(of_physics)], &[]) }
    }

    pub fn parent(self) -> Option<Self> {
        // SAFETY: it returns a Node or null.
        id_of(unsafe { self.on_node(METHODS.get_parent, &[]) })
    }

    pub fn owner(self) -> Option<Self> {
        // SAFETY: it returns a Node or null.
        id_of(unsafe { self.on_node(METHODS.get_owner, &[]) })
    }

    /// Whether this is a living Node without a parent.
    pub fn is_orphan(self) -> bool {
        self.parent().is_none() && self.exists()
    }

    pub fn has_children(self) -> bool {
        // SAFETY: it takes a bool and returns an int.
        unsafe { self.on_node::<i64>(METHODS.get_child_count, &[from_ref(&true).cast()]) > 0 }
    }

    pub fn add_child(self, child: Self) {
        let Some(child) = child.live_node() else { return };
        let args = [from_ref(&child.0).cast(), from_ref(&false).cast(), from_ref(&0_i64).cast()];
        // SAFETY: it takes a Node, a bool and an enum.
        unsafe { self.on_node(METHODS.add_child, &args) }
    }

    pub fn remove_child(self, child: Self) {
        let Some(child) = child.live_node() else { return };
        // SAFETY: it takes a Node.
        unsafe { self.on_node(METHODS.remove_child, &[from_ref(&child.0).cast()]) }
    }

    pub fn queue_free(self) {
        // SAFETY: it takes and returns nothing.
        unsafe { self.on_node(METHODS.queue_free, &[]) }
    }
}

fn id_of(node: sys::GDExtensionObjectPtr) -> Option<ObjectId> {
    (!node.is_null()).then(|| Live(node).id())
}
