//! Names for new shapes, props, clips and expressions.

/// `name`, or `name 2` and so on where it is taken.
pub fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let stem = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .trim_end();
    let candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    candidates
        .into_iter()
        .find(|candidate| taken.clone().all(|other| other != candidate))
        .unwrap_or_default()
}
