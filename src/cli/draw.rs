//! `chomp draw`.

use super::Context;
use super::shared::advice::worded;
use super::shared::console;
use super::shared::options::ConventionArgs;
use super::shared::options::FigureArgs;
use super::shared::publishing::oracle;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::report::figure::{Annotations, Strip};
use crate::report::game::Game;

/// Draw a position, or a whole game
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// A board such as 4x5, or row lengths such as 5,5,2,2
    #[arg(required = true)]
    position: Vec<String>,
    /// The bites of a game from that position, such as "3,3 1,4"
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// Mark the winning bites
    #[arg(long)]
    winning: bool,
    /// How to write the figure
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    figure: FigureArgs,
    /// What to call the two players
    #[arg(long, value_name = "FIRST,SECOND", value_parser = parse_players)]
    players: Option<[String; 2]>,
    /// Leave out the numbers of the rows and columns
    #[arg(long)]
    no_labels: bool,
    /// Leave out who moved
    #[arg(long, conflicts_with = "players")]
    no_names: bool,
    /// Leave out whether each move wins or throws away a win
    #[arg(long)]
    no_verdicts: bool,
    #[command(flatten)]
    conventions: ConventionArgs,
}

const EXAMPLES: &str = "\
Examples:
  chomp draw 8x10 --winning --format svg > board.svg
  chomp draw 4x5 --moves \"3,3 1,4 2,1 1,2 1,1\" --format tikz --players Ann,Bo";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
    Tikz,
}

fn parse_players(text: &str) -> Result<[String; 2], String> {
    const LONGEST: usize = 24;
    let names: Vec<String> = text.split(',').map(|name| name.trim().to_owned()).collect();
    let fit = names.iter().all(|name| (1..=LONGEST).contains(&name.chars().count()));
    let names = names.try_into().ok().filter(|_| fit);
    names.ok_or_else(|| format!("write two names of at most {LONGEST} characters with a comma between, as in Ann,Bo"))
}

impl Draw {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let position: Position = self.position.join(" ").parse()?;
        let (convention, moves) = (self.conventions.convention(), self.moves.unwrap_or_default());
        Strip::check_size(&position, 0)?;
        let game = Game::read(position, &moves, convention)?;
        Strip::check_size(game.start(), game.turns().len())?;
        let shown = Annotations {
            labels: !self.no_labels,
            players: self.players.or(Annotations::default().players).filter(|_| !self.no_names),
            verdicts: !self.no_verdicts,
            winning_bites: self.winning,
        };
        let strip = Strip::of_game(&game, &oracle(context)?, convention, &shown).map_err(|error| match error {
            fault if fault.is_unsolved() && !self.winning => {
                Fault::NotSolved(format!("{}; or draw with --no-verdicts", worded(&fault)))
            }
            other => other,
        })?;
        console::print(match self.format {
            Format::Text => strip.text(!self.figure.no_caption),
            Format::Svg => self.figure.svg(strip.canvas()),
            Format::Tikz => self.figure.tikz(strip.canvas())?,
        })
    }
}
