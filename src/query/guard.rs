//! What a user's SQL may do: read anything, and write only temporary tables and views.
//!
//! The census is open read-only besides. This also keeps a query from other files, and from
//! settings that would lock out a run.

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};

/// Pragmas that only report, or only tune this connection, whatever their argument.
const HARMLESS_WITH_ARGUMENT: [&str; 15] = [
    "automatic_index",
    "cache_size",
    "case_sensitive_like",
    "foreign_key_check",
    "foreign_key_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "integrity_check",
    "quick_check",
    "table_info",
    "table_list",
    "table_xinfo",
    "temp_store",
    "threads",
];
/// Every other pragma only reports when it has no argument.
const WRITES_WITHOUT_ARGUMENT: [&str; 3] = ["incremental_vacuum", "optimize", "wal_checkpoint"];

pub(super) fn authorize(request: AuthContext<'_>) -> Authorization {
    use AuthAction::*;
    let is_among = |names: &[&str], name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_allowed = match request.action {
        Select | Read { .. } | Function { .. } | Recursive | Transaction { .. } | Savepoint { .. } => true,
        Pragma { pragma_name, pragma_value: Some(_) } => is_among(&HARMLESS_WITH_ARGUMENT, pragma_name),
        Pragma { pragma_name, pragma_value: None } => !is_among(&WRITES_WITHOUT_ARGUMENT, pragma_name),
        AlterTable { database_name, .. } => database_name == "temp",
        _ => request.database_name == Some("temp"),
    };
    if is_allowed { Authorization::Allow } else { Authorization::Deny }
}
