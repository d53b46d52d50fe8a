//! Notices when a file changes. It polls, which also works on network drives and across a paint program's
//! write-and-rename, and costs a few `stat` calls a second.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::{
    files::{self, Stamp},
    job::{Wake, lock},
};

const INTERVAL: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Shared {
    paths: Vec<PathBuf>,
    has_news: bool,
}

pub struct Watcher(Arc<Mutex<Shared>>);

impl Watcher {
    pub fn new(wake: &Wake) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let weak = Arc::downgrade(&shared);
        let wake = wake.clone();
        std::thread::spawn(move || {
            let mut last = HashMap::<PathBuf, Stamp>::new();
            let mut reported = HashMap::new();
            while let Some(shared) = weak.upgrade() {
                let paths = lock(&shared).paths.clone();
                let now: HashMap<_, _> = paths
                    .into_iter()
                    .map(|path| (path.clone(), files::stamp(&path)))
                    .collect();
                // Only once the files have stood still for a round, so that one being written is not read half done.
                if now == last && now != reported {
                    reported.clone_from(&now);
                    lock(&shared).has_news = true;
                    wake();
                }
                last = now;
                drop(shared);
                std::thread::sleep(INTERVAL);
            }
        });
        Self(shared)
    }

    /// Watches these from now on. Returns whether any may have changed since the last call.
    pub fn watch(&self, paths: Vec<PathBuf>) -> bool {
        let mut shared = lock(&self.0);
        shared.paths = paths;
        std::mem::take(&mut shared.has_news)
    }
}
