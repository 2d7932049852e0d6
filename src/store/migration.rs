//! Brings a file of an earlier format up to this one.

use super::Store;
use super::audit::{Audit, board_in};
use super::boards::record_checksum;
use super::schema::{FORMAT, definition, format_of, later_than};
use crate::fault::{Fault, Result};

impl Store {
    /// Part of the first transaction that writes, so a kill leaves the file in one format or the other.
    pub(super) fn migrate(&self) -> Result<()> {
        let format = format_of(&self.db)?;
        if format >= FORMAT {
            return Ok(());
        }
        let audit = if self.has_checksums()? { None } else { Some(self.audit()?) };
        for object in later_than(format) {
            if definition(&self.db, object.name)?.is_some() {
                return Err(Fault::database(format!(
                    "{} cannot be brought up to format {FORMAT}, which needs a name that you have used in it ({}); \
                     rename yours and try again. The file was left as it is",
                    self.path.display(),
                    object.name
                )));
            }
            self.db.execute_batch(object.sql)?;
        }
        audit.iter().try_for_each(|audit| self.add_checksums(audit))?;
        self.seal_afresh()?;
        Ok(self.db.pragma_update(None, "user_version", FORMAT)?)
    }

    /// For a file that leaves format 1. What fails its audit gets no checksum, and so goes on failing.
    fn add_checksums(&self, audit: &Audit) -> Result<()> {
        let mut summaries = Vec::new();
        let sql = "SELECT height, width FROM main.boards WHERE summary_only";
        self.each_row(sql, [], |row| {
            summaries.extend(board_in(row).and_then(|it| audit.sound.get_key_value(&it)));
            Ok(())
        })?;
        summaries.into_iter().try_for_each(|(&board, summary)| record_checksum(self, board, summary))?;
        let sealed = self.strips().and_then(|strips| {
            strips.into_iter().try_for_each(|(height, width)| self.record_tally_checksum(&height.into(), width))
        });
        if audit.complaint.is_some() { Ok(()) } else { sealed }
    }
}
