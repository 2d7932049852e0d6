//! `chomp report`.

use std::fs;
use std::path::PathBuf;

use super::Context;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::options::ConventionArgs;
use super::shared::publishing::{oracle, publish_with_searched};
use crate::fault::{Fault, Result};
use crate::report::{page, replace_file};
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
    conventions: ConventionArgs,
}

const EXAMPLES: &str = "\
Examples:
  chomp report --out census.html
  chomp report 10x42 --out census.html --poison bottom-left

With no limit, the page covers every finished or searched board. It works offline.";

impl Report {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if fs::canonicalize(&self.out).is_ok_and(|out| fs::canonicalize(&context.db).is_ok_and(|db| db == out)) {
            return Err(Fault::Input("--out names the database itself; name a page such as census.html".into()));
        }
        publish_with_searched(context, &self.region, |coverage| {
            let nim_values = Store::open(&context.db)?.nim_values()?;
            let html = page::html(coverage, &nim_values, &oracle(context)?, self.conventions.convention())?;
            replace_file(&self.out, |out| out.write_all(html.as_bytes()).map_err(Fault::output))?;
            console::say(format_args!("wrote {}", self.out.display()));
            Ok(())
        })
    }
}
