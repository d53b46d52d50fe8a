//! Long work: progress, cancel and notices, the same in the window and the terminal.

mod time_left;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};

use self::time_left::{Estimate, Forecast, TimeLeft};

#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// The context of a [`Cancelled`] that came after some work was kept. It says what the user has.
#[derive(Debug)]
pub struct PartlyDone(pub String);

impl std::fmt::Display for PartlyDone {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    fraction_bits: AtomicU32,
    first_report: std::sync::OnceLock<Instant>,
    time_left: Mutex<TimeLeft>,
    notices: Mutex<Vec<String>>,
}

/// The handle that work reports through. It covers a span of the whole job.
#[derive(Clone)]
pub struct Progress {
    shared: Arc<Shared>,
    start: f32,
    length: f32,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            shared: Arc::default(),
            start: 0.0,
            length: 1.0,
        }
    }
}

impl Progress {
    pub fn span(&self, from: f32, to: f32) -> Self {
        Self {
            shared: self.shared.clone(),
            start: self.start + self.length * from,
            length: self.length * (to - from),
        }
    }

    /// One of `count` equal spans.
    pub fn part(&self, index: usize, count: usize) -> Self {
        self.span(
            index as f32 / count as f32,
            (index + 1) as f32 / count as f32,
        )
    }

    /// Fails once the job is cancelled.
    pub fn report(&self, fraction: f32) -> Result<()> {
        let spent = self.first_report().elapsed();
        // The bits of positive floats sort as the floats do, so the bar never runs backward.
        self.shared
            .fraction_bits
            .fetch_max((self.start + self.length * fraction).to_bits(), Relaxed);
        lock(&self.shared.time_left).note(spent, self.fraction(), self.start + self.length);
        if self.shared.cancelled.load(Relaxed) {
            Err(Cancelled.into())
        } else {
            Ok(())
        }
    }

    /// Says when this span will be over, or that this cannot be told yet. It is for work whose bar is no measure of time.
    pub fn forecast(&self, end: Option<Instant>) {
        lock(&self.shared.time_left).forecast = Some(Forecast {
            fraction: self.start + self.length,
            time: end.map(|end| end - self.first_report()),
        });
    }

    fn first_report(&self) -> Instant {
        *self.shared.first_report.get_or_init(Instant::now)
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction_bits.load(Relaxed))
    }

    /// It is `None` in the job's first moments.
    pub fn time_left(&self) -> Option<Estimate> {
        let spent = self.shared.first_report.get()?.elapsed();
        lock(&self.shared.time_left).at(spent, self.fraction())
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Something the user should know that does not stop the work.
    pub fn notice(&self, text: impl Into<String>) {
        let text = text.into();
        let mut notices = lock(&self.shared.notices);
        if !notices.contains(&text) {
            notices.push(text);
        }
    }

    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.shared.notices))
    }
}

/// Locks data that stays valid even if another thread panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}

thread_local! {
    static CATCHING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Turns a panic in a decoder or a driver into an error.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = CATCHING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("{}", text.unwrap_or("an unknown fault")))
    })
}

/// Keeps the panics that `catch_panic` reports as errors from being printed as well.
pub fn silence_caught_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !CATCHING.get()
            || std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value == "full")
        {
            print(info);
        }
    }));
}

/// Tells the window that there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Work on a thread of its own. Dropping it cancels the work.
pub struct Job<T> {
    pub progress: Progress,
    result: mpsc::Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(wake: &Wake, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Progress::default();
        let (sender, result) = mpsc::channel();
        let handle = progress.clone();
        let wake = wake.clone();
        std::thread::spawn(move || {
            if sender.send(catch_panic(|| work(&handle))).is_ok() {
                wake();
            }
        });
        Self { progress, result }
    }

    /// The result, once.
    pub fn poll(&self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }

    pub fn wait(&self, at_most: Duration) -> Option<Result<T>> {
        self.result.recv_timeout(at_most).ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
