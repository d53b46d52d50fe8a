//! Controls that several panels share.

mod color;
mod controls;
mod rows;
mod screen;
pub mod style;
mod thumbnails;
mod typed_number;
mod words;

pub use self::{
    color::{edit as color, swatch},
    controls::*,
    rows::{combo, edited, field, fields, hue_row, labelled, leaf_names},
    screen::Screen,
    thumbnails::Thumbnails,
    words::Query,
};

mod time_axis;
pub use self::time_axis::{TimeAxis, paint_key};
