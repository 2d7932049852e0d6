//! `chomp draw`.

use super::Context;
use super::shared::advice::worded;
use super::shared::console;
use super::shared::options::{FigureArgs, refuse_any};
use super::shared::publishing::oracle;
use crate::Error;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::report::Convention;
use crate::report::figure::{Annotations, Drawing, Strip};
use crate::report::game::Game;
use crate::report::tree::Tree;

/// Draw a position, a whole game, or a winning strategy
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// A board such as 4x5, or row lengths such as 5,5,2,2
    #[arg(required = true)]
    position: Vec<String>,
    /// The bites of a game from that position, such as "3,3 1,4"
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// Play on to the end, after any --moves: the winner hurries and the loser delays
    #[arg(long)]
    best_play: bool,
    /// Mark the winning bites; on a searched board, also those that lose and those that are open
    #[arg(long)]
    winning: bool,
    /// Write the winning strategy as a graph for Graphviz
    #[arg(long, conflicts_with_all = NOT_FOR_TREES)]
    tree: bool,
    /// Show only the first N bites of the tree
    #[arg(long, value_name = "N", requires = "tree", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// How to write the figure
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show one large diagram at a time, on Beamer overlays or Typst pages
    #[arg(long)]
    overlays: bool,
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
    /// Leave out all words and numbers
    #[arg(long, conflicts_with = "players")]
    bare: bool,
    #[command(flatten)]
    figure: FigureArgs,
    #[command(flatten)]
    convention: Convention,
}

const NOT_FOR_TREES: [&str; 9] =
    ["moves", "best_play", "winning", "overlays", "players", "no_labels", "no_names", "no_verdicts", "bare"];

const EXAMPLES: &str = "\
Examples:
  chomp draw 8x10 --winning --format svg > board.svg
  chomp draw 4x5 --best-play
  chomp draw 3x4 --tree --format dot | dot -Tpdf > tree.pdf
  chomp draw 4x5 --moves \"3,3 1,4 2,1 1,2 1,1\" --format tikz --players Ann,Bo
  chomp draw 4x5 --moves \"3,3 1,4\" --format tikz --overlays";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
    #[value(alias = "tex")]
    Tikz,
    /// Typst
    #[value(alias = "typst")]
    Typ,
    /// Graphviz, for --tree
    Dot,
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
        let is_paged = matches!(self.format, Format::Tikz | Format::Typ);
        refuse_any([("--overlays", self.overlays && !is_paged)], "is for slides; use --format tikz or typ")?;
        let position: Position = self.position.join(" ").parse()?;
        if self.tree || matches!(self.format, Format::Dot) {
            refuse_any([("--tree", !matches!(self.format, Format::Dot))], "is laid out by Graphviz; add --format dot")?;
            refuse_any([("--format dot", !self.tree)], "is for a strategy; add --tree")?;
            self.figure.refuse_all("is not for a tree, which Graphviz sets; give dot its own options")?;
            return console::print(Tree::new(position, self.depth, &oracle(context)?)?.dot(self.convention));
        }
        let (convention, moves) = (self.convention, self.moves.unwrap_or_default());
        let may_be_cut = self.winning && position.is_board() && moves.is_empty() && !self.best_play;
        Strip::check_size(&position, 0).or_else(|fault| if may_be_cut { Ok(()) } else { Err(fault) })?;
        let (mut game, oracle) = (Game::read(position, &moves, convention)?, oracle(context)?);
        if self.best_play {
            game.play_out(&oracle)?;
        }
        if !may_be_cut {
            Strip::check_size(&game.start, game.turns.len())?;
        }
        let shown = Annotations {
            labels: !self.no_labels && !self.bare,
            // With nothing else around a single position, its name would be a caption.
            words: !(self.bare || game.turns.is_empty() && self.no_labels && self.figure.has_no_caption()),
            players: self.players.or(Annotations::default().players).filter(|_| !self.no_names),
            verdicts: !self.no_verdicts,
            winning_bites: self.winning,
        };
        let strip = Strip::of_game(&game, &oracle, convention, &shown).map_err(|error| match error {
            fault if fault.is_unsolved() && !self.winning => {
                Fault::Plain(Error::NotSolved(format!("{}; or draw with --no-verdicts", worded(&fault))))
            }
            other => other,
        })?;
        if strip.may_lack_stars() {
            console::say("Only bites that are proved to win have a star. There may be other winning moves.");
        }
        let format = match self.format {
            Format::Text | Format::Dot => return console::print(strip.text(&self.figure.text_caption(self.bare)?)),
            Format::Svg => Drawing::Svg,
            Format::Tikz => Drawing::Tikz,
            Format::Typ => Drawing::Typst,
        };
        let presentation = self.figure.presentation(format, self.bare, self.overlays)?;
        console::print(
            presentation
                .write(|space| Ok(if self.overlays { strip.overlays(space) } else { vec![strip.canvas(space)] }))?,
        )
    }
}
