//! `chomp plot`.

use super::Context;
use super::shared::args::RegionArgs;
use super::shared::console;
use super::shared::options::{FigureArgs, refuse_any};
use super::shared::publishing::{publish, publish_with_searched};
use crate::fault::{Fault, Result};
use crate::report::figure::{Drawing, Space};
use crate::report::{Convention, Coverage, Selection, plot};
use crate::store::Store;

/// Plot the winning first moves of many boards, or the sheet of some lower rows
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Plot {
    /// What to plot
    #[arg(value_enum)]
    kind: Kind,
    #[command(flatten)]
    region: RegionArgs,
    /// For tracks, the number of rows [default: the height of a single limit, or else 3]
    #[arg(long, value_name = "N")]
    height: Option<u32>,
    /// For a sheet, the longest top row [default: a little past where its period starts]
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    /// How to write the figure
    #[arg(long, value_enum, default_value = "svg")]
    format: Drawing,
    #[command(flatten)]
    figure: FigureArgs,
    #[command(flatten)]
    convention: Convention,
}

const EXAMPLES: &str = "\
Examples:
  chomp plot map 16 > map.svg
  chomp plot tracks 4x300 --format tikz --standalone > tracks.tex
  chomp plot bites --format tikz --width 8cm --label fig:bites
  chomp plot sheet 100 --to 300 > sheet.svg

With no limit, a plot covers every finished board. The map shows searched boards too. A sheet needs no database.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// How many winning first moves each board has
    Map,
    /// Where the winning bites lie, scaled to the board
    Bites,
    /// The two-block P-positions (w^a, t^b) of one height, t against w
    Tracks,
    /// The plane of the top two rows over fixed lower rows, which take the place of the limit: 100, or 6,3
    Sheet,
}

impl Plot {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if self.height.is_some() && self.kind != Kind::Tracks {
            return Err(Fault::input("--height is for tracks; other plots take a limit such as 4x300"));
        }
        refuse_any(
            [("--to", self.to.is_some() && self.kind != Kind::Sheet)],
            "is for sheets; other plots take a limit such as 4x300",
        )?;
        let presentation = self.figure.presentation(self.format, false, false)?;
        let print = |draw: &dyn Fn(Space) -> Result<plot::Plot>| {
            console::print(presentation.write(|space| Ok(vec![draw(space)?.canvas]))?)
        };
        let finished = |region, write: &dyn Fn(&Coverage) -> Result<()>| {
            publish(&Store::open(&context.db)?.summaries()?, region, Selection::All, write)
        };
        match self.kind {
            Kind::Map => {
                publish_with_searched(context, &self.region, |coverage| print(&|space| Ok(plot::map(coverage, space))))
            }
            Kind::Bites => finished(self.region.region()?, &|coverage| {
                print(&|space| Ok(plot::bites(coverage, self.convention, space)))
            }),
            Kind::Tracks => {
                let region = self.region.region()?;
                // `plot tracks 4x300` is surely about four rows.
                let named_height =
                    region.as_ref().filter(|it| it.corners().len() == 1).map(|it| it.max_height().max(2));
                finished(region, &|coverage| {
                    let height = self.height.or(named_height).unwrap_or(plot::default_height(coverage));
                    print(&|space| plot::tracks(coverage, height, space))
                })
            }
            Kind::Sheet => {
                let sheet = plot::Sheet::new(self.region.lower_rows()?, self.to)?;
                print(&|space| Ok(sheet.plot(space)))
            }
        }
    }
}
