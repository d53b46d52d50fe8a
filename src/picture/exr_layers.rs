//! Which of an OpenEXR file's parts, layers and channels hold the picture.

use std::ops::Range;

use exr::meta::header::Header;

/// What renderers call the finished picture, beside their other passes.
const BEAUTY: [&str; 5] = ["combined", "beauty", "rgb", "composite", "final"];

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Color,
    /// The channels RY, Y and BY, in the places of red, green and blue.
    LuminanceChroma,
    Luminance,
    /// One channel of another name.
    Grey,
    /// Nothing but alpha, which is then shown as grey.
    Matte,
}

pub struct Layer {
    pub part: usize,
    pub name: String,
    pub kind: Kind,
    /// For each channel of the part, the RGBA components that it fills.
    pub components: Vec<Range<usize>>,
}

/// Every layer that can be shown, with the likeliest picture first.
pub fn layers(headers: &[Header]) -> Vec<Layer> {
    let mut layers = Vec::new();
    for (part, header) in headers
        .iter()
        .enumerate()
        .filter(|(_, header)| !header.deep)
    {
        let names = header.channels.list.iter();
        let names: Vec<_> = names.map(|channel| channel.name.to_string()).collect();
        let channels: Vec<_> = names
            .iter()
            .map(|name| name.rsplit_once('.').unwrap_or(("", name)))
            .collect();
        let mut prefixes: Vec<_> = channels.iter().map(|(prefix, _)| *prefix).collect();
        prefixes.sort_unstable();
        prefixes.dedup();
        for prefix in prefixes {
            let name = match (prefix, &header.own_attributes.layer_name) {
                ("", Some(part_name)) => part_name.to_string(),
                _ => prefix.to_owned(),
            };
            let own = |(layer, channel): &(&str, &str)| {
                (*layer == prefix).then(|| channel.to_uppercase())
            };
            let own: Vec<_> = channels.iter().map(own).collect();
            layers.extend(roles(&own).map(|(kind, components)| Layer {
                part,
                name,
                kind,
                components,
            }));
        }
    }
    layers.sort_by_key(|layer| {
        let name = layer.name.to_lowercase();
        let beauty = BEAUTY.iter().position(|word| name.contains(word));
        let beauty = beauty.unwrap_or(BEAUTY.len());
        (layer.kind, !name.is_empty(), beauty, layer.part, name.len())
    });
    layers
}

/// `channels` has `None` for those of other layers.
fn roles(channels: &[Option<String>]) -> Option<(Kind, Vec<Range<usize>>)> {
    let find = |names: &[&str]| {
        let is_named =
            |channel: &Option<String>| channel.as_deref().is_some_and(|name| names.contains(&name));
        channels.iter().position(is_named)
    };
    let alpha = find(&["A", "ALPHA"]);
    let luminance = find(&["Y"]);
    let rgb = [["R", "RED"], ["G", "GREEN"], ["B", "BLUE"]].map(|names| find(&names));
    let chroma = [find(&["RY"]), luminance, find(&["BY"])];
    let first_other =
        (0..channels.len()).find(|&index| channels[index].is_some() && Some(index) != alpha);

    let (kind, sources) = if rgb.iter().flatten().count() > 1 {
        (Kind::Color, rgb)
    } else if chroma.iter().all(Option::is_some) {
        (Kind::LuminanceChroma, chroma)
    } else if luminance.is_some() {
        (Kind::Luminance, [luminance; 3])
    } else if let Some(only) = rgb.into_iter().flatten().next().or(first_other) {
        (Kind::Grey, [Some(only); 3])
    } else {
        (Kind::Matte, [Some(alpha?); 3])
    };
    let mut components = vec![0..0; channels.len()];
    if let Some(alpha) = alpha {
        components[alpha] = 3..4;
    }
    for (component, source) in sources.into_iter().enumerate() {
        if let Some(channel) = source {
            components[channel] = match kind {
                Kind::Luminance | Kind::Grey | Kind::Matte => 0..3,
                Kind::Color | Kind::LuminanceChroma => component..component + 1,
            };
        }
    }
    Some((kind, components))
}
