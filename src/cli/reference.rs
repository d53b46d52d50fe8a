//! Writes `docs/reference.md` from the parameter table, the terms, clap and the editor's commands.

use std::{collections::HashSet, fmt::Write};

use clap::CommandFactory;

use crate::{
    editor::{GESTURES, all_commands},
    preset::{
        BrightAreas, Dome, GEMS, GlossLook, Jewel, Optics, Preset,
        table::{self, Field, LARGE, Node, Param, RonText},
    },
    testing::preset,
};

fn commands(page: &mut String) -> std::fmt::Result {
    let mut cli = super::Cli::command()
        .term_width(110)
        .disable_help_subcommand(true);
    cli.build();
    writeln!(page, "## Commands\n\n```text\n{}```", cli.render_help())?;
    for command in cli.get_subcommands_mut() {
        writeln!(
            page,
            "\n### glisten {}\n\n```text\n{}```",
            command.get_name().to_owned(),
            command.render_help()
        )?;
    }
    Ok(())
}

fn row(field: &mut Field<'_>) -> String {
    let meta = field.meta;
    let default = field.value.to_ron();
    let range = match field.value.node() {
        Node::Choice(choice) => {
            let count = choice.labels().len();
            let mut names = Vec::new();
            for index in 0..count {
                let Node::Choice(choice) = field.value.node() else {
                    unreachable!("it is still a choice")
                };
                choice.select(index);
                names.push(format!("`{}`", field.value.to_ron()));
            }
            field.value.set_ron(&default).unwrap();
            names.join(", ")
        }
        Node::Number(_) | Node::Count(_) | Node::Pair(_) | Node::Triple(_) => match meta.hard {
            (least, LARGE) if least == -LARGE => meta.unit_in_words().into(),
            (least, LARGE) => format!("from {least}, {}", meta.unit_in_words()),
            (least, most) => format!("{least} to {most}, {}", meta.unit_in_words()),
        },
        _ => String::new(),
    };
    let default = if default.len() < 30 && !default.contains(':') {
        format!("`{default}`")
    } else {
        String::new()
    };
    let unity = meta
        .unity_name
        .map_or(String::new(), |name| format!(" In Unity: `{name}`."));
    format!(
        "| `{}` | {default} | {range} | {}{unity} |\n",
        field.name, meta.help
    )
}

/// A table for the group and for each group in it. A kind of group that has been listed is not listed again.
fn parameters(
    page: &mut String,
    title: &str,
    prefix: &str,
    group: &mut dyn Param,
    listed: &mut HashSet<String>,
) {
    let mut fields = group.fields();
    if fields.is_empty() || !listed.insert(fields.iter().map(|field| field.meta.help).collect()) {
        return;
    }
    *page += &format!(
        "\n### {title}\n\n| Field | Default | Range and unit | Meaning |\n|---|---|---|---|\n"
    );
    page.extend(fields.iter_mut().map(row));
    for Field { name, value, .. } in fields {
        let path = format!("{prefix}{name}");
        if value.to_ron().starts_with('[') {
            // A list is described by an item with every default.
            if value.set_ron("[()]").is_err() {
                continue;
            }
            parameters(
                page,
                &format!("`{path}.N`"),
                &format!("{path}.N."),
                table::find(value, "0").unwrap().value,
                listed,
            );
        } else if path != "material" {
            parameters(
                page,
                &format!("`{path}`"),
                &format!("{path}."),
                value,
                listed,
            );
        }
    }
}

fn gems(page: &mut String) -> std::fmt::Result {
    writeln!(
        page,
        "\n## Gems\n\n[Where these come from](diamond.md#gems-by-name).\n"
    )?;
    writeln!(
        page,
        "| Gem | Index | B-G dispersion | g/cm³ | Colours | Effects | Usual shape |\n|---|---|---|---|---|---|---|"
    )?;
    for gem in GEMS {
        let colors: Vec<_> = gem
            .colors
            .iter()
            .map(|color| color.name.to_lowercase())
            .collect();
        writeln!(
            page,
            "| {} | {:.3} | {:.3} | {:.2} | {} | {} | {} |",
            gem.name,
            gem.ior,
            gem.dispersion,
            gem.density,
            colors.join(", "),
            gem.default_optics()
                .effects
                .in_use()
                .iter()
                .map(|effect| effect.label().to_lowercase())
                .collect::<Vec<_>>()
                .join(", "),
            gem.usual_shape
                .map_or(String::new(), |shape| format!("`{}`", shape().to_ron())),
        )?;
    }
    Ok(())
}

fn page() -> Result<String, std::fmt::Error> {
    let mut page = include_str!("reference_head.md").to_owned();
    let listed = &mut HashSet::new();
    let mut diamond = Preset::default();
    parameters(&mut page, "The top level", "", &mut diamond, listed);
    parameters(
        &mut page,
        "`material: Diamond((...))`",
        "material.",
        &mut diamond.material,
        listed,
    );
    for mut shape in
        crate::preset::StoneSource::standard_shapes().skip(crate::preset::CutShape::ALL.len())
    {
        parameters(
            &mut page,
            &format!("`material.stone: {}((...))`", shape.label()),
            "",
            &mut shape,
            listed,
        );
    }
    parameters(
        &mut page,
        "A slot's `source: BrightAreas((...))`",
        "",
        &mut BrightAreas::default(),
        listed,
    );
    parameters(
        &mut page,
        "A slot's `source: Dome((...))`",
        "",
        &mut Dome::default(),
        listed,
    );
    parameters(
        &mut page,
        "`material: Jewel((...))`",
        "material.",
        &mut Jewel::default(),
        listed,
    );
    parameters(
        &mut page,
        "A look's `Surface((...))`",
        "",
        &mut crate::preset::SurfaceLook::default(),
        listed,
    );
    parameters(
        &mut page,
        "A look's `Gem((...))`",
        "",
        &mut Optics::default(),
        listed,
    );
    parameters(
        &mut page,
        "A look's `Pearl((...))` or `Enamel((...))`",
        "",
        &mut GlossLook::default(),
        listed,
    );
    parameters(
        &mut page,
        "`material: Kirby((...))`",
        "material.",
        &mut preset("drizzle", &[]).defaults().material,
        listed,
    );
    parameters(
        &mut page,
        "`material: Sky((...))`",
        "material.",
        &mut crate::preset::Sky::default(),
        listed,
    );

    gems(&mut page)?;
    writeln!(page, "\n## Terms")?;
    for (technique, _) in crate::material::techniques() {
        writeln!(page, "\n| {} | Shows |\n|---|---|", technique.title)?;
        for term in technique.terms {
            writeln!(page, "| `{}` | {} |", term.name, term.help)?;
        }
    }
    writeln!(
        page,
        "\n## Keys\n\nOn macOS, Cmd stands for Ctrl.\n\n| Input | Does |\n|---|---|"
    )?;
    GESTURES
        .iter()
        .try_for_each(|(input, effect)| writeln!(page, "| {input} | {effect} |"))?;
    for command in all_commands()
        .iter()
        .filter(|command| command.shortcut().is_some())
    {
        writeln!(
            page,
            "| {} | {} |",
            command.keys_for_manual(),
            command.tip().trim_end_matches('.')
        )?;
    }
    writeln!(page)?;
    commands(&mut page)?;
    Ok(page
        .lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect())
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    let page = page().unwrap();
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap();
    assert!(
        current.lines().eq(page.lines()),
        "run: UPDATE_REFERENCE=1 cargo test reference"
    );
}
