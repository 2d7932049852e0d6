//! What each kind of table holds.

mod boards;

pub(crate) use boards::BoardTable;
