//! Notices any change to a table that chomp did not make: a row that is edited, added or deleted.
//!
//! ```text
//! a row --CRC-32--> one of 64 parts --> how many rows it has, and the sum of their CRC-32s --> the table seals
//! ```
//!
//! A commit moves the sums by just the rows that it adds and removes. So it never reads a whole table, and never
//! seals an edit that came before it. The parts tell a repair which rows it may still believe.

use std::collections::BTreeMap;

use rusqlite::types::ValueRef;
use rusqlite::{Row, params};

use super::Store;
use super::schema::Object;
use super::schema::table_named;
use crate::fault::Result;

const PARTS: usize = 64;

/// For each part, the number of its rows and the sum of their checksums.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Seal([(i64, i64); PARTS]);

/// What the open transaction has done to each table.
pub(super) type Changes = BTreeMap<&'static str, Seal>;

impl Default for Seal {
    fn default() -> Self {
        Self([(0, 0); PARTS])
    }
}

impl Seal {
    /// Adds a row so many times: -1 takes it out.
    pub(super) fn add(&mut self, checksum: u32, times: i64) {
        self.add_to(checksum as usize % PARTS, (times, times * i64::from(checksum)));
    }

    fn add_to(&mut self, part: usize, (rows, sum): (i64, i64)) {
        let (old_rows, old_sum) = self.0[part];
        self.0[part] = (old_rows.wrapping_add(rows), old_sum.wrapping_add(sum));
    }

    pub(super) fn rows(&self) -> i64 {
        self.0.iter().fold(0, |rows, part| rows.wrapping_add(part.0))
    }
}

/// Each value as a letter for its type, and then eight bytes: a number, or the length of what follows.
pub(super) fn checksum<'a>(values: impl Iterator<Item = ValueRef<'a>>) -> u32 {
    let mut bytes = Vec::with_capacity(128);
    for value in values {
        let (kind, number, rest): (u8, u64, &[u8]) = match value {
            ValueRef::Null => (b'n', 0, &[]),
            ValueRef::Integer(number) => (b'i', number as u64, &[]),
            // SQLite may hand a whole number back as either type.
            ValueRef::Real(number) if number.fract() == 0.0 => (b'i', number as i64 as u64, &[]),
            ValueRef::Real(number) => (b'r', number.to_bits(), &[]),
            ValueRef::Text(text) => (b't', text.len() as u64, text),
            ValueRef::Blob(blob) => (b'b', blob.len() as u64, blob),
        };
        bytes.push(kind);
        bytes.extend_from_slice(&number.to_le_bytes());
        bytes.extend_from_slice(rest);
    }
    crc32fast::hash(&bytes)
}

pub(super) fn checksum_of_row(row: &Row) -> u32 {
    checksum((0..).map_while(|column: usize| row.get_ref(column).ok()))
}

impl Store {
    /// What the table should give.
    fn seal_of(&self, table: &Object) -> Result<Seal> {
        let mut seal = self.changes.borrow().get(table.name).cloned().unwrap_or_default();
        self.each_row("SELECT part, n_rows, checksum FROM main.seals WHERE name = ?", [table.name], |row| {
            let [part, rows, sum] = [0, 1, 2].map(|column| row.get(column).unwrap_or(-1_i64));
            if (0..PARTS as i64).contains(&part) {
                seal.add_to(part as usize, (rows, sum));
            }
            Ok(())
        })?;
        Ok(seal)
    }

    /// What it gives.
    pub(super) fn sums_of(&self, Object { name, columns, .. }: &Object) -> Result<Seal> {
        let mut sums = Seal::default();
        self.each_row(&format!("SELECT {columns} FROM main.{name}"), [], |row| {
            sums.add(checksum_of_row(row), 1);
            Ok(())
        })?;
        Ok(sums)
    }

    /// The table's seal and its sums, if it has a seal and fails it.
    fn broken_seal(&self, table: &Object) -> Result<Option<[Seal; 2]>> {
        if !table.is_sealed() || !self.has_seals()? {
            return Ok(None);
        }
        Ok(Some([self.seal_of(table)?, self.sums_of(table)?]).filter(|[seal, sums]| seal != sums))
    }

    /// Fails unless the table is as chomp left it. It is read again only once someone else has changed the file.
    pub(super) fn check_seal(&self, table: &'static Object) -> Result<()> {
        if !table.is_sealed() || self.ignores_seals.get() || self.passed()?.seals.contains(&table.name) {
            return Ok(());
        }
        self.pinned(|| {
            let how = match self.broken_seal(table)?.map(|both| both.map(|seal| seal.rows())) {
                None => return self.passed().map(|mut passed| passed.seals.push(table.name)),
                Some([sealed, found]) if found == sealed => "one of its rows differs".into(),
                Some([sealed, found]) => format!("its rows number {found}, and not {sealed}"),
            };
            Err(self.edited(&format!("the table {} is not as chomp left it: {how}", table.name)))
        })
    }

    /// Whether the table has a seal, and passes it.
    pub(super) fn is_as_sealed(&self, table: &str) -> bool {
        self.has_seals().unwrap_or(false) && matches!(table_named(table).and_then(|it| self.broken_seal(it)), Ok(None))
    }

    pub(super) fn check_seals(&self) -> Result<()> {
        self.objects()?.try_for_each(|table| self.check_seal(table))
    }

    /// For the checks that say more exactly what is wrong, and for a repair.
    pub(crate) fn ignoring_seals<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let ignored = self.ignores_seals.replace(true);
        let result = read();
        self.ignores_seals.set(ignored);
        result
    }

    /// The seal of each table that fails it.
    pub(super) fn broken_seals(&self) -> Result<BTreeMap<&'static str, Seal>> {
        let mut broken = BTreeMap::new();
        for table in self.objects()? {
            broken.extend(self.broken_seal(table)?.map(|[seal, _]| (table.name, seal)));
        }
        Ok(broken)
    }

    /// The rows that share a part with a change, so that any of them may be the one that was changed.
    pub(super) fn doubtful_rows<T>(
        &self,
        table: &Object,
        seal: &Seal,
        key: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let (found, mut keys) = (self.sums_of(table)?, Vec::new());
        self.each_row(&format!("SELECT {} FROM main.{}", table.columns, table.name), [], |row| {
            let part = checksum_of_row(row) as usize % PARTS;
            keys.extend((found.0[part] != seal.0[part]).then(|| key(row)).transpose()?);
            Ok(())
        })?;
        Ok(keys)
    }

    /// Seals every table as it stands.
    pub(super) fn seal_afresh(&self) -> Result<()> {
        self.db.execute("DELETE FROM main.seals", [])?;
        let tables = super::schema::OBJECTS.iter().filter(|table| table.is_sealed());
        self.changes.replace(tables.map(|table| Ok((table.name, self.sums_of(table)?))).collect::<Result<_>>()?);
        Ok(())
    }

    /// Makes a change to this format, within a transaction, and moves the seals with it.
    pub(super) fn sealing<T>(&self, change: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let result = self.migrate().and_then(|()| change(self));
        let changes = self.changes.take();
        let result = result.inspect_err(|_| _ = self.passed.take())?;
        let mut add = self.db.prepare_cached(
            "INSERT INTO main.seals VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET n_rows = n_rows + excluded.n_rows, checksum = checksum + excluded.checksum",
        )?;
        for (name, Seal(parts)) in changes {
            for (part, (rows, sum)) in (0..).zip(parts).filter(|&(_, change)| change != (0, 0)) {
                add.execute(params![name, part, rows, sum])?;
            }
        }
        self.db.prepare_cached("DELETE FROM main.seals WHERE n_rows = 0 AND checksum = 0")?.execute([])?;
        Ok(result)
    }
}
