//! The options of a long run.

use std::path::Path;
use std::time::Duration;

use crate::cli::shared::args::{JournalArg, parse_duration, parse_size, warn_of_network};
use crate::cli::shared::console;
use crate::cli::{Exit, command_line, interrupted};
use crate::fault::Result;
use crate::run::{Census, Ending, Prepared};
use crate::words;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct RunArgs {
    /// How many threads sweep [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The most memory to use, such as 4G [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Stop before the database passes this size, such as 50G
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_disk: Option<u64>,
    /// Stop after this much time awake, such as 8h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Say what the run would take, and write nothing
    #[arg(long)]
    pub(in crate::cli) dry_run: bool,
    /// How commits are made safe; it stays with the file [default for a new file: wal]
    #[arg(long, value_name = "MODE")]
    journal: Option<JournalArg>,
}

impl RunArgs {
    /// A run with these settings, and nothing to do yet. From here on a signal asks it to stop.
    pub(in crate::cli) fn census(&self, database: &Path) -> Result<Census> {
        let journal = self.journal.map(Into::into);
        warn_of_network(database, journal);
        Ok(Census {
            threads: self.threads,
            memory: self.memory,
            max_disk: self.max_disk,
            time_limit: self.time_limit,
            journal,
            command: command_line(),
            interrupted: interrupted(self.time_limit)?,
            ..Census::over(None)
        })
    }

    pub(in crate::cli) fn note_lowered_memory(&self, prepared: &Prepared) {
        if let Some(asked) = self.memory.filter(|&asked| prepared.memory < asked) {
            let [asked, left] = [asked, prepared.memory].map(words::size);
            console::say(format_args!("The limit on this process's memory leaves {left} of the {asked} allowed."));
        }
    }
}

/// Prints what a run did, and how to resume it if it was stopped.
pub(in crate::cli) fn conclude(summary: &str, ending: Ending) -> Result<Exit> {
    let printed = console::print(summary);
    let cause = match ending {
        Ending::Done => return printed.map(|()| Exit::Done),
        Ending::Signal => "by a signal. To resume,",
        Ending::TimeLimit => "at the time limit. To resume,",
        Ending::DiskLimit => "for want of disk space. To resume, raise --max-disk or free some space, and",
    };
    console::say(format_args!("Stopped {cause} run the same command:\n  {}", command_line()));
    Ok(Exit::Stopped)
}
