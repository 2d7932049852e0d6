//! The commands that make tables, figures and teaching material.

mod options;

pub(super) use options::{ConventionArgs, TableArgs};

use super::{Context, Exit};
use crate::Result;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) fn run(self, _context: &Context) -> Result<Exit> {
        match self {}
    }
}
