//! JSON lines: one object for each row.

use std::collections::HashSet;
use std::io::{self, Write};

use super::Cell;
use crate::report::json::is_exact_as_double;

pub(crate) struct JsonLines<'a> {
    out: &'a mut dyn Write,
    /// Each column's quoted key with its colon.
    keys: Vec<String>,
    line: String,
}

impl<'a> JsonLines<'a> {
    pub(super) fn new(out: &'a mut dyn Write, names: &[String]) -> Self {
        Self { out, keys: keys(names), line: String::new() }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        self.line.clear();
        self.line.push('{');
        for (key, cell) in self.keys.iter().zip(cells) {
            self.line.push_str(key);
            append_json(&mut self.line, &cell);
        }
        self.line.push_str("}\n");
        self.out.write_all(self.line.as_bytes())
    }
}

/// A repeated name gets a number, since JSON readers keep only one value for a key.
fn keys(names: &[String]) -> Vec<String> {
    let given: HashSet<&str> = names.iter().map(String::as_str).collect();
    let mut used = HashSet::new();
    let key = |(index, column): (usize, &String)| {
        let (mut name, mut copy) = (column.clone(), 1);
        while (copy > 1 && given.contains(name.as_str())) || !used.insert(name.clone()) {
            copy += 1;
            name = format!("{column}_{copy}");
        }
        format!("{}{}:", if index == 0 { "" } else { "," }, serde_json::Value::String(name))
    };
    names.iter().enumerate().map(key).collect()
}

fn append_json(line: &mut String, cell: &Cell) {
    match cell {
        Cell::Null | Cell::Blank => line.push_str("null"),
        Cell::Real(value) if value.is_nan() => line.push_str("null"),
        // JSON has no infinity; this is how SQLite writes it.
        Cell::Real(value) if value.is_infinite() => line.push_str(if *value < 0.0 { "-9e999" } else { "9e999" }),
        Cell::Integer(value) if is_exact_as_double(value.unsigned_abs()) => cell.append_to(line),
        Cell::Real(_) | Cell::Rounded(_) | Cell::Json(_) => cell.append_to(line),
        _ => {
            let start = line.len();
            cell.append_to(line);
            if line.as_bytes()[start..].iter().any(|&byte| byte < b' ' || byte == b'"' || byte == b'\\') {
                let quoted = serde_json::Value::String(line.split_off(start)).to_string();
                line.push_str(&quoted);
            } else {
                line.insert(start, '"');
                line.push('"');
            }
        }
    }
}
