//! A row of positions with words under each: one position, a gallery or a game.

use super::shading::Shading;
use crate::fault::{Fault, Result};
use crate::game::FirstMove;
use crate::report::Convention;
use crate::report::game::{Game, Turn};
use crate::report::prose::{self, Prose, listed};
use crate::tablebase::Oracle;
use crate::{Bite, Board, Position};

/// A position, with what is marked on it and the lines under it.
#[derive(Clone, Debug)]
pub(in crate::report) struct Frame {
    pub(in crate::report) position: Position,
    pub(in crate::report) winning: Vec<Bite>,
    pub(in crate::report) bite: Option<Bite>,
    pub(in crate::report) words: Vec<Prose>,
    /// Its stars are the bites that are proved to win, and there may be more.
    pub(in crate::report) may_lack_stars: bool,
    /// For a board that has open bites, or is too large to draw whole. `position` is then the room that it takes.
    pub(in crate::report) shading: Option<Shading>,
}

impl Frame {
    /// The bar over its row lengths.
    pub(in crate::report) fn new(position: Position) -> Self {
        // (10^8) would be read as one number.
        let is_tall_board = position.is_board() && position.height() > prose::MOST_ROWS_SPELT_OUT;
        let name = if is_tall_board { Board::around(&position).to_string() } else { prose::rows(&position) };
        let words = vec![Prose::Marked(format!("${name}$"))];
        Self { position, winning: Vec::new(), bite: None, words, may_lack_stars: false, shading: None }
    }

    pub(super) fn is_eaten(&self, at: Bite) -> bool {
        self.bite.is_some_and(|bite| bite.row <= at.row && bite.col <= at.col)
    }

    /// With a star on each winning bite, or else on those that a search has proved, if there are any.
    fn starred(mut self, oracle: &Oracle) -> Result<Self> {
        self.winning = match oracle.winning_moves(&self.position) {
            Err(fault) if fault.is_unsolved() => {
                self = Self { may_lack_stars: true, ..self.saying("more bites may win") };
                Some(oracle.searched_moves(&self.position)?.bites()).filter(|known| !known.is_empty()).ok_or(fault)?
            }
            all => all?,
        };
        Ok(self)
    }

    /// A board alone, with the verdict on each first move.
    fn of_first_moves(board: Board, oracle: &Oracle, has_key: bool) -> Result<Self> {
        let (moves, position) = (oracle.first_moves(board)?, board.position());
        let (may_lack_stars, too_large) = (moves.count_open() > 0, Strip::check_size(&position, 0).err());
        // With no hook solved there is nothing to show, and the error names the run that is needed.
        let is_untouched = may_lack_stars && moves.decided_corner() == Board::of(2, 2);
        if is_untouched || !may_lack_stars && too_large.is_none() {
            return Self::new(position).starred(oracle);
        }
        let shading = Shading::new(moves, Strip::LONGEST_SIDE, has_key);
        let winning = shading.moves.wins.clone();
        if let Some(fault) = too_large.filter(|_| !winning.iter().all(|&win| shading.shows(win))) {
            return Err(fault);
        }
        let (position, words) = (shading.with_dots().position(), vec![Prose::Marked(format!("${board}$"))]);
        let frame = Self { position, winning, bite: None, words, may_lack_stars, shading: Some(shading) };
        Ok(if may_lack_stars { frame.saying("more bites may win") } else { frame })
    }

    /// The squares that are drawn.
    pub(super) fn drawn(&self) -> Position {
        self.shading.as_ref().map_or_else(|| self.position.clone(), |shading| shading.shown.position())
    }

    /// The verdicts that its key explains.
    pub(super) fn key(&self) -> Vec<FirstMove> {
        if !self.shading.as_ref().is_some_and(|shading| shading.has_key) {
            return Vec::new();
        }
        let wins = (!self.winning.is_empty()).then_some(FirstMove::Wins);
        wins.into_iter().chain([FirstMove::Loses]).chain(self.may_lack_stars.then_some(FirstMove::Open)).collect()
    }

    pub(in crate::report) fn saying(mut self, words: impl Into<String>) -> Self {
        self.words.push(Prose::Marked(words.into()));
        self
    }
}

/// What a drawing says besides the positions and the moves.
#[derive(Clone, Debug)]
pub(crate) struct Annotations {
    /// The numbers of the rows and columns.
    pub(crate) labels: bool,
    pub(crate) players: Option<[String; 2]>,
    pub(crate) verdicts: bool,
    pub(crate) winning_bites: bool,
    /// The lines under each position.
    pub(crate) words: bool,
}

impl Default for Annotations {
    fn default() -> Self {
        let players = Some(["First player".into(), "Second player".into()]);
        Self { labels: true, players, verdicts: true, winning_bites: false, words: true }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Strip {
    pub(in crate::report) frames: Vec<Frame>,
    pub(in crate::report) convention: Convention,
    pub(in crate::report) labels: bool,
    pub(in crate::report) description: Prose,
}

impl Strip {
    const LONGEST_SIDE: u32 = 200;
    const MOST_MOVES: usize = 500;

    pub(in crate::report) fn new(frames: Vec<Frame>, convention: Convention, description: &str) -> Self {
        Self { frames, convention, labels: true, description: Prose::Marked(description.into()) }
    }

    /// With each position's name in angle brackets, so that it cannot be taken for a bite.
    pub(in crate::report) fn with_angle_brackets(mut self) -> Self {
        for name in self.frames.iter_mut().filter_map(|frame| frame.words.first_mut()) {
            *name = Prose::Marked(name.source().replace('(', "⟨").replace(')', "⟩"));
        }
        self
    }

    pub(crate) fn check_size(position: &Position, moves: usize) -> Result<()> {
        if position.height().max(position.width()) <= Self::LONGEST_SIDE && moves <= Self::MOST_MOVES {
            return Ok(());
        }
        Err(Fault::input(format!(
            "this is too large to draw: the limits are {0} rows, {0} columns and {1} moves",
            Self::LONGEST_SIDE,
            Self::MOST_MOVES
        )))
    }

    pub(crate) fn may_lack_stars(&self) -> bool {
        self.frames.iter().any(|frame| frame.may_lack_stars)
    }

    /// Each position of the game with the bite taken from it, and the last one if the game is not over.
    pub(crate) fn of_game(game: &Game, oracle: &Oracle, convention: Convention, shown: &Annotations) -> Result<Self> {
        let frame_of = |position: &Position, bite: Option<Bite>| {
            if shown.winning_bites && game.turns.is_empty() && position.is_board() {
                return Frame::of_first_moves(Board::around(position), oracle, shown.words);
            }
            let frame = Frame { bite, ..Frame::new(position.clone()) };
            if shown.winning_bites { frame.starred(oracle) } else { Ok(frame) }
        };
        let player = |turn: usize| shown.players.as_ref().map(|players| players[turn % 2].clone());
        let mut frames = Vec::new();
        for (index, turn) in game.turns.iter().enumerate() {
            let mut frame = frame_of(&turn.from, Some(turn.bite))?;
            frame.words.extend(player(index).map(Prose::Verbatim));
            frame = frame.saying(action(turn, game.convention_at(index, convention)));
            frames.push(if shown.verdicts && shown.words {
                frame.saying(turn.verdict(oracle)?.to_string())
            } else {
                frame
            });
        }
        if let Some(position) = game.position() {
            let mut frame = frame_of(position, None)?;
            let name = player(frames.len()).filter(|_| !frames.is_empty());
            frame.words.extend(name.map(|name| Prose::Verbatim(format!("{name} to move"))));
            frames.push(frame);
        }
        frames.iter_mut().filter(|_| !shown.words).for_each(|frame| frame.words.clear());
        let description = describe(game, &frames, convention, shown);
        Ok(Self { labels: shown.labels, ..Self::new(frames, convention, &description) })
    }
}

fn action(turn: &Turn, convention: Convention) -> String {
    if turn.left().is_none() {
        return "eats the poison".into();
    }
    format!("{} ${}$", convention.at(&turn.from).verb(), convention.name(turn.bite, &turn.from))
}

fn describe(game: &Game, frames: &[Frame], convention: Convention, shown: &Annotations) -> String {
    let start = &game.start;
    let subject = prose::subject(start);
    let may_lack_stars = frames.iter().any(|frame| frame.may_lack_stars);
    if game.turns.is_empty() {
        let winning = frames.iter().flat_map(|frame| &frame.winning);
        let names: Vec<String> = winning.map(|&bite| format!("${}$", convention.name(bite, start))).collect();
        let marks = match names.len() {
            _ if !shown.winning_bites => return format!("The {subject}. The cross is the poison."),
            0 if may_lack_stars => "No winning bite is known, though there is one".into(),
            0 => "No bite wins: it is a P-position".into(),
            _ if may_lack_stars => {
                format!("Stars are the bites that are proved to win, {}. There may be more", listed(names, "and"))
            }
            1 => format!("The star is the winning bite, {}", names[0]),
            _ => format!("The stars are the winning bites, {}", listed(names, "and")),
        };
        let shading: String = frames.iter().flat_map(|frame| &frame.shading).map(Shading::describe).collect();
        return format!("The {subject}. {marks}.{shading} {}", convention.at(start).describe());
    }
    let stars = match shown.winning_bites {
        true if may_lack_stars => " Stars are the bites that are proved to win. There may be more.",
        true => " Stars are winning bites.",
        false => "",
    };
    let ending = match game.position() {
        None if shown.players.is_some() => {
            format!(" The {} player eats the poison and loses.", ["second", "first"][game.turns.len() % 2])
        }
        _ => String::new(),
    };
    let best_play = match game.best_from {
        None => String::new(),
        Some(0) => " The winner hurries and the loser delays.".into(),
        Some(index) => format!(" From move {} on, the winner hurries and the loser delays.", index + 1),
    };
    format!("A game on the {subject}.{best_play}{ending}{stars} {}", convention.describe_play(start))
}
