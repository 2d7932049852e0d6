//! An exhaustive, checkable solver of the game Chomp.
//!
//! Players take turns biting a square off a grid, with everything below and right of it. Whoever
//! eats the poisoned top-left square loses. A [`Census`] classifies every position of a [`Region`]
//! into one SQLite file, and a [`Tablebase`] answers questions from that file.
//!
//! ```
//! # #[cfg(feature = "sqlite")] {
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
//! # }
//! # Ok::<(), chomp_census::Error>(())
//! ```
//!
//! | Cargo feature | what it adds |
//! |---|---|
//! | none | the solver alone: the game, and a [`Tablebase`] that solves in memory |
//! | `sqlite` | the database, on the system's SQLite: `Census`, and a tablebase over a file |
//! | `bundled` (default) | the same, with SQLite compiled in |
//! | `cli` (default) | the `chomp` command |
//! | `extension` | the loadable SQLite extension, which scripts/build_extension.sh builds |
//! | `python` | the Python package, which `pip install .` builds |
//!
//! The modules are private. Each imports only from those above it, and from the names that the crate
//! exports. docs/glossary.md defines their terms.
//!
//! | module | its one job |
//! |---|---|
//! | `words` | numbers, sizes, times and lists as people read them |
//! | `error` | the public error |
//! | `fault` | what can go wrong, as data |
//! | `interrupt` | how the asker calls off a long question |
//! | `files` | writes a file whole or not at all |
//! | `machine` | the cores, memory and disk that this process may use |
//! | `cpu` | which instruction set to use |
//! | `game` | positions, bites, boards and regions; their notation; the proved strategies |
//! | `reference` | the solver that is plainly the definition, as the oracle of the tests |
//! | `rank` | strips, and the ranks of positions in them |
//! | `codec` | the packed chunk |
//! | `store` | the SQLite file: schema, migrations, transactions, merging |
//! | `verify` | checks what is stored; it comes before the solver, and so cannot reach it |
//! | `sweep` | classifies tiles, with one kernel for each instruction set |
//! | `engine` | solves a strip on many threads, between a source and a sink of P-positions |
//! | `cost` | what a strip will take, and how best to lay it out and share the memory |
//! | `values` | nim-values and remoteness |
//! | `families` | proves where the P-positions over fixed lower rows end or repeat |
//! | `tablebase` | the outcome and winning bites of any position |
//! | `search` | chooses the hooks that promise most for their cost |
//! | `run` | plans, commits and resumes a census or a search |
//! | `query` | the SQL functions and virtual tables |
//! | `extension` | the entry point by which any SQLite client loads those |
//! | `report` | tables and figures as data, and one writer for each format |
//! | `cluster` | Slurm scripts from a plan |
//! | `cli` | one file for each subcommand |
//! | `python` | the compiled part of the Python package |

// A smaller build leaves unused what the lower modules offer to the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod cluster;
mod codec;
mod cost;
mod cpu;
mod engine;
mod error;
#[cfg(feature = "extension")]
mod extension;
mod families;
mod fault;
#[cfg(feature = "sqlite")]
mod files;
mod game;
mod interrupt;
mod machine;
#[cfg(feature = "python")]
mod python;
#[cfg(any(feature = "cli", feature = "extension"))]
mod query;
mod rank;
mod reference;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "sqlite")]
mod run;
#[cfg(feature = "sqlite")]
mod search;
#[cfg(feature = "sqlite")]
mod store;
mod sweep;
mod tablebase;
mod values;
#[cfg(feature = "sqlite")]
mod verify;
mod words;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use error::{Error, Result};
pub use game::{Bite, Board, BoardSummary, Outcome, Position, Region};
#[cfg(feature = "sqlite")]
pub use run::{Census, Ending, Progress};
pub use tablebase::Tablebase;
