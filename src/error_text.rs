//! Errors as people read them.

/// The error and its causes in one line. The system's own words stay, but not its number for them,
/// as in "(os error 2)", which tells an artist nothing.
pub fn explain(error: &anyhow::Error) -> String {
    let causes = error
        .chain()
        .map(|cause| without_os_number(&cause.to_string()).to_owned());
    causes.collect::<Vec<_>>().join(": ")
}

fn without_os_number(text: &str) -> &str {
    let is_number = |rest: &str| {
        rest.strip_suffix(')')
            .is_some_and(|code| code.parse::<i32>().is_ok())
    };
    match text.rsplit_once(" (os error ") {
        Some((words, rest)) if is_number(rest) => words,
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use anyhow::Context;

    #[test]
    fn the_systems_words_stay_and_its_number_goes() {
        let folder = tempfile::tempdir().unwrap();
        let cause = std::fs::read(folder.path().join("absent")).unwrap_err();
        let words = cause.to_string();
        let error = Err::<(), _>(cause).context("sky (1).hdr").unwrap_err();
        let (words, _) = words.split_once(" (os error").unwrap();
        assert_eq!(super::explain(&error), format!("sky (1).hdr: {words}"));
    }
}
