//! What release 0.1.0 (commit e5b6d4a) offers, which every later release must offer too.
//!
//! `library` uses each public item. The other tests compare the command with the files in `golden/`, which the
//! released binary wrote. They allow new commands, flags, JSON keys and SQL tables. They leave free the wording of
//! errors, help and prose, and the bytes of figures.
//!
//! A failure here is a broken promise: mend the program, not the golden file. To pin more, add a `$` line to a
//! transcript, build the released commit, and let its binary write the files again:
//!
//! ```text
//! CHOMP_RECORD_WITH=/path/to/released/chomp cargo test --test release
//! ```
#![cfg(feature = "cli")]

mod flags;
mod golden;
mod library;
#[allow(dead_code, reason = "the tests of the command use the rest")]
#[path = "../cli/support/mod.rs"]
mod support;
mod transcripts;
