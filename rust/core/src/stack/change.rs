//! The words in which a stack is asked for changes, and tells its host what to do.

/// How a state has asked to end.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending<S, V> {
    /// By a pop, with this result.
    Finish(V),
    /// By giving its place to this state.
    Replace(S),
}

/// One state of a saved stack.
#[derive(Clone, Debug)]
pub struct Restored<S, V> {
    /// The state, made anew.
    pub state: S,
    /// What it saved.
    pub data: V,
    /// The ending that it was waiting for.
    pub ending: Option<Ending<S, V>>,
}

/// A request. The stack pushes or discards every new state that it is given.
#[derive(Clone, Debug)]
pub enum Change<S, V> {
    /// Covers the top with this state.
    Push(S),
    /// Pops the top, with this result.
    Pop(V),
    /// Pops the top, if any, and pushes this state without reactivating the one beneath.
    ReplaceTop(S),
    /// Ends this state when it is on top. Only its first ending counts.
    End(S, Ending<S, V>),
    /// Pops everything.
    Clear,
    /// Pops everything, takes this blackboard and pushes these states.
    Restore(V, Vec<Restored<S, V>>),
}

/// The two hooks of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tick {
    /// For each state.
    Every,
    /// For the top state.
    Top,
}

/// One thing for the host to do. The state may have been freed by an earlier step.
#[derive(Clone, Debug, PartialEq)]
pub enum Step<S, V> {
    /// Make the state a child.
    Attach(S),
    /// Call its hook for a push.
    Pushed(S),
    /// Call its hook for a restore, with its data.
    Restored(S, V),
    /// Tell others of the push.
    AnnouncePush(S),
    /// Call its hook for being covered.
    Deactivated(S),
    /// Call its hook for being uncovered.
    Reactivated(S),
    /// Note the result and call its hook for a pop.
    Popped(S, V),
    /// Remove it from its parent and free it.
    Detach(S),
    /// Tell others of the pop and its result.
    AnnouncePop(S, V),
    /// Tell others that this state is now on top.
    ActiveChanged(Option<S>),
    /// Free a state that will get no more steps.
    Discard(S),
    /// Take this blackboard.
    Blackboard(V),
    /// Report that changes kept causing changes. These states were the latest on top.
    Runaway(Vec<S>),
}

/// The world of the states.
pub trait Host<S, V> {
    /// Whether a state that waited for its push is still fit for it.
    fn can_push(&self, state: S) -> bool;
    /// Does the step.
    fn step(&self, step: Step<S, V>);
}

impl<S, V> Ending<S, V> {
    pub(super) fn abandon(self, host: &impl Host<S, V>) {
        if let Self::Replace(successor) = self {
            host.step(Step::Discard(successor));
        }
    }
}

impl<S, V> Restored<S, V> {
    /// Discards the states that were made for a restore that does not happen.
    pub fn abandon(self, host: &impl Host<S, V>) {
        host.step(Step::Discard(self.state));
        self.ending.into_iter().for_each(|ending| ending.abandon(host));
    }
}

impl<S, V> Change<S, V> {
    pub(super) fn abandon(self, host: &impl Host<S, V>) {
        match self {
            Self::Push(state) | Self::ReplaceTop(state) => host.step(Step::Discard(state)),
            Self::End(_, ending) => ending.abandon(host),
            Self::Restore(_, states) => states.into_iter().for_each(|state| state.abandon(host)),
            Self::Pop(_) | Self::Clear => {}
        }
    }
}
