//! The commands that check and combine databases.

mod cluster;
mod merge;
mod plan_status;
mod verify;

pub(super) use plan_status::plan_status;

use super::{Context, Exit};
use crate::Result;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Verify(verify::Verify),
    Merge(merge::Merge),
    Cluster(cluster::Cluster),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Verify(command) => command.run(context),
            Self::Merge(command) => command.run(context),
            Self::Cluster(command) => command.run(context),
        }
    }
}
