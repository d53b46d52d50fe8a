//! XMP, the XML in which a picture's file describes it.

use roxmltree::Document;

pub fn parse(packet: &str) -> Option<Document<'_>> {
    Document::parse(packet.trim_end_matches('\0')).ok()
}

/// The numbers of a property, by its namespace and name. XMP writes a property as an attribute, as
/// an element, or as an element that holds a list.
pub fn numbers(document: &Document, name: (&str, &str)) -> Vec<f32> {
    let attributes = document
        .descendants()
        .filter_map(|node| node.attribute(name));
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name(name))
        .flat_map(|node| node.descendants())
        .filter(|node| node.is_text())
        .filter_map(|node| node.text());
    attributes
        .chain(texts)
        .filter_map(|text| text.trim().parse().ok())
        .collect()
}
