//! Tests of the `chomp` command as its users run it. One binary, since each costs a link.

mod ask;
mod check;
mod enumerate;
mod frontier;
mod publish;
mod support;
