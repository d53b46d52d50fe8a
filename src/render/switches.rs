//! Cuts the blocks that a shader does not use out of its text, so that it need not hold the functions that they call.
//!
//! Such a block starts with a line `if USES_NAME {`, may have a line `} else {`, and ends at the same indentation.

pub const PREFIX: &str = "USES_";

/// Keeps the first branch of the switches that are `on`, and the second of all others.
pub fn applied(source: &str, on: &[&str]) -> String {
    let mut kept = String::new();
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let condition = line
            .trim()
            .strip_prefix("if ")
            .and_then(|rest| rest.strip_suffix(" {"));
        let Some(name) = condition.filter(|name| name.starts_with(PREFIX)) else {
            kept.extend([line, "\n"]);
            continue;
        };
        let indentation = &line[..line.len() - line.trim_start().len()];
        let mut branch = String::new();
        let mut is_taken = on.contains(&name);
        for inner in lines.by_ref() {
            match inner.strip_prefix(indentation) {
                Some("}") => break,
                Some("} else {") => is_taken = !is_taken,
                _ if is_taken => branch.extend([inner, "\n"]),
                _ => {}
            }
        }
        if !branch.is_empty() {
            kept += &format!("{{\n{}}}\n", applied(&branch, on));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_chosen_branches_stay() {
        let source = "a\n  if USES_X {\n    b\n    if USES_Y {\n      c\n    }\n  } else {\n    d\n  }\nif e {\n}";
        let words = |on: &[&str]| super::applied(source, on).replace(['{', '}', ' ', '\n'], "");
        assert_eq!(
            [words(&[]), words(&["USES_X"]), words(&["USES_X", "USES_Y"])],
            ["adife", "abife", "abcife"]
        );
    }
}
