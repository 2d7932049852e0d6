//! The options of a long run.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::shared::args::{parse_duration, parse_size, warn_of_network};
use crate::cli::shared::console;
use crate::cli::shared::summary::Format;
use crate::cli::{command_line, interrupted};
use crate::fault::Result;
use crate::run::{Report, Settings};
use crate::store::Journal;
use crate::words;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct RunArgs {
    /// How many threads sweep [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The most memory to use, such as 4G [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Stop before the database and the work folder pass this size, such as 50G
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_disk: Option<u64>,
    /// Stop after this much time awake, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Commit nothing until all that it rests on has passed the full check, and check what is solved already
    #[arg(long)]
    pub(in crate::cli) check: bool,
    /// The folder for positions that wait for a check or a later wave [default: beside the database]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Say what the run would take on a machine with these threads, memory and disk, and write nothing
    #[arg(long)]
    pub(in crate::cli) dry_run: bool,
    /// How commits are made safe; it stays with the file [default for a new file: wal]
    #[arg(long, value_name = "MODE")]
    journal: Option<Journal>,
    /// How to write the report
    #[arg(long, value_enum, default_value = "text")]
    pub(in crate::cli) format: Format,
}

impl RunArgs {
    /// From here on a signal asks the run to stop.
    pub(in crate::cli) fn settings(&self, database: &Path) -> Result<Settings> {
        let Self { threads, memory, max_disk, time_limit, journal, .. } = *self;
        warn_of_network(database, journal);
        let (command, interrupted) = (Some(command_line()), interrupted(time_limit)?);
        let runs_elsewhere = self.dry_run && (threads.is_some() || memory.is_some() || max_disk.is_some());
        let chosen = Settings { checks: self.check, work: self.work.clone(), runs_elsewhere, ..Settings::default() };
        Ok(Settings { threads, memory, max_disk, time_limit, journal, command, interrupted, ..chosen })
    }

    pub(in crate::cli) fn note_lowered_memory(&self, forecast: &Report) {
        if let Some(asked) = self.memory.filter(|&asked| forecast.memory_budget < asked) {
            let [asked, left] = [asked, forecast.memory_budget].map(words::size);
            console::say(format_args!("The limit on this process's memory leaves {left} of the {asked} allowed."));
        }
    }
}
