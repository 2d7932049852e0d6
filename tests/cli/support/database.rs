//! Reads and tampers with a database as docs/database.md describes it, with no code from the crate.

use std::collections::BTreeMap;
use std::ops::Range;

use rusqlite::types::Value;
use rusqlite::{Connection, params};

use crate::support::Folder;

pub struct Database(pub Connection);

/// The rank of a position in the strip of this height.
pub fn rank(strip: u32, rows: &[u32]) -> i64 {
    let binomial =
        |n: u32, k: u32| (0..k).fold(1, |product, i| product * (i64::from(n) - i64::from(i)) / i64::from(i + 1));
    rows.iter().zip((1..=strip).rev()).map(|(length, below)| binomial(length + below - 1, below)).sum()
}

fn bits(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1))
}

fn bytes(bits: &[bool], multiple: usize) -> Vec<u8> {
    let mut bytes = vec![0; bits.len().div_ceil(8).next_multiple_of(multiple)];
    bits.iter().enumerate().for_each(|(at, &bit)| bytes[at / 8] |= u8::from(bit) << (at % 8));
    bytes
}

fn decode(mut next: i64, data: &[u8]) -> Vec<i64> {
    let (mantissas, unary) = data[5..].split_at(u16::from_le_bytes([data[3], data[4]]).into());
    let (mut mantissas, mut unary) = (bits(mantissas), bits(unary));
    let ranks = (0..u16::from_le_bytes([data[0], data[1]])).map(|_| {
        let length = usize::from(data[2]) + unary.position(|bit| bit).unwrap();
        let mantissa: i64 = (0..length).map(|bit| i64::from(mantissas.next().unwrap()) << bit).sum();
        next += (1 << length) + mantissa - (1 << data[2]) + 1;
        next - 1
    });
    ranks.collect()
}

/// With the order 0.
fn encode(mut next: i64, ranks: &[i64]) -> Vec<u8> {
    let (mut mantissas, mut unary) = (Vec::new(), Vec::new());
    for &rank in ranks {
        let value = rank - next + 1;
        mantissas.extend((0..value.ilog2()).map(|bit| value >> bit & 1 == 1));
        unary.extend((0..=value.ilog2()).map(|bit| bit == value.ilog2()));
        next = rank + 1;
    }
    let (count, mantissas) = (ranks.len() as u16, bytes(&mantissas, 1));
    [&count.to_le_bytes()[..], &[0], &(mantissas.len() as u16).to_le_bytes(), &mantissas, &bytes(&unary, 8)].concat()
}

impl Database {
    pub fn at(folder: &Folder, name: &str) -> Self {
        assert!(folder.path(name).exists(), "{name}");
        Self(Connection::open(folder.path(name)).unwrap())
    }

    /// Runs statements, the last of which must change something.
    pub fn edit(&self, sql: &str) {
        self.0.execute_batch(&format!("PRAGMA foreign_keys = OFF; {sql}")).unwrap();
        assert!(self.0.changes() > 0, "{sql}");
    }

    /// As `edit`, and then seals every table as it stands.
    pub fn forge(&self, sql: &str) {
        self.edit(sql);
        self.reseal();
    }

    fn reseal(&self) {
        let tables =
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%chunks' AND name <> 'seals'";
        self.0.execute_batch("BEGIN; DELETE FROM seals").unwrap();
        for table in self.ask(tables).split(' ') {
            for (part, (rows, sum)) in self.seal(table) {
                self.0.execute("INSERT INTO seals VALUES (?, ?, ?, ?)", params![table, part, rows, sum]).unwrap();
            }
        }
        self.0.execute_batch("COMMIT").unwrap();
    }

    /// For each part of a table, its rows and the sum of their checksums.
    pub fn seal(&self, table: &str) -> BTreeMap<i64, (i64, i64)> {
        let tagged = |tag: u8, number: u64, rest: &[u8]| [&[tag], &number.to_le_bytes()[..], rest].concat();
        let bytes = |value| match value {
            Value::Null => tagged(b'n', 0, &[]),
            Value::Integer(number) => tagged(b'i', number as u64, &[]),
            Value::Real(number) if number.fract() == 0.0 => tagged(b'i', number as u64, &[]),
            Value::Real(number) => tagged(b'r', number.to_bits(), &[]),
            Value::Text(text) => tagged(b't', text.len() as u64, text.as_bytes()),
            Value::Blob(blob) => tagged(b'b', blob.len() as u64, &blob),
        };
        let (mut query, mut parts) = (self.0.prepare(&format!("SELECT * FROM {table}")).unwrap(), BTreeMap::new());
        let columns = query.column_count();
        let rows = query.query_map([], |row| Ok((0..columns).flat_map(|at| bytes(row.get_unwrap(at))).collect()));
        for row in rows.unwrap() {
            let checksum = i64::from(crc32fast::hash(&Result::<Vec<u8>, _>::unwrap(row)));
            let (rows, sum) = parts.entry(checksum % 64).or_insert((0, 0));
            (*rows, *sum) = (*rows + 1, *sum + checksum);
        }
        parts
    }

    /// The rows, with `|` between columns and a space between rows.
    pub fn ask(&self, sql: &str) -> String {
        let mut query = self.0.prepare(sql).unwrap();
        let columns = query.column_count();
        let text = |value| match value {
            Value::Integer(number) => number.to_string(),
            Value::Text(text) => text,
            Value::Null => String::new(),
            other => format!("{other:?}"),
        };
        let rows = query.query_map([], |row| Ok((0..columns).map(|at| text(row.get_unwrap(at))).collect::<Vec<_>>()));
        rows.unwrap().map(|row| row.unwrap().join("|")).collect::<Vec<_>>().join(" ")
    }

    pub fn p_ranks(&self, strip: u32) -> Vec<i64> {
        let mut query =
            self.0.prepare("SELECT first_rank, data FROM chunks WHERE strip = ? ORDER BY end_rank").unwrap();
        let chunks = query.query_map([strip], |row| Ok(decode(row.get(0)?, &row.get::<_, Vec<u8>>(1)?)));
        chunks.unwrap().flat_map(Result::unwrap).collect()
    }

    /// Replaces a strip's chunks with sound ones of this span, which list these P-positions.
    pub fn repack(&self, strip: u32, ranks: &[i64], span: i64) {
        let mut query = self.0.prepare("SELECT first_rank, end_rank FROM finished WHERE strip = ?").unwrap();
        let finished = query.query_map([strip], |row| Ok(row.get(0)?..row.get(1)?)).unwrap();
        let finished: Vec<Range<i64>> = finished.map(Result::unwrap).collect();
        self.edit(&format!("BEGIN; DELETE FROM chunks WHERE strip = {strip}"));
        for range in finished {
            for first in range.clone().step_by(span as usize) {
                let end = range.end.min(first + span);
                let inside = ranks.partition_point(|&rank| rank < first)..ranks.partition_point(|&rank| rank < end);
                let data = encode(first, &ranks[inside]);
                let key = [strip.into(), first, end].map(i64::to_le_bytes).concat();
                let checksum = crc32fast::hash(&[key, data.clone()].concat());
                let values = params![strip, first, end, checksum, data];
                self.0.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?)", values).unwrap();
            }
        }
        self.0.execute_batch("COMMIT").unwrap();
    }

    /// Turns these positions from P to N or from N to P, under recomputed checksums.
    pub fn flip(&self, strip: u32, positions: &[&[u32]]) {
        let mut ranks = self.p_ranks(strip);
        for rank in positions.iter().map(|rows| rank(strip, rows)) {
            match ranks.binary_search(&rank) {
                Ok(at) => drop(ranks.remove(at)),
                Err(at) => ranks.insert(at, rank),
            }
        }
        self.repack(strip, &ranks, 1000);
    }

    /// The chunk of a class that spans a rank, in the kept strip that meets a condition: its key and its ranks.
    fn class(&self, strip: &str, value: i64, rank: i64) -> ([i64; 3], Vec<i64>) {
        let query = format!(
            "SELECT strip + nim_value, first_rank, end_rank, data FROM nim_chunks JOIN nim_strips USING (strip)
             WHERE {strip} AND nim_value = ? AND end_rank > ? ORDER BY end_rank"
        );
        let read = |row: &rusqlite::Row| {
            Ok(([row.get(0)?, row.get(1)?, row.get(2)?], decode(row.get(1)?, &row.get::<_, Vec<u8>>(3)?)))
        };
        self.0.query_row(&query, [value, rank], read).unwrap()
    }

    pub fn first_of_class(&self, strip: &str, value: i64) -> i64 {
        (0..).find_map(|rank| self.class(strip, value, rank).1.first().copied()).unwrap()
    }

    /// Adds a rank to a class of nim-values or takes it out, under a recomputed checksum.
    pub fn flip_in_class(&self, strip: &str, value: i64, rank: i64) {
        let (key, mut ranks) = self.class(strip, value, rank);
        match ranks.binary_search(&rank) {
            Ok(at) => drop(ranks.remove(at)),
            Err(at) => ranks.insert(at, rank),
        }
        let data = encode(key[1], &ranks);
        let checksum = crc32fast::hash(&[key.map(i64::to_le_bytes).concat(), data.clone()].concat());
        let update = "UPDATE nim_chunks SET data = ?, checksum = ? WHERE strip + nim_value = ? AND end_rank = ?";
        self.0.execute(update, params![data, checksum, key[0], key[2]]).unwrap();
    }

    /// The (w, a, t, b) of each P hook in a shape's record.
    pub fn p_hooks(&self, shape: &str) -> Vec<[u32; 4]> {
        let number = |hook: &[u8], at: usize| u32::from_le_bytes(hook[4 * at..][..4].try_into().unwrap());
        self.record(shape)[16..].chunks(16).map(|hook| [0, 1, 2, 3].map(|at| number(hook, at))).collect()
    }

    fn record(&self, shape: &str) -> Vec<u8> {
        self.0.query_row("SELECT record FROM shape_verdicts WHERE shape = ?", [shape], |row| row.get(0)).unwrap()
    }

    /// Replaces them, under a recomputed checksum.
    pub fn forge_verdicts(&self, shape: &str, hooks: &[[u32; 4]]) {
        let mut record = [&self.record(shape)[..8], &(hooks.len() as u64).to_le_bytes()].concat();
        record.extend(hooks.iter().flatten().flat_map(|number| number.to_le_bytes()));
        let values = params![crc32fast::hash(&[shape.as_bytes(), &record].concat()), record, shape];
        self.0.execute("UPDATE shape_verdicts SET checksum = ?, record = ? WHERE shape = ?", values).unwrap();
        self.reseal();
    }

    /// Leaves a strip as a stopped run might: whole up to a width, and then only these ranks.
    /// The tallies past that width are dropped, so only a merge makes a sound file of it.
    pub fn cut_back(&self, strip: u32, width: u32, also: &[Range<i64>]) {
        let (ranks, end) = (self.p_ranks(strip), rank(strip, &[width + 1]));
        self.edit(&format!(
            "DELETE FROM boards WHERE width > {width}; DELETE FROM winning_moves WHERE width > {width};
             DELETE FROM strip_counts WHERE width > {width}; DELETE FROM strip_two_blocks WHERE top_width > {width};
             UPDATE strips SET width = {width}; UPDATE finished SET end_rank = {end}"
        ));
        for range in also {
            self.edit(&format!("INSERT INTO finished VALUES ({strip}, {}, {})", range.start, range.end));
        }
        let loose = also.iter().flat_map(|range| [range.start, range.end]);
        let bytes: Vec<u8> = std::iter::once(strip.into()).chain(loose).flat_map(i64::to_le_bytes).collect();
        let checksum = params![strip, crc32fast::hash(&bytes)];
        self.0.execute("INSERT OR REPLACE INTO tally_checksums VALUES (?, ?)", checksum).unwrap();
        self.repack(strip, &ranks, 97);
        self.reseal();
    }

    /// All that two files with the same results share, however they came by them.
    pub fn results(&self) -> Vec<String> {
        let tables = ["winning_moves", "strips", "finished", "strip_counts", "strip_two_blocks"];
        let mut results: Vec<String> =
            tables.map(|table| self.ask(&format!("SELECT * FROM {table} ORDER BY 1, 2"))).into();
        results.iter_mut().for_each(|rows| {
            let mut sorted: Vec<&str> = rows.split(' ').collect();
            sorted.sort_unstable();
            *rows = sorted.join(" ");
        });
        results.push(self.ask(
            "SELECT height, width, n_positions, n_p_positions, n_winning_moves, summary_only FROM boards ORDER BY 1, 2",
        ));
        for strip in self.ask("SELECT strip FROM strips").split_whitespace() {
            results.push(format!("{:?}", self.p_ranks(strip.parse().unwrap())));
        }
        results
    }
}
