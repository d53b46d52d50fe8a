//! Work that has been handed to the device: whether it is done, and how long it took.

use std::{
    cell::Cell,
    sync::{Arc, Condvar, Mutex, PoisonError, mpsc},
    thread::ThreadId,
    time::{Duration, Instant},
};

use crate::job::lock;

/// Beside a window, the device is asked this often whether work is done. It is also how exactly that work is timed.
const POLL_INTERVAL: Duration = Duration::from_micros(400);

thread_local! {
    static POLLS: Cell<u64> = const { Cell::new(0) };
}

/// A thread calls this before each time that it polls a device.
pub(super) fn count_poll() {
    POLLS.set(POLLS.get() + 1);
}

/// When something was seen to have happened on the device, and by which poll.
#[derive(Clone, Copy)]
struct Sighting {
    time: Instant,
    poll: (ThreadId, u64),
}

impl Sighting {
    fn now() -> Self {
        Self {
            time: Instant::now(),
            poll: (std::thread::current().id(), POLLS.get()),
        }
    }
}

/// No thread can poll while the window presents a frame. A start that one poll saw together with the end may lie long before,
/// and work that seemed to take no time would be followed by a slice that freezes the window.
fn time_taken(submitted: Instant, started: Option<Sighting>, ended: Sighting) -> Duration {
    let started = started.filter(|started| started.poll != ended.poll);
    ended.time - started.map_or(submitted, |started| started.time)
}

#[derive(Default)]
struct State {
    /// When the work ahead of it in the queue was seen to end. The wait behind that work is not its cost.
    started: Option<Sighting>,
    took: Option<Duration>,
    when_done: Option<Box<dyn FnOnce() + Send>>,
}

#[derive(Clone)]
pub struct Submission {
    /// The submission that is ahead of it in the queue, and its own.
    pub(super) indices: [Option<wgpu::SubmissionIndex>; 2],
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Submission {
    /// `record` is given the time that the work took, on whichever thread polls the device next after it has ended.
    pub(super) fn new(
        queue: &wgpu::Queue,
        commands: wgpu::CommandBuffer,
        ahead: Option<wgpu::SubmissionIndex>,
        record: impl FnOnce(Duration) + Send + 'static,
    ) -> Self {
        let shared = Arc::<(Mutex<State>, Condvar)>::default();
        let submitted = Instant::now();
        let at_start = shared.clone();
        queue.on_submitted_work_done(move || lock(&at_start.0).started = Some(Sighting::now()));
        let at_end = shared.clone();
        commands.on_submitted_work_done(move || {
            let mut state = lock(&at_end.0);
            let took = time_taken(submitted, state.started, Sighting::now());
            record(took);
            state.took = Some(took);
            at_end.1.notify_all();
        });
        Self {
            indices: [ahead, Some(queue.submit([commands]))],
            shared,
        }
    }

    /// It is `None` until the work is done.
    pub fn took(&self) -> Option<Duration> {
        lock(&self.shared.0).took
    }

    /// Calls `wake` once the work is done, which may be now. Only a device with a [`Poller`] calls it later.
    pub fn when_done(&self, wake: impl FnOnce() + Send + 'static) {
        let mut state = lock(&self.shared.0);
        if state.took.is_none() {
            state.when_done = Some(Box::new(wake));
        } else {
            drop(state);
            wake();
        }
    }

    /// Sleeps until another thread has seen the work end, or for `at_most`. Returns whether it has ended.
    pub(super) fn sleep(&self, at_most: Duration) -> bool {
        let (state, ended) = &*self.shared;
        let waited = ended.wait_timeout_while(lock(state), at_most, |state| state.took.is_none());
        waited
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .took
            .is_some()
    }
}

/// A thread that polls the device while there is work on it, so that no other thread has to wait inside wgpu.
#[derive(Clone)]
pub struct Poller(mpsc::Sender<Submission>);

impl Poller {
    /// `poll` returns whether the device still works. The thread ends with the last clone of its poller.
    pub(super) fn spawn(poll: impl Fn() -> bool + Send + 'static) -> Self {
        let (sender, submissions) = mpsc::channel::<Submission>();
        std::thread::spawn(move || {
            for submission in submissions {
                while poll() && !submission.sleep(POLL_INTERVAL) {}
                let wake = lock(&submission.shared.0).when_done.take();
                if let Some(wake) = wake {
                    wake();
                }
            }
        });
        Self(sender)
    }

    pub(super) fn watch(&self, submission: &Submission) {
        self.0
            .send(submission.clone())
            .expect("the thread outlives its poller");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_counts_only_if_an_earlier_poll_saw_it() {
        let submitted = Instant::now();
        let seen_after = |ms| Sighting {
            time: submitted + Duration::from_millis(ms),
            ..Sighting::now()
        };
        let started = Some(seen_after(295));
        let took = |ended| time_taken(submitted, started, ended).as_millis();
        assert_eq!(took(seen_after(300)), 300);
        count_poll();
        assert_eq!(took(seen_after(300)), 5);
    }
}
