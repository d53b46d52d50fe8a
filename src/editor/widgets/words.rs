//! Searching by words, so that "rough" finds "roughness" and not "through".

/// What has been typed into a search field.
pub struct Query(Vec<String>);

impl Query {
    pub fn new(typed: &str) -> Self {
        Self(words(typed).map(plain).collect())
    }

    /// Whether each word that was typed starts a word of `text`. A capital also starts one, so
    /// that `_DispersionTex` is found by "tex" as well as by its whole name.
    pub fn finds(&self, text: &str) -> bool {
        let starts = words(text).flat_map(|word| {
            let capitals = word
                .match_indices(char::is_uppercase)
                .map(|(at, _)| &word[at..]);
            capitals.chain([word])
        });
        let starts: Vec<_> = starts.map(plain).collect();
        self.0
            .iter()
            .all(|typed| starts.iter().any(|start| start.starts_with(typed)))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// The window spells "colour" one way, and presets and engines the other.
fn plain(word: &str) -> String {
    word.to_lowercase().replace("colou", "colo")
}

#[cfg(test)]
mod tests {
    use super::Query;

    #[test]
    fn a_query_finds_the_starts_of_words() {
        for (typed, text, is_found) in [
            ("rough", "Roughness", true),
            ("rough", "seen through the back", false),
            ("_DispersionTex", "map _DispersionTex", true),
            ("tex disp", "_DispersionTex", true),
            ("envcolour", "envColor", true),
            ("env color", "envColor", true),
            ("specular_power", "material.specular_power", true),
            ("back front", "Back refract", false),
        ] {
            assert_eq!(Query::new(typed).finds(text), is_found, "{typed} in {text}");
        }
    }
}
