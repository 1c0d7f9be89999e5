//! The order of steps within each change.

use std::sync::atomic::Ordering::Relaxed;

use super::{Change, Ending, Frame, Host, RUN_LIMIT, Stack, Step};

/// How many of a runaway's last changes are named.
const NAMED_CHANGES: usize = 6;

impl<S: Copy + PartialEq, V: Clone + Default> Stack<S, V> {
    /// Runs the waiting changes, and those that they ask for. The stack is held meanwhile.
    pub(super) fn run(&self, host: &impl Host<S, V>) {
        self.revise();
        let mut applied = 0;
        let mut latest_tops = Vec::new();
        while self.has_work.load(Relaxed) {
            self.has_work.store(false, Relaxed);
            self.settle(host);
            while let Some(change) = self.next_change() {
                applied += 1;
                if applied > RUN_LIMIT - NAMED_CHANGES {
                    latest_tops.extend(self.top());
                }
                if applied <= RUN_LIMIT {
                    self.apply(host, change);
                    self.settle(host);
                    continue;
                }
                if applied == RUN_LIMIT + 1 {
                    host.step(Step::Runaway(std::mem::take(&mut latest_tops)));
                }
                change.abandon(host);
            }
        }
    }

    fn next_change(&self) -> Option<Change<S, V>> {
        self.contents.lock().waiting.pop_front()
    }

    fn apply(&self, host: &impl Host<S, V>, change: Change<S, V>) {
        match change {
            Change::Push(state) => self.push(host, state, None, None),
            Change::Pop(result) => self.pop(host, result),
            Change::ReplaceTop(state) => self.end_top(host, Ending::Replace(state)),
            Change::End(state, ending) => {
                if let Some(unused) = self.note_ending(state, ending) {
                    unused.abandon(host);
                }
            }
            Change::Clear => self.pop_all(host),
            Change::Restore(blackboard, states) => {
                self.pop_all(host);
                host.step(Step::Blackboard(blackboard));
                for saved in states {
                    self.push(host, saved.state, Some(saved.data), saved.ending);
                }
            }
        }
    }

    /// Hands the ending back if the state has left or has one already.
    fn note_ending(&self, state: S, ending: Ending<S, V>) -> Option<Ending<S, V>> {
        let frames = &mut self.contents.lock().frames;
        match frames.iter_mut().rfind(|frame| frame.state == state) {
            Some(frame) if frame.ending.is_none() => frame.ending.replace(ending),
            _ => Some(ending),
        }
    }

    /// Ends the states on top that have asked to, reactivates the next, and announces it. Any of
    /// those steps may free a state, so it looks again after each.
    fn settle(&self, host: &impl Host<S, V>) {
        while !self.closed.load(Relaxed) {
            let mut contents = self.contents.lock();
            let (top, announced) =
                (contents.frames.last().map(|top| top.state), contents.announced);
            let step = match contents.frames.last_mut() {
                Some(Frame { ending: ending @ Some(_), .. }) => {
                    let ending = ending.take();
                    drop(contents);
                    ending.into_iter().for_each(|ending| self.end_top(host, ending));
                    continue;
                }
                Some(frame) if !frame.active => {
                    frame.active = true;
                    Step::Reactivated(frame.state)
                }
                _ if announced == top => return,
                _ => {
                    contents.announced = top;
                    Step::ActiveChanged(top)
                }
            };
            drop(contents);
            host.step(step);
        }
    }

    fn end_top(&self, host: &impl Host<S, V>, ending: Ending<S, V>) {
        match ending {
            Ending::Finish(result) => self.pop(host, result),
            Ending::Replace(successor) => {
                self.pop(host, V::default());
                self.push(host, successor, None, None);
            }
        }
    }

    fn push(
        &self,
        host: &impl Host<S, V>,
        state: S,
        data: Option<V>,
        ending: Option<Ending<S, V>>,
    ) {
        let is_possible = || !self.closed.load(Relaxed) && host.can_push(state);
        if is_possible()
            && let Some(covered) = self.deactivate_top()
        {
            host.step(Step::Deactivated(covered));
        }
        if !is_possible() {
            host.step(Step::Discard(state));
            return ending.into_iter().for_each(|ending| ending.abandon(host));
        }
        self.contents.lock().frames.push(Frame { state, ending, active: true, leaving: false });
        host.step(Step::Attach(state));
        host.step(data.map_or(Step::Pushed(state), |data| Step::Restored(state, data)));
        host.step(Step::AnnouncePush(state));
    }

    fn deactivate_top(&self) -> Option<S> {
        let frames = &mut self.contents.lock().frames;
        let top = frames.last_mut().filter(|top| top.active)?;
        top.active = false;
        Some(top.state)
    }

    fn pop(&self, host: &impl Host<S, V>, result: V) {
        let leaving = self.contents.lock().frames.last_mut().map(|top| {
            (top.active, top.leaving) = (false, true);
            (top.state, top.ending.take())
        });
        let Some((state, unused_ending)) = leaving else { return };
        unused_ending.into_iter().for_each(|ending| ending.abandon(host));
        host.step(Step::Popped(state, result.clone()));
        self.take_frame(state);
        host.step(Step::Detach(state));
        host.step(Step::AnnouncePop(state, result));
    }

    fn pop_all(&self, host: &impl Host<S, V>) {
        let asked_before = self.contents.lock().waiting.len();
        while self.top().is_some() {
            self.pop(host, V::default());
        }
        self.abandon_waiting(host, asked_before);
    }
}
