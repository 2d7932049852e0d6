//! Tables and figures as data, and one writer for each format.

mod convention;
mod coverage;
mod escape;
pub(crate) mod figure;
mod file;
pub(crate) mod game;
pub(crate) mod json;
pub(crate) mod kinds;
mod measure;
pub(crate) mod notes;
pub(crate) mod page;
pub(crate) mod plot;
mod prose;
mod room;
mod summary;
pub(crate) mod table;
mod typeset;

pub(crate) use convention::{Convention, Corner, Naming};
pub(crate) use coverage::{Coverage, Finding, Selection};
pub(crate) use figure::diagram;
pub(crate) use file::replace_file;
pub(crate) use prose::{Prose, rows};
pub(crate) use room::{Room, SMALLEST_TYPE};
pub(crate) use summary::{write_known_tables, write_nim_value_tables, write_summary_tables};
