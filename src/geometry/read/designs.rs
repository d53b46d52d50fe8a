//! Faceting designs: GemCad `.asc` and `.gem`, and Gem Cut Studio `.gcs`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::{DVec3, dvec3};

use super::numbered_lines;
use crate::geometry::{
    StatedOptics,
    halfspaces::{self, Plane},
    soup::Soup,
};
use crate::{files, limits};

#[derive(Default)]
struct Design {
    planes: Vec<Plane>,
    optics: StatedOptics,
}

impl Design {
    /// In the design's space, where Z points toward the table.
    fn add(&mut self, normal: DVec3, offset: f64) -> Result<()> {
        ensure!(
            self.planes.len() < limits::DESIGN_FACETS,
            "the design is past the limit of {} facets",
            limits::DESIGN_FACETS
        );
        let normal = dvec3(normal.x, normal.z, -normal.y)
            .try_normalize()
            .filter(|_| offset.is_finite());
        self.planes.push(Plane {
            normal: normal.context("a facet has no direction or distance")?,
            offset,
        });
        Ok(())
    }

    fn into_soup(self) -> Result<Soup> {
        ensure!(!self.planes.is_empty(), "the design has no facets");
        let mut soup = Soup::of_faces(&halfspaces::faces(&self.planes)?)?;
        // Files hold absurd indices, which are not worth offering.
        soup.optics.ior = self.optics.ior.filter(|ior| (1.0..=4.0).contains(ior));
        soup.optics.dispersion = self
            .optics
            .dispersion
            .filter(|dispersion| *dispersion > 0.0 && *dispersion <= 1.0);
        Ok(soup)
    }
}

fn number(word: Option<&str>, what: &str) -> Result<f64> {
    let word = word.with_context(|| format!("the {what} is missing"))?;
    super::refuse_decimal_comma(word.trim())?;
    word.trim()
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .with_context(|| format!("the {what} `{word}` is not a number"))
}

struct Tier {
    line: usize,
    angle_deg: f64,
    distance: f64,
    indices: Vec<f64>,
    expects_name: bool,
}

impl Tier {
    fn extend<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        for word in words {
            match word {
                _ if self.expects_name => self.expects_name = false,
                "n" => self.expects_name = true,
                "G" => break,
                _ => self.indices.push(number(Some(word), "index")?),
            }
        }
        Ok(())
    }
}

pub fn asc(bytes: &[u8]) -> Result<Soup> {
    let mut design = Design::default();
    let mut tiers = Vec::<Tier>::new();
    let mut gear = None;
    for (line, at) in numbered_lines(&files::text(bytes)) {
        let mut words = line.split_whitespace();
        let mut read_line = || -> Result<()> {
            match (words.next(), tiers.last_mut()) {
                (Some("g"), _) => {
                    let teeth = number(words.next(), "gear")?;
                    ensure!(teeth != 0.0, "the gear has no teeth");
                    gear = Some((teeth, number(words.next().or(Some("0")), "gear's offset")?));
                }
                (Some("I"), _) => {
                    design.optics.ior = words.next().and_then(|word| word.parse().ok())
                }
                (Some("a"), _) => {
                    let mut tier = Tier {
                        line: at,
                        angle_deg: number(words.next(), "angle")?,
                        distance: number(words.next(), "distance")?,
                        indices: Vec::new(),
                        expects_name: false,
                    };
                    tier.extend(words.by_ref())?;
                    tiers.push(tier);
                }
                (Some(first), Some(tier))
                    if matches!(first, "n" | "G") || first.parse::<f64>().is_ok() =>
                {
                    tier.extend(line.split_whitespace())?;
                }
                _ => {}
            }
            Ok(())
        };
        read_line().with_context(|| format!("line {at}"))?;
    }
    ensure!(
        !tiers.is_empty(),
        "the design has no facets: no line starts with `a`"
    );
    let (teeth, offset) = gear.context("the design has no `g` line, which gives its index gear")?;
    for Tier {
        line,
        angle_deg,
        distance,
        mut indices,
        ..
    } in tiers
    {
        if indices.is_empty() {
            ensure!(
                angle_deg == 0.0,
                "line {line}: the tier has no index; the file may be cut short"
            );
            indices.push(0.0);
        }
        let is_below = angle_deg.is_sign_negative() || (angle_deg == 0.0 && distance < 0.0);
        let (sin, cos) = angle_deg.abs().to_radians().sin_cos();
        for index in indices {
            let azimuth = std::f64::consts::TAU * (index - offset) / teeth;
            let normal = dvec3(
                sin * azimuth.sin(),
                sin * azimuth.cos(),
                if is_below { -cos } else { cos },
            );
            design
                .add(normal, distance.abs())
                .with_context(|| format!("line {line}"))?;
        }
    }
    design.into_soup()
}

pub fn gem(mut bytes: &[u8]) -> Result<Soup> {
    const END_MARK: f64 = -99999.0;
    fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
        let (first, rest) = bytes
            .split_first_chunk()
            .context("the file is cut short, or is not a GemCad file")?;
        *bytes = rest;
        Ok(*first)
    }
    let mut design = Design::default();
    let bytes = &mut bytes;
    loop {
        let x = f64::from_le_bytes(take(bytes)?);
        if x == END_MARK {
            break;
        }
        let pole = dvec3(
            x,
            f64::from_le_bytes(take(bytes)?),
            f64::from_le_bytes(take(bytes)?),
        );
        design
            .add(pole, pole.length_recip())
            .with_context(|| format!("facet {}", design.planes.len() + 1))?;
        // The tier, the label and the corners follow, which the plane makes needless.
        let [.., label_length] = take::<5>(bytes)?;
        (0..label_length).try_for_each(|_| take::<1>(bytes).map(drop))?;
        loop {
            match i32::from_le_bytes(take(bytes)?) {
                0 => break,
                1 => drop(take::<24>(bytes)?),
                _ => bail!(
                    "facet {} is damaged, or this is not a GemCad file",
                    design.planes.len()
                ),
            }
        }
    }
    // After the mark come the symmetry, the mirror flag and the gear, and then the index.
    design.optics.ior = take::<12>(bytes)
        .and_then(|_| take(bytes))
        .ok()
        .map(|ior| f64::from_le_bytes(ior) as f32);
    design.into_soup()
}

pub fn gcs(bytes: &[u8]) -> Result<Soup> {
    let text = files::text(bytes);
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(text.trim(), options).map_err(
        |error| match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                anyhow!("the file is cut short")
            }
            _ => anyhow!("line {}: the XML is damaged or cut short", error.pos().row),
        },
    )?;
    let mut design = Design::default();
    let is_cut = |tier: &roxmltree::Node| {
        tier.has_tag_name("tier") && tier.attribute("guide") != Some("true")
    };
    for tier in document.descendants().filter(is_cut) {
        for facet in tier.children().filter(|node| node.has_tag_name("facet")) {
            let mut add = || {
                let [x, y, z] = ["nx", "ny", "nz"].map(|name| number(facet.attribute(name), name));
                design.add(
                    dvec3(x?, y?, z?),
                    number(tier.attribute("depth"), "tier's depth")?,
                )
            };
            add().with_context(|| {
                format!("line {}", document.text_pos_at(facet.range().start).row)
            })?;
        }
    }
    if let Some(render) = document
        .descendants()
        .find(|node| node.has_tag_name("render"))
    {
        let value = |name| render.attribute(name)?.parse().ok();
        design.optics = StatedOptics {
            ior: value("refractive_index"),
            dispersion: value("dispersion"),
        };
    }
    design.into_soup()
}
