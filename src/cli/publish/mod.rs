//! The commands that make tables, figures and teaching material.

mod draw;
mod notes;
mod options;
mod play;
mod plot;
mod report;
mod table;

pub(super) use options::{ConventionArgs, TableArgs};

use super::{Context, Exit};
use crate::game::Summaries;
use crate::report::Coverage;
use crate::store::Store;
use crate::tablebase::Tablebase;
use crate::{Region, Result};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Table(table::Args),
    Draw(draw::Args),
    Plot(plot::Args),
    Notes(notes::Args),
    Report(report::Args),
    Play(play::Args),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Table(args) => args.run(context),
            Self::Draw(args) => args.run(context),
            Self::Plot(args) => args.run(context),
            Self::Notes(args) => args.run(context),
            Self::Report(args) => args.run(context),
            Self::Play(args) => args.run(context),
        }
        .map(|()| Exit::Done)
    }
}

fn tablebase(context: &Context) -> Result<Tablebase> {
    Tablebase::open_if_present(&context.db)
}

/// Publishes the region, or with none all that is finished.
///
/// Unfinished boards are shown as such, and then fail the command.
fn publish(context: &Context, region: Option<Region>, write: impl FnOnce(&Coverage) -> Result<()>) -> Result<()> {
    let summaries: Summaries = Store::open(&context.db)?.summaries()?;
    let coverage = match region {
        Some(region) => Coverage::new(region, &summaries),
        None => Coverage::everything(&summaries)?,
    };
    write(&coverage)?;
    coverage.require_complete()
}
