//! What is known of some positions, as theorems that the library in results/lean proves.

mod cost;

use std::collections::HashSet;

use self::cost::Cost;
use crate::fault::{Fault, Result};
use crate::{Bite, Board, Outcome, Position, words};

const MOST_SECONDS: f64 = 3600.0;
const MOST_BYTES: f64 = 16e9;
/// Lean's kernel can run a sweep this small by itself, and then the compiler need not be trusted.
const MOST_SQUARES_IN_KERNEL: u64 = 24;
const SECONDS_IN_KERNEL: f64 = 1.0;
/// What it takes to state and check a theorem, besides its sweep.
const SECONDS_PER_THEOREM: f64 = 0.1;
/// A longer list of rows is written as boards, one below another.
const MOST_ROWS_LISTED: u32 = 12;

const OPENING: &str = "\
import Chomp

/-! Written by `chomp analyze --format lean`. To check it, run `scripts/prove.sh` on this file.

results/lean/Chomp/Game.lean defines the terms. A bite is (row, column), with the poison at (1, 1). -/

open Chomp
";

/// All that is known of a position.
#[derive(Clone, Debug)]
pub(crate) enum Claim {
    AllBites(Vec<Bite>),
    /// At least one.
    SomeBites(Vec<Bite>),
    Outcome(Outcome),
    Nothing,
}

/// A Lean file that can be checked within the limits.
#[derive(Debug, Default)]
pub(crate) struct LeanFile {
    theorems: String,
    stated: HashSet<Position>,
    seconds: f64,
}

impl LeanFile {
    pub(crate) fn state(&mut self, position: &Position, claim: &Claim) -> Result<()> {
        // Lean refuses a second theorem of one name.
        if !self.stated.insert(position.clone()) {
            return Ok(());
        }
        let (name, term) = name_and_term(position);
        let outcome_is = |outcome| format!("{}IsP {term}", if outcome == Outcome::P { "" } else { "¬ " });
        let wins = |bite: &Bite| format!("{name}_wins_{}_{}", bite.row, bite.col);
        let (outcome, proof) = match claim {
            Claim::AllBites(bites) => {
                let proof = self.sweep(position, position.squares()).map_err(|why| too_large(position, &why, bites))?;
                let listed = Vec::from_iter(bites.iter().map(|bite| format!("({}, {})", bite.row, bite.col)));
                self.theorem(&format!("{name}_bites"), &format!("WinningBites {term} [{}]", listed.join(", ")), proof);
                // No `simp`: it would regroup a position that is written with `++`, and then not know it.
                match bites.is_empty() {
                    true => (Outcome::P, format!("{name}_bites.isP_iff.mpr rfl")),
                    false => (Outcome::N, format!("mt {name}_bites.isP_iff.mp nofun")),
                }
            }
            Claim::SomeBites(bites) => {
                self.theorems += &format!("\n-- {} may have other winning bites.", position.as_limit());
                for bite in bites {
                    let left = position.after(*bite).ok_or_else(|| Fault::internal(format!("{bite} is no bite")))?;
                    let proof = self.sweep(&left, 1).map_err(|why| too_large(position, &why, bites))?;
                    self.theorem(&wins(bite), &format!("Wins {term} {} {}", bite.row, bite.col), proof);
                }
                let first = bites.first().ok_or_else(|| Fault::internal("no bite is known"))?;
                (Outcome::N, format!("{}.not_isP", wins(first)))
            }
            Claim::Outcome(Outcome::N) if position.is_board() => (Outcome::N, "strategy_stealing (by decide)".into()),
            Claim::Outcome(outcome) => {
                (*outcome, self.sweep(position, 1).map_err(|why| too_large(position, &why, &[]))?.into())
            }
            Claim::Nothing => {
                self.theorems += &format!("\n-- {} is not solved, so nothing is stated of it.\n", position.as_limit());
                return Ok(());
            }
        };
        self.theorem(&format!("{name}_outcome"), &outcome_is(outcome), &proof);
        if self.seconds > MOST_SECONDS {
            let count = words::count(self.stated.len() as u64);
            return Err(Fault::input(format!(
                "the first {count} positions are too much for one Lean file: checking them would take over an hour; \
                 split them among several files"
            )));
        }
        Ok(())
    }

    pub(crate) fn text(&self) -> String {
        format!("{OPENING}{}", self.theorems)
    }

    fn theorem(&mut self, name: &str, statement: &str, proof: &str) {
        self.theorems += &format!("\ntheorem {name} : {statement} :=\n  {proof}\n");
        self.seconds += SECONDS_PER_THEOREM;
    }

    /// The proof that sweeps the shape, or why Lean cannot.
    fn sweep(&mut self, shape: &Position, questions: u64) -> Result<&'static str, String> {
        let cost = Cost::of_sweep(shape, questions).ok_or("more than 2^63 positions")?;
        if cost.seconds > MOST_SECONDS || cost.bytes > MOST_BYTES {
            return Err(format!("about {} and {}", words::time(cost.seconds), words::size(cost.bytes as u64)));
        }
        let is_small = shape.squares() <= MOST_SQUARES_IN_KERNEL;
        self.seconds += if is_small { SECONDS_IN_KERNEL } else { cost.seconds };
        Ok(if is_small { "by decide +kernel" } else { "by native_decide" })
    }
}

/// One winning bite needs only the sweep of what it leaves, which may be far smaller.
fn too_large(position: &Position, sweep: &str, winning: &[Bite]) -> Fault {
    let within_reach = winning.iter().find_map(|&bite| {
        let left = position.after(bite)?;
        LeanFile::default().sweep(&left, left.squares()).ok()?;
        Some(format!("ask about {}, which the winning bite {bite} leaves", left.as_limit()))
    });
    Fault::input(format!(
        "{} is too large for Lean: its sweep would take {sweep}, and the limit is an hour and 16 GB; {}",
        position.as_limit(),
        within_reach.as_deref().unwrap_or("ask about a smaller position, or choose another --format")
    ))
}

/// What the names of its theorems start with, and the position in Lean.
fn name_and_term(position: &Position) -> (String, String) {
    if position.is_board() {
        let board = Board::around(position);
        return (format!("board_{board}"), format!("(board {} {})", board.height(), board.width()));
    }
    if position.height() <= MOST_ROWS_LISTED {
        let rows = Vec::from_iter(position.rows().iter().map(u32::to_string));
        return (format!("rows_{}", rows.join("_")), format!("[{}]", rows.join(", ")));
    }
    let runs = position.rows().chunk_by(|a, b| a == b).map(|run| (run.len(), run[0]));
    let (names, boards): (Vec<_>, Vec<_>) =
        runs.map(|(height, width)| (format!("{height}x{width}"), format!("board {height} {width}"))).unzip();
    (format!("rows_{}", names.join("_")), format!("({})", boards.join(" ++ ")))
}
