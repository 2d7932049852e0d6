//! Tests of the `chomp` command as its users run it, a file for each command. One binary, since each costs a link.
#![cfg(feature = "cli")]

mod advice;
mod analyze;
#[cfg(unix)]
mod cluster;
#[cfg(unix)]
mod colleagues;
mod damaged_files;
mod draw_and_plot;
mod edited_tables;
mod enumerate;
mod export;
mod families;
mod first_moves;
mod frontier;
mod help;
mod json_reports;
mod known_moves;
mod layout;
mod lean;
mod library;
mod manual_figures;
mod manual_pages;
#[cfg(target_os = "linux")]
mod memory_limits;
mod merge;
mod merge_extras;
mod never_worse;
mod notes_play_and_report;
mod old_formats;
#[cfg(unix)]
mod one_writer;
mod promptness;
mod random_damage;
mod replacing;
mod results_only;
mod saved_queries;
mod seals;
mod search;
mod second_checker;
mod shapes;
mod sql;
mod status;
mod support;
mod table;
mod values;
mod verify;
