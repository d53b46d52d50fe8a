//! The command line.

mod bench;
mod export;
mod keywords;
mod maps;
mod options;
mod parts;
mod presets;
#[cfg(test)]
mod reference;
mod render;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{
    error_text::explain,
    export::Exporter,
    files,
    job::{self, Job, Progress, Wake},
};

const EXAMPLES: &str = "Examples:
  glisten                                         open the editor
  glisten render diamond -o diamond.png           render a shipped preset
  glisten render my.ron -o eyes.png --term eyes   render one shading term
  glisten convert sky.hdr -o sky.ktx2 --prefilter
  glisten bake traced-ruby -o inside.exr
  glisten export game-ruby --to unity -o Assets/Ruby";

/// A material editor for gems, jewellery and ray-marched toon characters.
#[derive(Parser)]
#[command(name = "glisten", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    /// A preset to open in the editor: a path, a shipped preset's name, or a model of a piece of jewellery
    preset: Option<PathBuf>,
    #[command(flatten)]
    assignments: options::Assignments,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Render),
    Check(presets::Check),
    Convert(maps::Convert),
    Capture(maps::Capture),
    Environment(maps::Environment),
    Bake(maps::Bake),
    Match(presets::Match),
    Stone(presets::StoneCommand),
    Parts(parts::Parts),
    Export(export::Export),
    Collect(presets::Collect),
    Bench(bench::Bench),
    /// List the shipped presets
    Presets,
}

impl Command {
    /// Returns what to print.
    fn run(self, progress: &Progress) -> Result<Vec<String>> {
        let exporter = &mut Exporter::default();
        let written = match self {
            Self::Render(command) => command.run(exporter, progress),
            Self::Convert(command) => return command.run(progress),
            Self::Capture(command) => return command.run(exporter, progress),
            Self::Environment(command) => return command.run(exporter, progress),
            Self::Bake(command) => command.run(exporter, progress),
            Self::Match(command) => command.run(exporter, progress),
            Self::Stone(command) => command.run(exporter, progress),
            Self::Parts(command) => return command.run(exporter, progress),
            Self::Export(command) => command.run(exporter, progress),
            Self::Collect(command) => command.run(exporter, progress),
            Self::Check(command) => return command.run(exporter, progress),
            Self::Bench(command) => return command.run(exporter, progress),
            Self::Presets => {
                return Ok(crate::preset::shipped::names().map(String::from).collect());
            }
        };
        Ok(options::wrote(&written?))
    }
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // Silent unless RUST_LOG asks.
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    job::silence_caught_panics();
    crate::render::quiet_missing_display();
    let outcome = match cli.command {
        Some(command) => with_progress_bar(command),
        None => crate::editor::run(cli.preset.as_deref(), &cli.assignments.set),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print(io::stderr(), &format!("error: {}", explain(&error)));
            ExitCode::FAILURE
        }
    }
}

/// Ctrl+C, SIGTERM and SIGHUP cancel the work, and a second one ends the process without waiting for it.
fn cancel_on_signal(progress: Progress) -> Result<()> {
    /// What shells report for a command that Ctrl+C ended.
    const INTERRUPTED: i32 = 130;

    // SAFETY: ignoring a signal installs no code to run.
    #[cfg(unix)]
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let is_under_nohup = ignore_hangups() == libc::SIG_IGN;
    ctrlc::set_handler(move || {
        if progress.report(0.0).is_ok() {
            progress.cancel()
        } else {
            files::exit_cleanly(INTERRUPTED)
        }
    })?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(())
}

/// A reader that has gone, as after `| head` or with a closed terminal, is no fault of the work.
fn print(mut out: impl Write, line: &str) {
    let _ = writeln!(out, "{line}");
}

/// The bar shows only on a terminal.
fn with_progress_bar(command: Command) -> Result<()> {
    let job = Job::spawn(&(Arc::new(|| ()) as Wake), move |progress| {
        command.run(progress)
    });
    cancel_on_signal(job.progress.clone())?;
    let style =
        indicatif::ProgressStyle::with_template("{bar:40} {percent}%{msg}  (Ctrl+C cancels)")?;
    let bar = indicatif::ProgressBar::new(1000).with_style(style);
    let outcome = loop {
        let outcome = job.wait(Duration::from_millis(150));
        job.progress
            .take_notices()
            .iter()
            .for_each(|notice| bar.suspend(|| print(io::stderr(), &format!("note: {notice}"))));
        match outcome {
            Some(outcome) => break outcome,
            None => {
                let left = job.progress.time_left();
                bar.set_position((job.progress.fraction() * 1000.0) as u64);
                bar.set_message(left.map(|left| format!(", {left}")).unwrap_or_default());
            }
        }
    };
    bar.finish_and_clear();
    for line in outcome? {
        print(io::stdout(), &line);
    }
    Ok(())
}
