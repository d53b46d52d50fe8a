//! The stones and weights of a set, as CSV.

use anyhow::Result;

use crate::material::InventoryRow;

const HEADINGS: [&str; 9] = [
    "Name", "Variant", "Material", "Shape", "Size", "Count", "Carats", "Grams", "Note",
];

#[derive(Default)]
pub struct Table(Vec<[String; 9]>);

impl Table {
    pub fn add(&mut self, name: &str, variant: &str, rows: Vec<InventoryRow>) {
        self.0.extend(rows.into_iter().map(|row| {
            [
                as_text(name),
                as_text(variant),
                as_text(&row.material),
                row.shape.into(),
                row.size,
                row.count.map_or(String::new(), |count| count.to_string()),
                row.carats
                    .map_or(String::new(), |carats| format!("{carats:.3}")),
                row.grams
                    .map_or(String::new(), |grams| format!("{grams:.2}")),
                as_text(&row.note),
            ]
        }));
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        // Without a byte-order mark, Excel does not take it for UTF-8.
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        writer.write_record(HEADINGS)?;
        self.0.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }
}

/// A spreadsheet would run a name such as `=A1` as a formula, and make a number or a date of `0012` or `3-4`.
fn as_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let is_figure = text.contains(|letter: char| letter.is_ascii_digit())
        && (!text.contains(char::is_alphabetic) || text.parse::<f64>().is_ok());
    if is_formula || is_figure {
        format!("'{text}")
    } else {
        text.into()
    }
}
