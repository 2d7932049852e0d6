//! What a long command prints at its end: sentences for people, or one JSON object for scripts.

use std::path::Path;

use serde_json::{Value, json};

use super::console;
use crate::cli::{Exit, command_line};
use crate::fault::Result;
use crate::report::json::json_text;
use crate::run::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(in crate::cli) enum Format {
    Text,
    /// One object on one line
    Json,
}

pub(in crate::cli) struct Summary {
    format: Format,
    pub(in crate::cli) text: String,
    facts: Value,
}

impl Summary {
    pub(in crate::cli) fn new(command: &str, database: &Path, format: Format) -> Self {
        Self { format, text: String::new(), facts: json!({"command": command, "database": database.to_string_lossy()}) }
    }

    /// Adds text, and an object of the facts that it states.
    pub(in crate::cli) fn add(&mut self, text: impl AsRef<str>, facts: Value) {
        self.text += text.as_ref();
        for (key, fact) in facts.as_object().into_iter().flatten() {
            self.facts[key] = fact.clone();
        }
    }

    pub(in crate::cli) fn print(self) -> Result<()> {
        console::print(if self.format == Format::Json { json_text(self.facts) + "\n" } else { self.text })
    }

    /// Prints it, and says how to go on if the command was stopped.
    pub(in crate::cli) fn conclude(mut self, ending: Ending) -> Result<Exit> {
        self.facts["ending"] = ending.name().into();
        let printed = self.print();
        let cause = match ending {
            Ending::Done => return printed.map(|()| Exit::Done),
            Ending::Signal => "by a signal. To resume,",
            Ending::TimeLimit => "at the time limit. To resume,",
            Ending::DiskLimit => "for want of disk space. To resume, raise --max-disk or free some space, and",
        };
        console::say(format_args!("Stopped {cause} run the same command:\n  {}", command_line()));
        Ok(Exit::Stopped)
    }
}
