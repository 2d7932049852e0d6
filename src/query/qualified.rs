//! Finds `other.p_positions(...)`. SQLite ignores the name before a table-valued function, so a comparison
//! of two censuses would read the main one twice, and find that they agree.

use rusqlite::Connection;

use crate::fault::Result;

/// The offset of the first such name, with the function's name.
pub(super) fn misleading_name(db: &Connection, script: &str) -> Result<Option<(usize, String)>> {
    let tokens = tokens(script);
    for window in tokens.windows(3) {
        let &[(offset, schema), (_, "."), (_, table)] = window else { continue };
        let is_function_after_attached = "SELECT 1 FROM pragma_database_list AS file, pragma_module_list AS module
            WHERE file.seq > 1 AND file.name = ?1 COLLATE NOCASE AND module.name = ?2 COLLATE NOCASE";
        let is_its_own_table =
            "SELECT 1 FROM pragma_table_list WHERE schema = ?1 COLLATE NOCASE AND name = ?2 COLLATE NOCASE";
        if db.prepare_cached(is_function_after_attached)?.exists([schema, table])?
            && !db.prepare_cached(is_its_own_table)?.exists([schema, table])?
        {
            return Ok(Some((offset, table.to_owned())));
        }
    }
    Ok(None)
}

/// Each word, quoted text and sign, with its offset. Quotes, comments and spaces are left out.
fn tokens(script: &str) -> Vec<(usize, &str)> {
    const ENCLOSED: [(&str, &str); 6] = [("--", "\n"), ("/*", "*/"), ("'", "'"), ("\"", "\""), ("`", "`"), ("[", "]")];
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii();
    let (mut tokens, mut rest) = (Vec::new(), script.trim_ascii_start());
    while !rest.is_empty() {
        let offset = script.len() - rest.len();
        let (token, after) = match ENCLOSED.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close))) {
            Some((inside, close)) => inside.split_once(close).unwrap_or((inside, "")),
            None => rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(1)),
        };
        if !rest.starts_with("--") && !rest.starts_with("/*") {
            tokens.push((offset, token));
        }
        rest = after.trim_ascii_start();
    }
    tokens
}
