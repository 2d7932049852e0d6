//! How the bar is drawn, and how a bite is named.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::report::{Convention, Corner, Naming};

const CONVENTIONS: &str = "Conventions (CSV, JSON and SQL never follow them)";

#[derive(Clone, Copy, Debug, clap::Args)]
pub(in crate::cli) struct ConventionArgs {
    /// The corner that the poison is drawn in; rows are counted from it either way
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "CORNER")]
    #[arg(default_value = "top-left")]
    poison: Corner,
    /// The number of the poison's row and column
    #[arg(help_heading = CONVENTIONS, global = true, long, value_name = "N", default_value = "1")]
    #[arg(value_parser = PossibleValuesParser::new(["1", "0"]).map(|index| u32::from(index == "1")))]
    index: u32,
    /// Name a first move by the square bitten, as in (3,3), or by the size of the piece eaten, as in 2x3
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "NAME", default_value = "square")]
    bite: Naming,
}

impl ConventionArgs {
    pub(in crate::cli) fn convention(self) -> Convention {
        Convention { poison: self.poison, zero_based: self.index == 0, naming: self.bite }
    }
}
