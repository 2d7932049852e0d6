//! Questions in SQL: the functions and virtual tables, the read-only session that offers them, the state of a
//! census, and exported tables.

#[cfg(feature = "cli")]
pub(crate) mod export;
mod functions;
#[cfg(feature = "cli")]
mod guard;
mod math;
mod oracle;
#[cfg(feature = "cli")]
mod parameters;
#[cfg(feature = "cli")]
mod qualified;
mod registry;
#[cfg(feature = "cli")]
mod session;
#[cfg(feature = "cli")]
pub(crate) mod status;
mod tables;

pub(crate) use oracle::SharedOracle;
#[cfg(feature = "cli")]
pub(crate) use {
    parameters::Parameters,
    session::{Advice, Results, Session},
};

/// Gives a connection every function and virtual table that it lacks.
pub(crate) fn register(db: &rusqlite::Connection, oracle: &SharedOracle) -> rusqlite::Result<()> {
    let registry = registry::Registry::of(db)?;
    math::register(&registry)?;
    functions::register(&registry, oracle)?;
    tables::register(&registry, oracle)
}
