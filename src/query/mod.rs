//! The SQL functions and virtual tables of `chomp sql`.
