//! What several commands use.

pub(super) mod advice;
pub(super) mod analysis_basis;
pub(super) mod analysis_values;
pub(super) mod args;
pub(super) mod console;
pub(super) mod input;
pub(super) mod options;
pub(super) mod out_of_memory;
pub(super) mod progress;
pub(super) mod publishing;
pub(super) mod running;
pub(super) mod summary;
pub(super) mod watchdog;
