//! `chomp merge`: folds other databases into one.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::shared::args::{JournalArg, warn_of_network};
use super::shared::console;
use super::shared::progress::Meter;
use super::{Context, Exit};
use crate::fault::Result;
use crate::rank::Strip;
use crate::store;
use crate::store::merge::{Event, Merge as Job, Merged, Take};
use crate::words;

/// Fold other census databases into this one
///
/// All of them go in, or none does. Wherever two hold the same board or position they must agree.
/// Merging twice changes nothing, and the other databases are only read.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp merge laptop.db server.db                      into the default database
  chomp merge strips/*.db --db all.db                  into a new file
  chomp merge big.db --summary-only --db small.db      boards, moves and runs, without the positions")]
pub(super) struct Merge {
    /// The databases to take from
    #[arg(value_name = "OTHER.db", required = true)]
    sources: Vec<PathBuf>,
    /// Take only the boards, their winning first moves and nim-values, and the runs, not the packed positions
    #[arg(long)]
    summary_only: bool,
    /// Pack the boards into a few bytes each: `analyze` answers for them, but no table lists them
    #[arg(long, requires = "summary_only")]
    packed: bool,
    /// Take only the strip of N rows, and the boards in it
    #[arg(long, value_name = "N", conflicts_with = "summary_only")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Strip::MAX_HEIGHT)))]
    only_strip: Option<u32>,
    /// Do not read the positions that this database has already; boards are still compared
    #[arg(long, conflicts_with = "summary_only")]
    skip_overlap: bool,
    /// How commits are made safe; it stays with the file [default for a new file: wal]
    #[arg(long, value_name = "MODE")]
    journal: Option<JournalArg>,
}

impl Merge {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let job = Job {
            target: &context.db,
            sources: &self.sources,
            take: if self.packed {
                Take::Packed
            } else if self.summary_only {
                Take::Summaries
            } else {
                self.only_strip.map_or(Take::Everything, Take::Strip)
            },
            compare_overlap: !self.skip_overlap,
            journal: self.journal.map(Into::into),
        };
        warn_of_network(job.target, job.journal);
        let Some(merged) = watched(&job)? else {
            console::say("Stopped by a signal, with nothing merged. The same command starts again.");
            return Ok(Exit::Stopped);
        };
        let mut text = format!(
            "Merged {} into {}, which takes {}.\nBoards: {} added, {} compared and equal.\n",
            words::counted(merged.sources, "database"),
            context.db.display(),
            words::size(store::bytes_on_disk(&context.db)),
            words::count(merged.boards_added),
            words::count(merged.boards_compared),
        );
        if merged.shapes_added + merged.shapes_compared > 0 {
            let [added, compared] = [merged.shapes_added, merged.shapes_compared].map(words::count);
            text += &format!("Shapes: {added} added, {compared} compared and equal.\n");
        }
        if !self.summary_only {
            let [added, compared] = [merged.positions_added, merged.positions_compared].map(words::count);
            text += &format!("Positions: {added} added, {compared} compared and equal.\n");
        }
        for (label, added, compared) in [
            ("Nim-values", merged.nim_values_added, merged.nim_values_compared),
            ("Nim-values of positions", merged.position_values_added, merged.position_values_compared),
        ] {
            if added + compared > 0 {
                text += &format!(
                    "{label}: {} added, {} compared and equal.\n",
                    words::count(added),
                    words::count(compared)
                );
            }
        }
        console::print(text).map(|()| Exit::Done)
    }
}

fn watched(job: &Job) -> Result<Option<Merged>> {
    let (meter, interrupted) = (Meter::new(), super::interrupted(None)?);
    job.run(&|event| {
        match event {
            Event::Progress(source, share) => meter.show(share, || format!("merging {}", source.display())),
            Event::Waiting(obstacle) => {
                meter.warn(format_args!("waiting: {obstacle}; close it, and the merge goes on"))
            }
            Event::Own(what) => meter.say(what),
            Event::Skipped(source) => meter.say(format_args!("skipping {}, which is the target", source.display())),
        }
        !interrupted.load(Ordering::Relaxed)
    })
}
