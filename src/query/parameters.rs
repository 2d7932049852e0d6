//! Values for the parameters of a script, so that nobody pastes text into SQL.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::Statement;
use rusqlite::types::Value;

use crate::fault::{Fault, Result};

/// `h` serves `:h`, `@h` and `$h`. `2` serves `?2`, and the second bare `?` of the script.
#[derive(Debug, Default)]
pub(crate) struct Parameters {
    values: BTreeMap<String, Value>,
    used: BTreeSet<String>,
    bare_marks: usize,
}

fn without_mark(name: &str) -> &str {
    name.strip_prefix([':', '@', '$', '?']).unwrap_or(name)
}

impl Parameters {
    pub(crate) fn new(given: impl IntoIterator<Item = (String, Value)>) -> Result<Self> {
        let mut values = BTreeMap::new();
        for (name, value) in given {
            if values.insert(without_mark(&name).to_owned(), value).is_some() {
                return Err(Fault::input(format!("the parameter {name} is given twice; give it once")));
            }
        }
        Ok(Self { values, ..Self::default() })
    }

    /// SQLite would read a parameter with no value as NULL. `how_to_give` words the advice for its name.
    pub(super) fn bind(&mut self, statement: &mut Statement<'_>, how_to_give: fn(&str) -> String) -> Result<()> {
        for index in 1..=statement.parameter_count() {
            let written = statement.parameter_name(index).map(str::to_owned).unwrap_or_else(|| {
                self.bare_marks += 1;
                format!("?{}", self.bare_marks)
            });
            let name = without_mark(&written);
            let missing = || Fault::input(format!("the parameter {written} has no value; {}", how_to_give(name)));
            statement.raw_bind_parameter(index, self.values.get(name).ok_or_else(missing)?)?;
            self.used.insert(name.to_owned());
        }
        Ok(())
    }

    /// A spare name is harmless. A spare number means that the values are not where they were meant to be.
    pub(super) fn check_none_is_spare(&self) -> Result<()> {
        match self.values.keys().find(|name| name.parse::<usize>().is_ok() && !self.used.contains(*name)) {
            Some(number) => Err(Fault::input(format!(
                "the query has no parameter ?{number}, but a value is given for it; give one value for each ?"
            ))),
            None => Ok(()),
        }
    }
}
