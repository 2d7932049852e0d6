//! Folds other databases into one.
