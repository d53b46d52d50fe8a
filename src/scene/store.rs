//! Loads resources, and remembers them for as long as their files stay the same.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, bail};

use super::{Asset, BakeRequest, Bitmap, LoadedMap, Part, Request, Resource, Scene, Texels, art};
use crate::{
    cubemap::{
        Map, filter, generate, grade, lamps, read,
        read::Origin,
        skylight::{self, Skylight},
    },
    files::{self, Stamp},
    job::{Progress, lock},
    picture::{self, color::luminance},
    preset::{ColorSpace, ImageRole, ImageSource, MapSource, Preset, Slot},
};

/// Renders baked maps. The renderer supplies it, so that loading need not know the GPU.
pub trait Baker: Send + Sync {
    fn bake(&self, scene: &Scene, bake: &BakeRequest, progress: &Progress) -> Result<Map>;

    /// The largest face that it bakes within a frame or so.
    fn draft_size(&self) -> u32;
}

/// The files that a load read or looked for, as they were just before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reads(Vec<(PathBuf, Stamp)>);

impl Reads {
    pub fn note(&mut self, path: &Path) {
        self.0.push((path.to_owned(), files::stamp(path)));
    }

    pub fn are_current(&self) -> bool {
        self.0
            .iter()
            .all(|(path, stamp)| files::stamp(path) == *stamp)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }
}

struct Entry {
    request: Request,
    asset: Asset,
    reads: Reads,
}

/// Resources that no scene uses are kept up to these limits, which makes undo and switching presets instant.
const SPARE_BYTES: usize = 128 << 20;
const SPARE_ENTRIES: usize = 24;

#[derive(Clone)]
pub struct Store {
    /// The latest used comes last.
    entries: Arc<Mutex<Vec<Entry>>>,
    baker: Arc<dyn Baker>,
}

impl Store {
    pub fn new(baker: impl Baker + 'static) -> Self {
        Self {
            entries: Arc::default(),
            baker: Arc::new(baker),
        }
    }

    pub fn draft_size(&self) -> u32 {
        self.baker.draft_size()
    }

    /// Loads what the preset's picture needs, and waits for it.
    pub fn scene(&self, preset: &Preset, progress: &Progress) -> Result<Scene> {
        self.scene_reading(preset, &mut Reads::default(), progress)
    }

    /// The same, and notes the files that it reads.
    pub fn scene_reading(
        &self,
        preset: &Preset,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Scene> {
        self.scene_adjusted(preset, |_| {}, reads, progress)
    }

    /// As [`Self::scene`], but with drafts of large bakes, which without a GPU take a minute or more.
    pub fn draft_scene(&self, preset: &Preset, progress: &Progress) -> Result<Scene> {
        let draft = |request: &mut Request| request.draft_large_bake(self.draft_size());
        self.scene_adjusted(preset, draft, &mut Reads::default(), progress)
    }

    fn scene_adjusted(
        &self,
        preset: &Preset,
        adjust: impl Fn(&mut Request),
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Scene> {
        let parts = Part::needed(preset);
        let mut assets = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            if let Some(mut request) = part.request(preset) {
                adjust(&mut request);
                assets.push((
                    *part,
                    self.load(&request, reads, &progress.part(index, parts.len()))?,
                ));
            }
        }
        Ok(Scene::new(preset, assets.into_iter()))
    }

    /// Reads every file that the preset names, whether or not its picture uses it. Returns the files read.
    pub fn check_files(&self, preset: &Preset, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut reads = Reads::default();
        for part in Part::all() {
            if let Some(request) = part.file(preset).and(part.request(preset)) {
                self.load(&request, &mut reads, progress)?;
            }
            let edits = if let Part::Map(role) = part {
                preset.slot(role).map_or(&[][..], |slot| &slot.faces)
            } else {
                &[]
            };
            for path in edits.iter().filter_map(|edit| edit.file.as_ref()) {
                reads.note(&path.0);
                read::read_face(&path.0, ColorSpace::Auto, progress)?;
            }
        }
        Ok(reads.paths().map(Path::to_owned).collect())
    }

    pub fn map(&self, request: &Request, progress: &Progress) -> Result<Arc<LoadedMap>> {
        self.get::<LoadedMap>(request, &mut Reads::default(), progress)
    }

    /// As [`Self::load`], for a request whose type of resource is known.
    pub fn get<T: Resource>(
        &self,
        request: &Request,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Arc<T>> {
        let resource = self.load(request, reads, progress)?.shared();
        resource.with_context(|| format!("{request:?} gives no {}", std::any::type_name::<T>()))
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        lock(&self.entries)
            .iter()
            .map(|entry| entry.asset.bytes())
            .sum()
    }

    /// Lets go of what was made from a file and is not in use, for work that will not come back to it.
    pub fn forget(&self, file: &Path) {
        let is_from_it = |entry: &Entry| {
            entry
                .reads
                .paths()
                .any(|path| files::resolve(path) == files::resolve(file))
        };
        lock(&self.entries).retain(|entry| entry.asset.is_in_use() || !is_from_it(entry));
    }

    pub fn cached(&self, request: &Request) -> Option<(Asset, Reads)> {
        let mut entries = lock(&self.entries);
        let index = entries.iter().position(|entry| entry.request == *request)?;
        let entry = Some(entries.remove(index)).filter(|entry| entry.reads.are_current())?;
        let found = (entry.asset.clone(), entry.reads.clone());
        entries.push(entry);
        Some(found)
    }

    /// Adds to `reads` even when it fails, so that the caller can wait for the file to be mended.
    pub fn load(&self, request: &Request, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        if let Some((asset, known)) = self.cached(request) {
            reads.0.extend(known.0);
            return Ok(asset);
        }
        let mut own = Reads::default();
        let made = self.make(request, &mut own, progress);
        reads.0.extend(own.0.iter().cloned());
        let asset = made?;
        let mut entries = lock(&self.entries);
        entries.retain(|entry| entry.request != *request);
        entries.push(Entry {
            request: request.clone(),
            asset: asset.clone(),
            reads: own,
        });
        let mut bytes = 0_usize;
        let mut count = 0_usize;
        entries.reverse();
        entries.retain(|entry| {
            if entry.asset.is_in_use() {
                return true;
            }
            bytes += entry.asset.bytes();
            count += 1;
            // The latest stays whatever its size: it is usually the source of what was just made.
            count == 1 || (bytes <= SPARE_BYTES && count <= SPARE_ENTRIES)
        });
        entries.reverse();
        Ok(asset)
    }

    fn make(&self, request: &Request, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let first_half = progress.span(0.0, 0.5);
        let second_half = progress.span(0.5, 1.0);
        let made = |format: &str| Origin {
            format: format.into(),
            ..Origin::default()
        };
        let (map, origin) = match request {
            Request::MapFile {
                path,
                layout,
                order,
                color_space,
            } => read::read(
                &path.0,
                *layout,
                *order,
                *color_space,
                &mut |path| reads.note(path),
                progress,
            )?,
            Request::Generated(source) => (generated(source)?, made("built in, float")),
            Request::BrightAreas { environment, areas } => {
                let environment = self.get::<LoadedMap>(environment, reads, &first_half)?;
                (
                    generate::bright_areas(&environment.map, areas, &second_half)?,
                    made("derived, float"),
                )
            }
            Request::Bake(bake) => {
                let scene = self.scene_reading(&bake.preset, reads, &progress.span(0.0, 0.1))?;
                (
                    self.baker.bake(&scene, bake, &progress.span(0.1, 1.0))?,
                    made("baked, float"),
                )
            }
            Request::Rearranged {
                map,
                edits,
                color_space,
            } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                let replacement = |path: &Path| {
                    reads.note(path);
                    read::read_face(path, *color_space, &second_half)
                };
                (
                    Map::Cube(grade::with_face_edits(
                        &source.map,
                        edits,
                        replacement,
                        &second_half,
                    )?),
                    source.origin.clone(),
                )
            }
            Request::Blurred { map, radius_deg } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                (
                    Map::Cube(filter::blurred(&source.map, *radius_deg, &second_half)?),
                    source.origin.clone(),
                )
            }
            Request::Small { map } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                let panorama = source
                    .map
                    .to_small_panorama(skylight::FACE_SIZE, &second_half)?;
                (Map::Panorama(panorama), source.origin.clone())
            }
            Request::WithLamps {
                map,
                lamps,
                surroundings,
                least_size,
            } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                let mut lit = if source.map.face_size() < *least_size {
                    Map::Panorama(source.map.to_panorama(
                        *least_size,
                        0.0,
                        &second_half.part(0, 2),
                    )?)
                } else {
                    source.map.clone()
                };
                lamps::paint(&mut lit, lamps, *surroundings, &second_half.part(1, 2))?;
                (lit, source.origin.clone())
            }
            Request::Skylight { small_map, curves } => {
                let source = self.get::<LoadedMap>(small_map, reads, progress)?;
                let graded = with_curves(&source.map, curves);
                return Ok(Asset::new(Skylight::of(&graded.images()[0])));
            }
            Request::Mip { map, level } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                let top = source
                    .map
                    .to_cube(source.map.face_size(), 0.0, &second_half)?;
                (
                    Map::Cube((0..*level).fold(top, |cube, _| filter::halved(&cube))),
                    source.origin.clone(),
                )
            }
            Request::Probe { map, side, curves } => {
                let source = self.get::<LoadedMap>(map, reads, &first_half)?;
                let graded = with_curves(&source.map, curves);
                let cube = graded.to_cube(*side as usize, 0.0, &second_half)?;
                (Map::Cube(cube), source.origin.clone())
            }
            Request::Image {
                role,
                source,
                is_data,
            } => {
                return bitmap(*role, source, *is_data, reads, progress).map(Asset::new);
            }
            Request::Recipe(recipe) => return recipe.make(self, reads, progress),
        };
        Ok(Asset::new(LoadedMap::new(map, origin)))
    }
}

fn with_curves<'a>(map: &'a Map, curves: &Slot) -> Cow<'a, Map> {
    let mut graded = Cow::Borrowed(map);
    if grade::has_curves(curves) {
        grade::apply(graded.to_mut(), curves);
    }
    graded
}

fn generated(source: &MapSource) -> Result<Map> {
    Ok(match source {
        MapSource::Studio => generate::studio(),
        MapSource::Sunset => generate::sunset(),
        MapSource::Night => generate::night(),
        MapSource::Sparkle => generate::sparkle(),
        MapSource::Dome(dome) => generate::dome(dome),
        MapSource::Interior => generate::interior(),
        MapSource::Lights(lights) => generate::lights(lights),
        MapSource::Rainbow(rainbow) => generate::rainbow(rainbow),
        other => bail!("{other:?} is not a built-in map"),
    })
}

fn bitmap(
    role: ImageRole,
    source: &ImageSource,
    is_data: bool,
    reads: &mut Reads,
    progress: &Progress,
) -> Result<Bitmap> {
    let path = match source {
        ImageSource::BuiltIn(index) => return Ok(art::built_in(role, *index, is_data)),
        ImageSource::File(path) => &path.0,
    };
    reads.note(path);
    let raw = picture::read::read(path, &|_, _| Ok(()), progress)?;
    let texels = match (is_data, raw.is_srgb) {
        (true, _) => Texels::Data8,
        (false, true) => Texels::Srgb8,
        (false, false) => Texels::Half,
    };
    let mut image = raw.into_linear(
        if is_data {
            ColorSpace::Linear
        } else {
            ColorSpace::Auto
        },
        true,
        path,
        progress,
    );
    if role == ImageRole::Shadow && image.is_opaque() {
        image.pixels.iter_mut().for_each(|pixel| {
            *pixel = glam::Vec4::W * (1.0 - luminance(pixel.truncate())).max(0.0)
        });
    }
    Ok(Bitmap::new(&image, texels))
}
