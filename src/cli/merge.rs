//! `chomp merge`: folds other databases into one.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use serde_json::json;

use super::shared::args::warn_of_network;
use super::shared::console;
use super::shared::progress::Meter;
use super::shared::summary::{Format, Summary};
use super::{Context, Exit};
use crate::fault::Result;
use crate::rank::Strip;
use crate::run::Ending;
use crate::store;
use crate::store::merge::{self, Event, Merged, Take};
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
    journal: Option<store::Journal>,
    /// How to write the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Merge {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        let merge = merge::Merge {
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
            journal: self.journal,
        };
        warn_of_network(merge.target, merge.journal);
        let (started, mut summary) = (Instant::now(), Summary::new("merge", &context.db, self.format));
        let Some(merged) = watched(&merge)? else {
            console::say("Nothing was merged.");
            return summary.conclude(Ending::Signal);
        };
        let (sources, bytes) = (words::counted(merged.sources, "database"), store::bytes_on_disk(&context.db));
        summary.add(
            format!("Merged {sources} into {}, which takes {}.\n", context.db.display(), words::size(bytes)),
            json!({"sources": merged.sources, "disk_bytes": bytes, "seconds": started.elapsed().as_secs_f64()}),
        );
        for (label, is_always_said, added, compared) in [
            ("Boards", true, merged.boards_added, merged.boards_compared),
            ("Shapes", false, merged.shapes_added, merged.shapes_compared),
            ("Positions", !self.summary_only, merged.positions_added, merged.positions_compared),
            ("Nim-values", false, merged.nim_values_added, merged.nim_values_compared),
            ("Nim-values of positions", false, merged.position_values_added, merged.position_values_compared),
        ] {
            let line =
                format!("{label}: {} added, {} compared and equal.\n", words::count(added), words::count(compared));
            let facts = json!({label.to_lowercase().replace(['-', ' '], "_"): {"added": added, "compared": compared}});
            summary.add(if is_always_said || added + compared > 0 { &line } else { "" }, facts);
        }
        summary.conclude(Ending::Done)
    }
}

fn watched(merge: &merge::Merge) -> Result<Option<Merged>> {
    let (meter, interrupted) = (Meter::new(), super::interrupted(None)?);
    merge.run(&|event| {
        match event {
            Event::Progress(source, share) => meter.show(share, || format!("merging {}", source.display())),
            Event::Waiting(obstacle) => {
                meter.warn(format_args!("waiting: {obstacle}; close it, and the merge goes on"))
            }
            Event::Remark(what) => meter.say(what),
        }
        !interrupted.load(Ordering::Relaxed)
    })
}
