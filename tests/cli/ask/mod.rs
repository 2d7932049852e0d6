//! The commands that ask questions of a database.
