//! Tables and figures as data, and one writer for each format.

mod convention;
mod coverage;
mod escape;
pub(crate) mod figure;
pub(crate) mod game;
pub(crate) mod json;
pub(crate) mod kinds;
pub(crate) mod lean;
mod measure;
pub(crate) mod notes;
mod outputs;
pub(crate) mod page;
pub(crate) mod plot;
mod prose;
mod purpose;
mod room;
mod summary;
pub(crate) mod table;
pub(crate) mod tree;
mod typeset;

pub(crate) use convention::{Convention, Corner, Naming};
pub(crate) use coverage::{Coverage, Finding, Selection};
pub(crate) use figure::diagram;
pub(crate) use outputs::Outputs;
pub(crate) use prose::{Markup, Prose, rows};
pub(crate) use purpose::Purpose;
pub(crate) use room::{Room, parse_length};
pub(crate) use summary::Tables;
