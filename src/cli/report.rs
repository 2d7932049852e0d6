//! `chomp report`.

use std::path::PathBuf;

use super::Context;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::publishing::{oracle, publish_with_searched};
use crate::fault::Result;
use crate::report::{Convention, Outputs, Purpose, page};
use crate::store::Store;

/// Write one HTML page with the winning moves, the plots and a board to play on
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Report {
    #[command(flatten)]
    region: RegionArgs,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    #[command(flatten)]
    convention: Convention,
}

const EXAMPLES: &str = "\
Examples:
  chomp report --out census.html
  chomp report 10x42 --out census.html --poison bottom-left

With no limit, the page covers every finished or searched board. It works offline.";

impl Report {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let file = Outputs::new(vec![(self.out.clone(), Purpose::Page)], &context.db, "--out");
        let scope = self.region.scope()?;
        let is_wanted = |board| scope.as_ref().is_none_or(|scope| scope.contains(board));
        file.check(is_wanted)?;
        // Shapes are only ever added. So if they are read first, the moves that are read next include all of theirs.
        let shapes = &oracle(context)?.shape_names()?;
        publish_with_searched(context, &self.region, |coverage| {
            let store = Store::open(&context.db)?;
            let (nim_values, packed) = (&store.nim_values()?, &store.unpacked(is_wanted)?);
            let extras = page::Extras { scope: scope.as_ref(), nim_values, packed, shapes };
            let html = page::html(coverage, &extras, self.convention)?;
            file.replace(|_| Ok(html.clone()))?;
            console::say(format_args!("wrote {}", self.out.display()));
            Ok(())
        })
    }
}
