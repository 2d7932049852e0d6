//! Tables and figures as data, and one writer for each format.
