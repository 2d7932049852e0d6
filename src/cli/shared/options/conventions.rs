//! How the bar is drawn, and how a bite is named.

use crate::report::{Convention, Corner, Naming};

const CONVENTIONS: &str = "Conventions (CSV, JSON and SQL never follow them)";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Poison {
    TopLeft,
    BottomLeft,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Index {
    #[value(name = "1")]
    One,
    #[value(name = "0")]
    Zero,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum BiteName {
    Square,
    Size,
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(in crate::cli) struct ConventionArgs {
    /// The corner that the poison is drawn in; rows are counted from it either way
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "CORNER")]
    #[arg(default_value = "top-left")]
    poison: Poison,
    /// The number of the poison's row and column
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "N", default_value = "1")]
    index: Index,
    /// Name a first move by the square bitten, as in (3,3), or by the size of the piece eaten, as in 2x3
    #[arg(help_heading = CONVENTIONS, global = true, long, value_enum, value_name = "NAME", default_value = "square")]
    bite: BiteName,
}

impl ConventionArgs {
    pub(in crate::cli) fn convention(self) -> Convention {
        Convention {
            poison: if matches!(self.poison, Poison::TopLeft) { Corner::TopLeft } else { Corner::BottomLeft },
            zero_based: matches!(self.index, Index::Zero),
            naming: if matches!(self.bite, BiteName::Square) { Naming::Square } else { Naming::Size },
        }
    }
}
