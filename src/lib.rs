//! An exhaustive, checkable solver of the game Chomp.
//!
//! Players take turns biting a square off a grid, with everything below and right of it. Whoever
//! eats the poisoned top-left square loses. A [`Census`] classifies every position of a [`Region`]
//! into one SQLite file, and a [`Tablebase`] answers questions from that file.
//!
//! ```
//! use chomp_census::{Bite, Census, Ending, Outcome, Region, Tablebase};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let database = folder.path().join("chomp.db");
//! let region = Region::new(&["8x10".parse()?], None)?;
//! assert_eq!(Census::new(region).threads(2).run(&database)?, Ending::Done);
//!
//! let tablebase = Tablebase::open(&database)?;
//! assert_eq!(tablebase.outcome(&"5,5,2,2".parse()?)?, Outcome::P);
//! assert_eq!(tablebase.winning_moves(&"8x10".parse()?)?, [Bite::new(4, 9), Bite::new(5, 6)]);
//! # Ok::<(), chomp_census::Error>(())
//! ```
//!
//! The modules are private. Each imports only from those above it.
//!
//! | module | its one job |
//! |---|---|
//! | `game` | positions, bites, boards and regions; their notation; the proved strategies |
//! | `reference` | the solver that is plainly the definition, as the oracle of the tests |
//! | `rank` | strips, ranks and tiles |
//! | `cpu` | which instruction set to use |
//! | `sweep` | classifies tiles, with one kernel for each instruction set |
//! | `codec` | the packed chunk |
//! | `store` | the SQLite file: schema, transactions, merging |
//! | `census` | plans, schedules, commits and resumes a run |
//! | `tablebase` | the outcome and winning bites of any position |
//! | `verify` | checks what is stored, never through `sweep` or `tablebase` |
//! | `query` | the SQL functions and virtual tables |
//! | `report` | tables and figures as data, and one writer for each format |
//! | `cluster` | Slurm scripts from a plan |
//! | `cli` | one file for each subcommand |

mod census;
mod cli;
mod cluster;
mod codec;
mod cpu;
mod error;
mod fault;
mod game;
mod machine;
mod query;
mod rank;
mod reference;
mod report;
mod store;
mod sweep;
mod tablebase;
mod verify;
mod words;

pub use census::{Census, Ending};
pub use cli::run_command_line;
pub use error::{Error, Result};
pub use game::{Bite, Board, BoardSummary, Outcome, Position, Region};
pub use tablebase::Tablebase;
