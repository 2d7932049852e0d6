//! Questions in SQL: the read-only session of `chomp sql`, the state of a census, and exported tables.

pub(crate) mod export;
mod functions;
mod guard;
mod math;
mod oracle;
mod session;
pub(crate) mod status;
mod tables;

pub(crate) use session::{Results, Session};
