//! CSV and JSON lines, for programs.

use std::collections::HashSet;
use std::io::{self, Write};

use super::{Cell, Column, Format};

pub(super) struct Records {
    /// For JSON, each column's quoted key with its colon.
    keys: Option<Vec<String>>,
    field: String,
}

impl Records {
    pub(super) fn begin(out: &mut dyn Write, format: Format, columns: &[Column]) -> io::Result<Self> {
        let mut records = Self { keys: (format == Format::Json).then(|| keys(columns)), field: String::new() };
        if format == Format::Csv {
            records.row(out, columns.iter().map(|column| Cell::Text(column.name().into())))?;
        }
        Ok(records)
    }

    pub(super) fn row(&mut self, out: &mut dyn Write, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        let line = &mut self.field;
        line.clear();
        if let Some(keys) = &self.keys {
            line.push('{');
            for (key, cell) in keys.iter().zip(cells) {
                line.push_str(key);
                append_json(line, &cell);
            }
            line.push('}');
        } else {
            for (index, cell) in cells.into_iter().enumerate() {
                line.extend((index > 0).then_some(','));
                append_csv(line, &cell);
            }
            // Readers skip an empty line.
            if line.is_empty() {
                line.push_str("\"\"");
            }
        }
        line.push('\n');
        out.write_all(line.as_bytes())
    }
}

/// A repeated name gets a number, since JSON readers keep only one value for a key.
fn keys(columns: &[Column]) -> Vec<String> {
    let given: HashSet<&str> = columns.iter().map(Column::name).collect();
    let mut used = HashSet::new();
    let key = |(index, column): (usize, &Column)| {
        let (mut name, mut copy) = (column.name().to_owned(), 1);
        while (copy > 1 && given.contains(name.as_str())) || !used.insert(name.clone()) {
            copy += 1;
            name = format!("{}_{copy}", column.name());
        }
        format!("{}{}:", if index == 0 { "" } else { "," }, serde_json::Value::String(name))
    };
    columns.iter().enumerate().map(key).collect()
}

fn append_csv(line: &mut String, cell: &Cell) {
    let start = line.len();
    cell.append_to(line);
    if !cell.is_number() && line.as_bytes()[start..].iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        if line[start..].contains('"') {
            let doubled = line.split_off(start).replace('"', "\"\"");
            line.push_str(&doubled);
        }
        line.insert(start, '"');
        line.push('"');
    }
}

fn append_json(line: &mut String, cell: &Cell) {
    match cell {
        Cell::Null | Cell::Blank => line.push_str("null"),
        Cell::Real(value) if value.is_nan() => line.push_str("null"),
        // JSON has no infinity; this is how SQLite writes it.
        Cell::Real(value) if value.is_infinite() => line.push_str(if *value < 0.0 { "-9e999" } else { "9e999" }),
        Cell::Integer(_) | Cell::Real(_) | Cell::Json(_) => cell.append_to(line),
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
