//! Keeps a changing preset's resources loaded, in the background. Each part shows its last good resource until a
//! better one arrives.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::Result;

use super::{Asset, Part, Request, Resource, Scene, Store, store::Reads};
use crate::{
    error_text::explain,
    job::{Job, Wake},
    preset::Preset,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Ready,
    Loading(f32),
    /// The user has stopped the load, so what was shown before stays.
    Stopped,
    Failed(String),
}

type Outcome = (Result<Asset>, Reads);

#[derive(Default)]
struct Place {
    shown: Option<(Request, Asset, Reads)>,
    running: Option<(Request, Job<Outcome>)>,
    failed: Option<(Request, String, Reads)>,
    /// What the user has chosen not to wait for. It is forgotten once anything else is wanted.
    stopped: Option<Request>,
    /// Whether a file has changed under what is shown.
    is_stale: bool,
}

pub struct Loader {
    store: Store,
    wake: Wake,
    places: HashMap<Part, Place>,
    notices: Vec<String>,
    revision: u64,
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Loader {
    pub fn new(store: &Store, wake: &Wake) -> Self {
        Self {
            store: store.clone(),
            wake: wake.clone(),
            places: HashMap::new(),
            notices: Vec::new(),
            revision: new_revision(),
        }
    }

    /// It changes whenever a resource arrives, and no two loaders ever share one, so it can key what is derived.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Moves the needed parts, and `extra` ones, toward the preset.
    pub fn follow(&mut self, preset: &Preset, extra: &[Part]) {
        let parts: Vec<_> = Part::needed(preset)
            .into_iter()
            .chain(extra.iter().copied())
            .collect();
        self.places.retain(|part, _| parts.contains(part));
        for part in parts {
            let Some(request) = part.request(preset) else {
                continue;
            };
            // Started beside its source, it would read the same file a second time.
            let source = part.source().and_then(|source| self.places.get(&source));
            let must_wait = |source: &Place| {
                source.running.is_some() && (source.shown.is_none() || !request.is_quick())
            };
            if source.is_some_and(must_wait) {
                continue;
            }
            // With nothing good to show, the part's default stands in for a file that failed.
            self.want(part, &request, || part.request(&preset.defaults()));
        }
    }

    pub fn want(
        &mut self,
        part: Part,
        wanted: &Request,
        stand_in: impl FnOnce() -> Option<Request>,
    ) {
        let place = self.places.entry(part).or_default();
        if let Some((request, job)) = place.running.take() {
            match job.poll() {
                Some(outcome) => {
                    self.notices.extend(job.progress.take_notices());
                    self.revision = new_revision();
                    place.receive(
                        request,
                        outcome.unwrap_or_else(|error| (Err(error), Reads::default())),
                        &mut self.notices,
                    );
                }
                None if request == *wanted
                    || request.is_quick()
                    || place.shown.is_none() && place.failed.is_some() =>
                {
                    place.running = Some((request, job));
                    return;
                }
                None => {}
            }
        }
        place.stopped.take_if(|stopped| stopped != wanted);
        if place.stopped.is_some() {
            return;
        }
        let draft = wanted.draft(self.store.draft_size());
        place
            .failed
            .take_if(|(request, ..)| request != wanted && draft.as_ref() != Some(request));
        let shows = |request: &Request| {
            !place.is_stale
                && place
                    .shown
                    .as_ref()
                    .is_some_and(|(shown, ..)| shown == request)
        };
        let next = match &place.failed {
            Some(_) if place.shown.is_none() => stand_in(),
            None if !shows(wanted) && self.store.cached(wanted).is_some() => Some(wanted.clone()),
            None if !shows(wanted) => draft.filter(|draft| !shows(draft)).or(Some(wanted.clone())),
            _ => None,
        };
        let Some(request) = next else { return };
        if let Some((asset, reads)) = self.store.cached(&request) {
            self.revision = new_revision();
            place.receive(request, (Ok(asset), reads), &mut self.notices);
            return (self.wake)();
        }
        let store = self.store.clone();
        let owned = request.clone();
        let load = move |progress: &_| {
            let mut reads = Reads::default();
            Ok((store.load(&owned, &mut reads, progress), reads))
        };
        place.running = Some((request, Job::spawn(&self.wake, load)));
    }

    /// Whether the part is loading something slow, and has something to show meanwhile.
    pub fn can_stop(&self, part: Part) -> bool {
        self.places.get(&part).is_some_and(|place| {
            let running = place.running.as_ref();
            place.shown.is_some() && running.is_some_and(|(request, _)| !request.is_quick())
        })
    }

    pub fn stop(&mut self, part: Part) {
        if let Some(place) = self.places.get_mut(&part) {
            place.stopped = place.running.take().map(|(request, _)| request);
        }
    }

    pub fn resume(&mut self, part: Part) {
        if let Some(place) = self.places.get_mut(&part) {
            place.stopped = None;
        }
    }

    /// The files to watch.
    pub fn paths(&self) -> impl Iterator<Item = &std::path::Path> {
        self.places
            .values()
            .filter_map(Place::reads)
            .flat_map(Reads::paths)
    }

    /// Reloads whatever has changed on disk.
    pub fn refresh(&mut self) {
        for place in self.places.values_mut() {
            if place.reads().is_some_and(|reads| !reads.are_current()) {
                if !place.is_stale {
                    // It may have read the old file.
                    place.running = None;
                }
                place.is_stale = true;
                place.failed = None;
            }
        }
    }

    fn asset(&self, part: Part) -> Option<&Asset> {
        Some(&self.places.get(&part)?.shown.as_ref()?.1)
    }

    pub fn resource<T: Resource>(&self, part: Part) -> Option<Arc<T>> {
        self.asset(part)?.shared()
    }

    pub fn status(&self, part: Part) -> Status {
        match self.places.get(&part) {
            Some(Place {
                failed: Some((_, message, _)),
                ..
            }) => Status::Failed(message.clone()),
            Some(Place {
                running: Some((_, job)),
                ..
            }) => Status::Loading(job.progress.fraction()),
            Some(Place {
                stopped: Some(_), ..
            }) => Status::Stopped,
            _ => Status::Ready,
        }
    }

    pub fn failures(&self) -> Vec<&str> {
        let failed = self
            .places
            .values()
            .filter_map(|place| place.failed.as_ref());
        failed.map(|(_, message, _)| message.as_str()).collect()
    }

    pub fn is_busy(&self) -> bool {
        self.places.values().any(|place| place.running.is_some())
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// `None` until every needed part has something to show.
    pub fn scene(&self, preset: &Preset) -> Option<Scene> {
        let assets: Option<Vec<_>> = Part::needed(preset)
            .into_iter()
            .map(|part| Some((part, self.asset(part)?.clone())))
            .collect();
        Some(Scene::new(preset, assets?.into_iter()))
    }
}

impl Place {
    fn reads(&self) -> Option<&Reads> {
        self.failed
            .as_ref()
            .map(|failed| &failed.2)
            .or(self.shown.as_ref().map(|shown| &shown.2))
    }

    fn receive(&mut self, request: Request, (result, reads): Outcome, notices: &mut Vec<String>) {
        // A file that changed during the load may already have been reported, so nobody else would notice.
        let is_current = reads.are_current();
        match result {
            Ok(asset) => {
                self.shown = Some((request, asset, reads));
                self.is_stale = !is_current;
            }
            Err(error) if !is_current => {
                log::debug!("loading again, since the file has changed: {error:#}")
            }
            Err(error) => {
                let kept = if self.shown.is_some() {
                    "; the last good version stays"
                } else {
                    ""
                };
                notices.push(format!("{}{kept}", explain(&error)));
                self.failed.get_or_insert((request, explain(&error), reads));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        fs,
        path::PathBuf,
        sync::{Arc, Mutex},
        time::Duration,
    };

    use super::*;
    use crate::{
        cubemap::{Map, generate},
        job::{Progress, lock},
        preset::{FilePath, MapRole, MapSource, Rainbow, StoneSource},
        scene::{BakeRequest, Baker},
    };

    /// A double pyramid with twice that many facets.
    fn design(sides: usize) -> String {
        let teeth: String = (0..sides).map(|tooth| format!(" {tooth}")).collect();
        format!("g {sides}\na 45 1{teeth}\na -45 1{teeth}")
    }

    /// During the first full bake, it replaces the stone's file.
    struct SwappingBaker {
        path: PathBuf,
        /// Of the stone in each full bake.
        facet_counts: Arc<Mutex<Vec<usize>>>,
    }

    impl Baker for SwappingBaker {
        fn bake(&self, scene: &Scene, bake: &BakeRequest, _: &Progress) -> Result<Map> {
            if bake.samples > 1 {
                let mut counts = lock(&self.facet_counts);
                if counts.is_empty() {
                    fs::write(&self.path, design(6))?;
                }
                counts.push(scene.asset::<crate::geometry::Stone>().unwrap().facet_count);
            }
            Ok(generate::rainbow(&Rainbow::default()))
        }

        fn draft_size(&self) -> u32 {
            8
        }
    }

    #[test]
    fn a_stone_that_is_replaced_during_its_bake_is_baked_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("stone.asc");
        fs::write(&path, design(4)).unwrap();
        let mut preset = Preset::default();
        let diamond = preset.diamond_mut().unwrap();
        diamond.stone = StoneSource::File(FilePath(path.clone()));
        diamond.refract_map.source = MapSource::Baked;
        let request = Part::Map(MapRole::Refract).request(&preset).unwrap();

        let facet_counts = Arc::<Mutex<Vec<usize>>>::default();
        let store = Store::new(SwappingBaker {
            path,
            facet_counts: facet_counts.clone(),
        });
        let mut loader = Loader::new(&store, &(Arc::new(|| ()) as Wake));
        loop {
            loader.want(Part::Map(MapRole::Refract), &request, || None);
            if !loader.is_busy() {
                break;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        assert_eq!(*lock(&facet_counts), [8, 12]);
    }

    #[test]
    fn two_loaders_never_share_a_revision() {
        let store = Store::new(SwappingBaker {
            path: PathBuf::new(),
            facet_counts: Arc::default(),
        });
        let wake: Wake = Arc::new(|| ());
        let [first, second] = [(); 2].map(|()| Loader::new(&store, &wake).revision());
        assert_ne!(first, second);
    }
}
