//! CSV, for programs and spreadsheets.

use std::io::{self, Write};

use csv::{ByteRecord, ErrorKind, Writer};

use super::Cell;

pub(crate) struct Csv<'a> {
    writer: Writer<&'a mut dyn Write>,
    record: ByteRecord,
    field: String,
}

impl<'a> Csv<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Self {
        Self { writer: Writer::from_writer(out), record: ByteRecord::new(), field: String::new() }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        self.record.clear();
        for cell in cells {
            self.field.clear();
            if matches!(&cell, Cell::Text(text) if is_formula(text)) {
                self.field.push('\'');
            }
            cell.append_to(&mut self.field);
            self.record.push_field(self.field.as_bytes());
        }
        // The crate's own conversion would hide a closed pipe or a full disk.
        self.writer.write_byte_record(&self.record).map_err(|error| match error.into_kind() {
            ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Whether a spreadsheet would run the text, even in quotes. It shows a number or a lone sign as it is.
fn is_formula(text: &str) -> bool {
    let text = text.trim();
    let follows_sign = text.strip_prefix(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    follows_sign.is_some_and(|rest| !rest.is_empty()) && !text.parse().is_ok_and(f64::is_finite)
}
