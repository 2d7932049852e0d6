//! The part of `chomp status` that is about nim-values.

use serde_json::{Value, json};

use crate::query::status::NimStatus;
use crate::words;

impl NimStatus {
    /// The lines that follow those on the boards.
    pub(in crate::cli) fn lines(&self) -> impl Iterator<Item = String> {
        let shapes = (self.shapes > 0).then(|| words::counted(self.shapes, "shape"));
        let kept = self.kept.iter().map(|kept| match kept.is_finished() {
            true => format!("every position of {}", kept.strip),
            false => format!("the positions of {} with a value below {}", kept.strip, kept.values),
        });
        let checkpoints = self.checkpoints.iter().map(|saved| {
            format!(
                "{} resumes at the value {}, from {}",
                saved.limit.short_name(),
                saved.next_value,
                saved.path.display()
            )
        });
        shapes.into_iter().chain(kept).chain(checkpoints)
    }

    pub(in crate::cli) fn object(&self) -> Value {
        let solved = self.solved.iter().map(|board| json!({"height": board.height(), "width": board.width()}));
        let kept = self.kept.iter().map(|kept| {
            json!({
                "limit": kept.strip.to_string(),
                "finished": kept.is_finished(),
                "n_values": kept.values,
                "n_valued": kept.valued,
            })
        });
        let checkpoints = self.checkpoints.iter().map(|saved| {
            json!({"limit": saved.limit.short_name(), "next_value": saved.next_value, "file": saved.path.to_string_lossy()})
        });
        json!({
            "n_boards": self.boards,
            "solved": solved.collect::<Value>(),
            "n_shapes": self.shapes,
            "kept": kept.collect::<Value>(),
            "checkpoints": checkpoints.collect::<Value>(),
        })
    }
}
