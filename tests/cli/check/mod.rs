//! The commands that check and combine databases.
