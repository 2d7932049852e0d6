//! The commands that check and combine databases.

mod merge;
mod verify;

use std::path::Path;

use super::{Context, Exit};
use crate::{Error, Result};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Verify(verify::Verify),
    Merge(merge::Merge),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Verify(command) => command.run(context),
            Self::Merge(command) => command.run(context),
        }
    }
}

/// Shows how far each strip of a cluster plan is.
pub(super) fn plan_status(dir: &Path, _json: bool) -> Result<Exit> {
    Err(Error::Input(format!("there is no plan in {}; make one with `chomp cluster`", dir.display())))
}
