//! Copies the tables, views and indexes that a user has added to a source, so that a merge is a whole backup.
//!
//! Nothing of the target's is lost. Where both have a name and the contents differ, the source's becomes NAME_2.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use rusqlite::types::Value;
use rusqlite::{Row, params_from_iter};

use super::Fold;
use crate::fault::Result;
use crate::store::Store;
use crate::store::schema::{Object, definition};

/// The hash of each row, and how often it comes.
type Contents = HashMap<u64, u64>;

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// What follows the name in `CREATE TABLE name ...` or `CREATE VIEW name ...`, as SQLite keeps those.
fn after_the_name(sql: &str) -> &str {
    let rest = sql.splitn(3, ' ').nth(2).unwrap_or_default();
    let close = rest
        .chars()
        .next()
        .and_then(|open| if open == '[' { Some(']') } else { "\"'`".contains(open).then_some(open) });
    let mut marks = 0;
    let is_past = |letter: char| match close {
        // A mark inside the name is doubled, so the name ends after an even number of them.
        Some(close) => {
            let is_mark = letter == close || marks == 0;
            marks += usize::from(is_mark);
            !is_mark && marks % 2 == 0
        }
        None => !(letter.is_alphanumeric() || "_$".contains(letter) || !letter.is_ascii()),
    };
    rest.find(is_past).map_or("", |end| &rest[end..])
}

impl Fold<'_> {
    /// Returns what it could not copy under its own name, in words.
    pub(super) fn own_tables(&mut self) -> Result<Vec<String>> {
        let (target, source, mut objects, mut remarks) = (self.target, &self.source.store, Vec::new(), Vec::new());
        let sql = "SELECT coalesce(listed.type, made.type), made.name, sql FROM main.sqlite_master AS made
               LEFT JOIN pragma_table_list AS listed ON listed.name = made.name AND listed.schema = 'main'
                                                        AND made.type <> 'trigger'
               WHERE sql NOT NULL AND made.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY made.rowid";
        source.at_one_moment(|| {
            source.each_row(sql, [], |row| <(String, String, String)>::try_from(row).map(|it| objects.push(it)))?;
            for (kind, name, sql) in &objects {
                let about = format!("the {kind} {name} of {}", source.path.display());
                match kind.as_str() {
                    _ if source.objects()?.any(|ours| ours.name == name) => {}
                    "table" | "view" => match self.copy(kind, name, after_the_name(sql))? {
                        copy if copy == *name => {}
                        copy => remarks.push(format!("{about} differs from the one here, and is kept as {copy}")),
                    },
                    "index" if definition(&target.db, name)?.is_some() || target.db.execute_batch(sql).is_ok() => {}
                    "shadow" => {}
                    // It holds no data of its own, or none that can be read without its program.
                    _ => remarks.push(format!("{about} is not copied")),
                }
            }
            Ok(remarks)
        })
    }

    /// Returns the name under which the target has all of it.
    fn copy(&mut self, kind: &str, name: &str, body: &str) -> Result<String> {
        let mut copy = name.to_owned();
        for number in 2.. {
            let held = definition(&self.target.db, &copy)?;
            if held.is_none() {
                self.target.db.execute_batch(&format!("CREATE {kind} {}{body}", quoted(&copy)))?;
            }
            let is_alike = held.is_none_or(|held| after_the_name(&held) == body) && Object::named(&copy).is_none();
            if is_alike && (kind == "view" || self.top_up(name, &copy)?) {
                break;
            }
            copy = format!("{name}_{number}");
        }
        Ok(copy)
    }

    /// If one of two alike tables has all the rows of the other, the target's ends with them all. Says whether one has.
    fn top_up(&mut self, name: &str, copy: &str) -> Result<bool> {
        let mut columns = Vec::new();
        let stored = "SELECT name FROM pragma_table_xinfo(?, 'main') WHERE hidden = 0";
        self.source.store.each_row(stored, [name], |row| row.get(0).map(|it: String| columns.push(quoted(&it))))?;
        let (places, columns) = (vec!["?"; columns.len()].join(", "), columns.join(", "));
        let [offered, held] = [name, copy].map(|table| format!("SELECT {columns} FROM main.{}", quoted(table)));
        let (theirs, mut ours) = (contents(&self.source.store, &offered)?, contents(self.target, &held)?);
        let is_in = |less: &Contents, more: &Contents| less.iter().all(|(row, times)| more.get(row) >= Some(times));
        if !is_in(&ours, &theirs) {
            return Ok(is_in(&theirs, &ours));
        }
        let mut insert =
            self.target.db.prepare(&format!("INSERT INTO main.{} ({columns}) VALUES ({places})", quoted(copy)))?;
        let mut query = self.source.store.db.prepare(&offered)?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            (self.advance)(0)?;
            match ours.get_mut(&hash(row)).filter(|times| **times > 0) {
                Some(times) => *times -= 1,
                None => {
                    _ = insert.execute(params_from_iter((0..).map_while(|at: usize| row.get::<_, Value>(at).ok())))?
                }
            }
        }
        Ok(true)
    }
}

fn hash(row: &Row) -> u64 {
    let mut hash = DefaultHasher::new();
    (0..).map_while(|at: usize| row.get_ref(at).ok()).for_each(|value| hash.write(format!("{value:?}").as_bytes()));
    hash.finish()
}

fn contents(store: &Store, query: &str) -> Result<Contents> {
    let mut contents = Contents::new();
    store.each_row(query, [], |row| {
        *contents.entry(hash(row)).or_default() += 1;
        Ok(())
    })?;
    Ok(contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_passed_however_it_is_quoted() {
        for name in ["notes", "Größe_1", "\"my \"\"notes\"\" (old)\"", "[a (b)]", "`a b`", "'it''s'"] {
            for body in ["(a, \"b\")", " AS SELECT 'x'", "\n(a)"] {
                assert_eq!(after_the_name(&format!("CREATE TABLE {name}{body}")), body, "{name}");
            }
        }
    }
}
