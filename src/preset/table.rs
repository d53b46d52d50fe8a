//! The parameter table. Each parameter is declared once, in a `section!`; panels, validation, `--set`, uniforms,
//! engine properties and the reference page all walk the tree that those declarations build.

use std::borrow::Cow;

use glam::{Vec2, Vec3};
use serde::{Serialize, de::DeserializeOwned};

use super::FilePath;

/// What people need to know about a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Meta {
    pub label: &'static str,
    pub help: &'static str,
    pub unit: &'static str,
    /// The span of its slider.
    pub soft: (f32, f32),
    /// Values outside this span are refused.
    pub hard: (f32, f32),
    pub unity_name: Option<&'static str>,
    pub is_color: bool,
    /// A colour that is first of all a strength, so that panels give it a slider too.
    pub is_gain: bool,
    pub is_logarithmic: bool,
    /// Folded away in panels.
    pub is_rare: bool,
}

/// Keeps products of a few parameters finite in `f32`.
pub const LARGE: f32 = 1.0e6;

pub const fn meta(label: &'static str, help: &'static str) -> Meta {
    Meta {
        label,
        help,
        unit: "",
        soft: (-2.0, 2.0),
        hard: (-LARGE, LARGE),
        unity_name: None,
        is_color: false,
        is_gain: false,
        is_logarithmic: false,
        is_rare: false,
    }
}

/// The units that a field leaves unwritten, as tips and the manual say them.
const BARE_UNITS: &[(&str, &str)] = &[
    ("u", "scene units"),
    ("/u", "per scene unit"),
    ("n", "refractive index"),
    ("B-G", "index from red to violet"),
    ("exp", "exponent"),
    ("of 1", "share"),
    ("no.", "whole number"),
    ("uv", "atlas widths"),
    ("cell", "atlas cell"),
    ("hits", "hits inside the stone"),
];

impl Meta {
    pub fn unit_in_words(&self) -> &'static str {
        let found = BARE_UNITS.iter().find(|(unit, _)| *unit == self.unit);
        found.map_or(self.unit, |(_, words)| words)
    }

    pub fn is_bare_number(&self) -> bool {
        self.unit_in_words() != self.unit
    }

    pub const fn slider(self, min: f32, max: f32, unit: &'static str) -> Self {
        Self {
            soft: (min, max),
            unit,
            ..self
        }
    }

    pub const fn within(self, min: f32, max: f32) -> Self {
        Self {
            hard: (min, max),
            ..self
        }
    }

    pub const fn at_least(self, min: f32) -> Self {
        self.within(min, LARGE)
    }

    /// A slider whose ends are also the hard range.
    pub const fn bounded(self, min: f32, max: f32, unit: &'static str) -> Self {
        self.slider(min, max, unit).within(min, max)
    }

    /// A multiplier that is never negative.
    pub const fn gain(self, usual_max: f32) -> Self {
        self.slider(0.0, usual_max, "×").at_least(0.0)
    }

    pub const fn share(self) -> Self {
        self.bounded(0.0, 1.0, "of 1")
    }

    pub const fn angle(self) -> Self {
        self.slider(-180.0, 180.0, "°")
    }

    /// In scene units, where a stone has radius 1.
    pub const fn length(self, min: f32, max: f32) -> Self {
        self.slider(min, max, "u")
    }

    pub const fn color(self) -> Self {
        Self {
            is_color: true,
            ..self.slider(0.0, 1.0, "linear RGB").at_least(0.0)
        }
    }

    pub const fn gain_with_color(self, usual_max: f32) -> Self {
        Self {
            is_gain: true,
            ..self.color().gain(usual_max)
        }
    }

    pub const fn logarithmic(self) -> Self {
        Self {
            is_logarithmic: true,
            ..self
        }
    }

    pub const fn rare(self) -> Self {
        Self {
            is_rare: true,
            ..self
        }
    }

    pub const fn unity(self, name: &'static str) -> Self {
        Self {
            unity_name: Some(name),
            ..self
        }
    }
}

/// A value, or a group of them, borrowed for reading and editing.
pub enum Node<'a> {
    Number(&'a mut f32),
    Count(&'a mut u32),
    Flag(&'a mut bool),
    Text(&'a mut String),
    Pair(&'a mut Vec2),
    Triple(&'a mut Vec3),
    Choice(&'a mut dyn Choice),
    Path(&'a mut FilePath),
    Group(Vec<Field<'a>>),
}

impl Node<'_> {
    /// The value as a shader sees it. Empty for text, paths and groups.
    pub fn numbers(&self) -> Vec<f32> {
        match self {
            Self::Number(value) => vec![**value],
            Self::Count(value) => vec![**value as f32],
            Self::Flag(value) => vec![f32::from(**value)],
            Self::Pair(value) => value.to_array().to_vec(),
            Self::Triple(value) => value.to_array().to_vec(),
            Self::Choice(value) => vec![value.index() as f32],
            Self::Text(_) | Self::Path(_) | Self::Group(_) => Vec::new(),
        }
    }
}

pub struct Field<'a> {
    pub name: Cow<'static, str>,
    pub meta: &'static Meta,
    pub value: &'a mut dyn Param,
}

/// Conversion to and from RON text, usable through `dyn`.
pub trait RonText {
    fn to_ron(&self) -> String;
    fn set_ron(&mut self, text: &str) -> ron::error::SpannedResult<()>;
}

impl<T: Serialize + DeserializeOwned> RonText for T {
    fn to_ron(&self) -> String {
        ron::to_string(self).expect("presets hold only what RON can write")
    }

    fn set_ron(&mut self, text: &str) -> ron::error::SpannedResult<()> {
        *self = ron::from_str(text)?;
        Ok(())
    }
}

pub trait Param: RonText {
    fn node(&mut self) -> Node<'_>;

    fn fields(&mut self) -> Vec<Field<'_>> {
        match self.node() {
            Node::Group(fields) => fields,
            _ => Vec::new(),
        }
    }
}

/// Calls `visit` with the dotted path of everything under `root`, parents first.
pub fn walk(root: &mut dyn Param, visit: &mut dyn FnMut(&str, &mut Field<'_>)) {
    fn descend(
        prefix: &str,
        above: Option<&'static Meta>,
        group: &mut dyn Param,
        visit: &mut dyn FnMut(&str, &mut Field<'_>),
    ) {
        for mut field in group.fields() {
            // A number in a list has the list's unit and range.
            if field.meta.label.is_empty()
                && matches!(field.value.node(), Node::Count(_) | Node::Number(_))
            {
                field.meta = above.unwrap_or(field.meta);
            }
            let path = format!("{prefix}{}", field.name);
            visit(&path, &mut field);
            descend(&(path + "."), Some(field.meta), field.value, visit);
        }
    }
    descend("", None, root, visit);
}

/// The field at a dotted path. The error lists what the last good step offers.
pub fn find<'a>(root: &'a mut dyn Param, path: &str) -> anyhow::Result<Field<'a>> {
    let (name, rest) = path
        .split_once('.')
        .map_or((path, None), |(name, rest)| (name, Some(rest)));
    let mut fields = root.fields();
    let Some(index) = fields.iter().position(|field| field.name == name) else {
        let names: Vec<_> = fields.iter().map(|field| field.name.as_ref()).collect();
        anyhow::ensure!(
            !names.is_empty(),
            "there is no field `{name}`: the value before it has no fields"
        );
        anyhow::bail!(
            "there is no field `{name}`; here there are: {}",
            names.join(", ")
        );
    };
    let field = fields.swap_remove(index);
    match rest {
        Some(rest) => find(field.value, rest),
        None => Ok(field),
    }
}

/// A parameter or a section, by its place in a preset. [`param!`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(&'static str);

impl Handle {
    /// `_reach` is never called: it is there for the compiler to check the path against the types.
    pub const fn new<Root>(path: &'static str, _reach: fn(&Root)) -> Self {
        Self(path)
    }

    /// As `--set` takes it.
    pub const fn path(self) -> &'static str {
        self.0
    }

    /// `None` where the preset has another material.
    pub fn field(self, preset: &mut dyn Param) -> Option<Field<'_>> {
        find(preset, self.0).ok()
    }

    pub fn unity_name(self, preset: &mut dyn Param) -> Option<&'static str> {
        self.field(preset)?.meta.unity_name
    }
}

/// A [`Handle`], as in `param!(Preset.flare.strength)` or `param!(Diamond.traced.dispersion)`. It
/// fails to compile once a field on its way is renamed.
macro_rules! param {
    (Preset.$first:ident $(.$rest:ident)*) => {
        $crate::preset::table::Handle::new(
            concat!(stringify!($first) $(, ".", stringify!($rest))*),
            |preset: &$crate::preset::Preset| _ = &preset.$first$(.$rest)*,
        )
    };
    ($material:ident $(.$field:ident)+) => {
        $crate::preset::table::Handle::new(
            concat!("material" $(, ".", stringify!($field))+),
            |material: &$crate::preset::$material| _ = &material$(.$field)+,
        )
    };
}
pub(crate) use param;

/// Several of one root, as in `params![Diamond: tint, traced.dispersion]`.
macro_rules! params {
    ($root:ident: $($($field:ident).+),* $(,)?) => {
        [$($crate::preset::table::param!($root.$($field).+)),*]
    };
}
pub(crate) use params;

/// The names of some fields of a section that has no one place in a preset, such as a list's item.
/// It fails to compile once one is renamed.
macro_rules! field_names {
    ($section:ty: $($field:ident),* $(,)?) => {{
        let _reach: fn(&$section) = |section| { $(_ = &section.$field;)* };
        [$(stringify!($field)),*]
    }};
}
pub(crate) use field_names;

macro_rules! leaves {
    ($($type:ty => $node:ident),*) => {$(
        impl Param for $type {
            fn node(&mut self) -> Node<'_> {
                Node::$node(self)
            }
        }
    )*};
}
leaves!(f32 => Number, u32 => Count, bool => Flag, String => Text, Vec2 => Pair, Vec3 => Triple, FilePath => Path);

impl<T: Param + Serialize + DeserializeOwned> Param for Vec<T> {
    fn node(&mut self) -> Node<'_> {
        const ITEM: Meta = meta("", "");
        let items = self.iter_mut().enumerate();
        Node::Group(
            items
                .map(|(i, value)| Field {
                    name: i.to_string().into(),
                    meta: &ITEM,
                    value,
                })
                .collect(),
        )
    }
}

impl<T: Param + Serialize + DeserializeOwned> Param for Option<T> {
    fn node(&mut self) -> Node<'_> {
        self.as_mut().map_or(Node::Group(Vec::new()), Param::node)
    }
}

/// An enum without payloads.
pub trait Choice {
    fn labels(&self) -> &'static [&'static str];
    fn index(&self) -> usize;
    fn select(&mut self, index: usize);
}

/// A choice as it is typed in a command.
pub trait Keyword: Copy + std::fmt::Debug + 'static {
    /// Each option, with its doc comment as help.
    const OPTIONS: &[(Self, &str)];

    /// `NegY` gives `neg-y`.
    fn keyword(self) -> String {
        heck::AsKebabCase(format!("{self:?}")).to_string()
    }
}

/// Declares a struct of parameters as `name: Type = default, meta;`.
macro_rules! section {
    ($(#[$attribute:meta])* $name:ident { $($(#[$field_attribute:meta])* $field:ident: $type:ty = $default:expr, $meta:expr;)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::preset::table::Param for $name {
            fn node(&mut self) -> $crate::preset::table::Node<'_> {
                $crate::preset::table::Node::Group(vec![$($crate::preset::table::Field {
                    name: stringify!($field).into(),
                    meta: const { &$meta },
                    value: &mut self.$field,
                },)*])
            }
        }
    };
}
pub(crate) use section;

/// Declares an enum as `Variant = "Label",`.
macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident { $($(#[doc = $doc:literal])* $variant:ident = $label:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        pub enum $name {
            $($(#[doc = $doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            const LABELS: &[&str] = &[$($label),*];

            #[allow(dead_code, reason = "some choices are shown only through `Choice`")]
            pub fn label(self) -> &'static str {
                Self::LABELS[self as usize]
            }
        }

        impl $crate::preset::table::Keyword for $name {
            const OPTIONS: &[(Self, &str)] = &[$((Self::$variant, concat!($($doc),*))),*];
        }

        impl $crate::preset::table::Choice for $name {
            fn labels(&self) -> &'static [&'static str] {
                Self::LABELS
            }

            fn index(&self) -> usize {
                *self as usize
            }

            fn select(&mut self, index: usize) {
                *self = Self::ALL[index];
            }
        }

        impl $crate::preset::table::Param for $name {
            fn node(&mut self) -> $crate::preset::table::Node<'_> {
                $crate::preset::table::Node::Choice(self)
            }
        }
    };
}
pub(crate) use choice;
