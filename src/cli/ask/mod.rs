//! The commands that ask questions of a database, and those that describe the command itself.

mod analyze;
mod export;
mod input;
mod manual;
mod sql;
mod status;

use super::{Context, Exit};
use crate::Result;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Status(status::Status),
    #[command(alias = "analyse")]
    Analyze(analyze::Analyze),
    Sql(sql::Sql),
    Export(export::Export),
    #[command(display_order = 800)]
    Completions(manual::Completions),
    #[command(display_order = 801)]
    Man(manual::Man),
}

impl Command {
    pub(super) fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Status(command) => command.run(context),
            Self::Analyze(command) => command.run(context),
            Self::Sql(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}
