//! The tables, views and indexes of the schema, as its files define them.

use std::sync::LazyLock;

use crate::fault::{Fault, Result};

/// What each format adds to the one before it. A new file is made by the same steps as an old one is
/// migrated by, so the two cannot differ. The steps of a released format never change.
const STEPS: [&[&str]; 3] = [
    &[include_str!("1-boards.sql")],
    &[
        include_str!("2-shapes.sql"),
        include_str!("2-known.sql"),
        include_str!("2-values.sql"),
        include_str!("2-checksums.sql"),
    ],
    &[include_str!("3-seals.sql"), include_str!("3-packed.sql"), include_str!("3-checks.sql")],
];
pub(in crate::store) const FORMAT: i32 = STEPS.len() as i32;

/// In the order in which they are made.
pub(in crate::store) static OBJECTS: LazyLock<Vec<Object>> = LazyLock::new(|| {
    let files = (1..).zip(STEPS).flat_map(|(since, files)| files.iter().map(move |file| (since, file)));
    let statements = files.flat_map(|(since, file)| file.split_terminator(";\n").map(move |sql| (since, sql.trim())));
    statements.map(|(since, sql)| Object::of(sql, since)).collect()
});

pub(in crate::store) struct Object {
    /// `table`, `view` or `index`.
    pub(in crate::store) kind: &'static str,
    pub(in crate::store) name: &'static str,
    pub(in crate::store) sql: &'static str,
    /// The first format that has it.
    pub(super) since: i32,
    /// Those of a table, with commas between. A user may have added more.
    pub(in crate::store) columns: String,
}

impl Object {
    fn of(sql: &'static str, since: i32) -> Self {
        // Keywords are in capitals, and each column begins a line.
        let is_name = |word: &&str| word.starts_with(|letter: char| letter.is_ascii_lowercase());
        let kind = [("CREATE TABLE", "table"), ("CREATE VIEW", "view")].into_iter().find(|it| sql.starts_with(it.0));
        let columns = sql.lines().filter_map(|line| line.split_whitespace().next()).filter(is_name);
        Self {
            kind: kind.map_or("index", |(_, kind)| kind),
            name: sql.split(' ').find(is_name).unwrap_or_default(),
            sql,
            since,
            columns: columns.collect::<Vec<_>>().join(", "),
        }
    }

    pub(in crate::store) fn named(name: &str) -> Option<&'static Self> {
        OBJECTS.iter().find(|object| object.name == name)
    }

    /// Chunks are too many to add up, and each has its own checksum.
    pub(in crate::store) fn is_sealed(&self) -> bool {
        self.kind == "table" && self.name != "seals" && !self.name.ends_with("chunks")
    }
}

pub(in crate::store) fn table_named(name: &str) -> Result<&'static Object> {
    Object::named(name).ok_or_else(|| Fault::internal(format!("the schema has no table {name}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_objects_are_those_that_sqlite_makes_of_the_files() {
        let db = rusqlite::Connection::open_in_memory().unwrap();
        db.execute_batch(&STEPS.concat().concat()).unwrap();
        let sql = "SELECT type, name, sql, (SELECT group_concat(name, ', ') FROM pragma_table_info(made.name))
                   FROM sqlite_master AS made WHERE sql NOT NULL ORDER BY rowid";
        let mut query = db.prepare(sql).unwrap();
        let made = query.query_map([], |row| <(String, String, String, Option<String>)>::try_from(row)).unwrap();
        let made: Vec<_> = made.map(Result::unwrap).collect();
        assert_eq!(made.len(), OBJECTS.len());
        for ((kind, name, sql, columns), object) in made.iter().zip(OBJECTS.iter()) {
            assert_eq!([kind, name, sql], [object.kind, object.name, object.sql]);
            assert!(kind != "table" || *columns == Some(object.columns.clone()), "{name}");
        }
    }
}
