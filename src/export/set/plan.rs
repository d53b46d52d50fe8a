//! What a set makes of each of its inputs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::UVec2;

use super::names::{self, Taken};
use crate::{
    export::picture::PictureRequest,
    files,
    material::opening::{self, Changes},
    preset::{Dressed, Preset, STANDARD_VIEWS},
    scene::{Scene, Store},
};

#[derive(Clone, Debug, PartialEq)]
pub enum SetInput {
    /// A preset's or a model's path, or a shipped preset's name.
    Named(PathBuf),
    /// A preset as it is being edited, with the name for its pictures.
    Open(String, Box<Preset>),
}

impl SetInput {
    /// A shipped preset's bare name stands for that preset, even beside the folder that it was exported to.
    pub fn is_folder(path: &std::path::Path) -> bool {
        path.is_dir() && crate::preset::shipped::names().all(|name| path.as_os_str() != name)
    }

    /// A folder stands for its presets and models, in the order of their names.
    pub fn among(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in paths {
            if !Self::is_folder(path) {
                inputs.push(Self::Named(path.clone()));
                continue;
            }
            let found = Self::files_in(path).with_context(|| path.display().to_string())?;
            ensure!(
                !found.is_empty(),
                "{}: there is no preset or model in this folder",
                path.display()
            );
            inputs.extend(found.into_iter().map(Self::Named));
        }
        Ok(inputs)
    }

    fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let entries = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<Result<Vec<_>>>()?;
        // Hidden files include the `._` twins that macOS leaves on other disks.
        paths.retain(|path| Self::could_be(path) && !files::name(path).starts_with('.'));
        paths.sort();
        Ok(paths)
    }

    /// Whether a file's name is that of a preset or a model.
    pub fn could_be(path: &Path) -> bool {
        path.is_file() && (files::extension(path) == "ron" || opening::is_model(path))
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Named(path) => Some(path.as_path()).filter(|path| path.is_file()),
            Self::Open(..) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetRequest {
    pub inputs: Vec<SetInput>,
    pub changes: Changes,
    /// Its path is a pattern for the pictures' names.
    pub picture: PictureRequest,
    /// Whether the picture's size overrules the sizes of the presets.
    pub has_own_size: bool,
    /// If it is empty, `{view}` stands for each preset's own list.
    pub views: Vec<String>,
    pub all_variants: bool,
    pub fit: bool,
    pub atlas: Option<PathBuf>,
    pub table: Option<PathBuf>,
}

/// One input, in each variant and from each view.
pub struct Plan {
    pub name: String,
    pub variants: Vec<Dressed>,
    pub views: Vec<String>,
    /// The largest comes first.
    pub sizes: Vec<UVec2>,
}

impl SetRequest {
    /// One picture of each input, as it is.
    pub fn new(inputs: Vec<SetInput>, picture: PictureRequest) -> Self {
        Self {
            inputs,
            changes: Changes::default(),
            picture,
            has_own_size: true,
            views: Vec::new(),
            all_variants: false,
            fit: false,
            atlas: None,
            table: None,
        }
    }

    /// What `{name}` stands for, by input.
    pub fn names(&self) -> Vec<String> {
        let mut taken = Taken::default();
        let name = |input: &SetInput| match input {
            SetInput::Named(path) => taken.name(&files::stem(path)),
            SetInput::Open(name, _) => taken.name(name),
        };
        self.inputs.iter().map(name).collect()
    }

    /// The same set, with the preset that is being edited as it is now.
    pub fn following(&self, preset: &Preset) -> Self {
        let mut request = self.clone();
        for input in &mut request.inputs {
            if let SetInput::Open(_, own) = input {
                (**own).clone_from(preset);
            }
        }
        request
    }

    pub fn wants_variants(&self) -> bool {
        self.all_variants || names::has(&self.picture.path, names::VARIANT)
    }

    /// The files that it may replace. Pictures that a stopped run of it has made are not among them.
    pub fn endangered(&self) -> Vec<PathBuf> {
        let pattern = self.pattern([self.wants_variants(), self.views.len() > 1]);
        let mut paths: Vec<_> = self
            .names()
            .iter()
            .flat_map(|name| names::existing(&pattern, name))
            .collect();
        let journal = super::journal::Journal::beside(&self.picture.path);
        paths.retain(|path| !journal.lists(path));
        paths.extend(
            self.atlas
                .iter()
                .flat_map(|path| super::atlas::paths(path))
                .chain(self.table.clone()),
        );
        paths.sort();
        paths.dedup();
        paths
    }

    /// With the placeholders that tell its pictures apart.
    fn pattern(&self, [has_variants, has_views]: [bool; 2]) -> PathBuf {
        names::completed(
            &self.picture.path,
            [self.inputs.len() > 1, has_variants, has_views, false],
        )
    }

    pub(super) fn plan(&self, input: &SetInput, name: String, store: &Store) -> Result<Plan> {
        let preset = match input {
            SetInput::Named(path) => self.changes.open(path, store)?,
            SetInput::Open(_, preset) => self.changes.applied((**preset).clone(), None, store)?,
        };
        let views = match (
            self.views.is_empty(),
            names::has(&self.picture.path, names::VIEW),
        ) {
            (false, _) => self.views.clone(),
            (true, true) if !preset.pictures.views.is_empty() => preset.pictures.views.clone(),
            (true, _) => vec![STANDARD_VIEWS[0].into()],
        };
        for view in &views {
            preset.view(view)?;
        }
        let mut sizes: Vec<_> = preset
            .pictures
            .sizes
            .iter()
            .map(|side| UVec2::splat(*side))
            .collect();
        if self.has_own_size || sizes.is_empty() {
            sizes = vec![self.picture.size];
        }
        sizes.sort_by_key(|size| std::cmp::Reverse(size.x));
        sizes.dedup();
        if !names::has(&self.picture.path, names::SIZE) {
            sizes.truncate(1);
        }
        let variants = if self.wants_variants() {
            preset.in_every_variant()?
        } else {
            vec![Dressed {
                name: String::new(),
                preset,
            }]
        };
        let is_alone = self.inputs.len() == 1 && self.changes.template.is_none();
        ensure!(
            !(self.all_variants && is_alone && variants[0].name.is_empty()),
            "this preset has no variants; give a jewel's materials some"
        );
        Ok(Plan {
            name,
            variants,
            views,
            sizes,
        })
    }

    /// The file of each size of one picture.
    pub(super) fn paths(
        &self,
        plan: &Plan,
        variant: &str,
        view: &str,
        taken: &mut Taken,
    ) -> Vec<PathBuf> {
        let pattern = self.pattern([self.wants_variants(), plan.views.len() > 1]);
        let [variant, view] = [variant, view].map(|text| {
            if text.is_empty() {
                String::new()
            } else {
                files::safe_stem_within(text, usize::MAX)
            }
        });
        let path = |size: &UVec2| {
            taken.path(names::filled(
                &pattern,
                [&plan.name, &variant, &view, &size.x.to_string()],
            ))
        };
        plan.sizes.iter().map(path).collect()
    }

    pub(super) fn is_transparent(&self, preset: &Preset) -> bool {
        self.picture.transparent || preset.pictures.transparent
    }

    /// The scene from one of its views, in a picture of this size.
    pub(super) fn seen_from(&self, scene: &Scene, view: &str, size: UVec2) -> Result<Scene> {
        let mut seen = scene.at(self.picture.time_s);
        let mut camera = scene.preset.view(view)?;
        let pictures = &scene.preset.pictures;
        if self.fit || pictures.fit {
            let edge = if self.is_transparent(&scene.preset) {
                pictures.outline + 0.7 * pictures.glow
            } else {
                0.0
            };
            camera.fit(
                &scene.preset.material.outline(&seen),
                size.x as f32 / size.y as f32,
                pictures.margin + edge,
            );
        }
        seen.preset.camera = camera;
        Ok(seen)
    }
}
