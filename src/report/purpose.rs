//! What each file that a command writes is for: how such a file looks, and which results it holds.

use serde_json::Value;

use crate::{Bite, Board};

/// One result in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("the {about} {board}")]
pub(super) struct Fact {
    pub(super) board: Board,
    about: About,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
enum About {
    #[error("move {0} of")]
    Move(Bite),
    #[error("complete result for")]
    CompleteList,
    #[error("nim-value of")]
    NimValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    MovesCsv,
    CountsCsv,
    KnownCsv,
    NimValuesCsv,
    /// A table for people, by the first words of its caption. It shows what the CSV beside it holds.
    Markdown(&'static str),
    Latex(&'static str),
    Page,
    /// A file of a cluster's plan, by some words that it has.
    Plan(&'static str),
}

impl Purpose {
    pub(super) fn is_for_people(self) -> bool {
        matches!(self, Self::Markdown(_) | Self::Latex(_))
    }

    /// The results in the text, or `None` unless it has the form that chomp gives it.
    pub(super) fn read(self, text: &str) -> Option<Vec<Fact>> {
        match self {
            Self::MovesCsv => csv(text, "height,width,bite_row,bite_col", |cells| Some([Some(bite(cells)?), None])),
            Self::CountsCsv => csv(text, "height,width,n_positions,n_p_positions,n_winning_moves", |_| {
                Some([Some(About::CompleteList), None])
            }),
            Self::KnownCsv => csv(text, "height,width,bite_row,bite_col,complete,hook", |cells| {
                Some([Some(bite(cells)?), (&cells[4] == "1").then_some(About::CompleteList)])
            }),
            Self::NimValuesCsv => csv(text, "height,width,nim_value", |cells| {
                Some([(!cells[2].is_empty()).then_some(About::NimValue), None])
            }),
            Self::Markdown(caption) => {
                let (first, mut rest) = (text.lines().next()?, text.lines().skip(1));
                let has_caption = first.strip_prefix('*')?.starts_with(caption) && first.ends_with(".*");
                (has_caption && rest.all(|line| line.is_empty() || line.starts_with('|'))).then(Vec::new)
            }
            Self::Latex(caption) => {
                let body = text.strip_prefix("% Needs \\usepackage{booktabs")?;
                let has_caption = body.split_once("\n\\caption{")?.1.starts_with(caption);
                let has_end = ["\\endgroup\n", "\\end{table}\n"].iter().any(|end| body.ends_with(end));
                (has_caption && has_end && !body.contains('%') && !body.contains("\\label")).then(Vec::new)
            }
            Self::Page => page(text),
            Self::Plan(words) => text.contains(words).then(Vec::new),
        }
    }
}

fn bite(cells: &csv::StringRecord) -> Option<About> {
    Some(About::Move(Bite::new(cells[2].parse().ok()?, cells[3].parse().ok()?)))
}

/// Each row starts with a board, and `about` reads what it says of it.
fn csv(text: &str, header: &str, about: fn(&csv::StringRecord) -> Option<[Option<About>; 2]>) -> Option<Vec<Fact>> {
    // The table of known moves has one more column once any of them is checked.
    text.lines().next().filter(|&first| first.strip_suffix(",checked").unwrap_or(first) == header)?;
    let (mut rows, mut cells) = (csv::Reader::from_reader(text.as_bytes()), csv::StringRecord::new());
    let mut facts = Vec::new();
    while rows.read_record(&mut cells).ok()? {
        let board = Board::new(cells[0].parse().ok()?, cells[1].parse().ok()?).ok()?;
        facts.extend(about(&cells)?.into_iter().flatten().map(|about| Fact { board, about }));
    }
    Some(facts)
}

/// Reads the data that `page::html` gives to the page's scripts.
fn page(text: &str) -> Option<Vec<Fact>> {
    let (_, end) = text.strip_prefix("<!DOCTYPE html>")?.split_once("<footer>Computed by chomp-census ")?;
    let data: Value = serde_json::from_str(end.split_once("id=\"data\">")?.1.split_once("</script>")?.0).ok()?;
    let number = |value: &Value| u32::try_from(value.as_u64()?).ok();
    let board_of = |entry: &Value| Board::new(number(&entry[0])?, number(&entry[1])?).ok();
    let move_of = |pair: &[Value]| Some(About::Move(Bite::new(number(pair.first()?)?, number(pair.get(1)?)?)));
    let mut facts = Vec::new();
    for (height, row) in (1..).zip(data["rows"].as_array()?) {
        for (width, bites) in (height..).zip(row.as_array()?) {
            let (board, Some(bites)) = (Board::new(height, width).ok()?, bites.as_array()) else { continue };
            facts.extend(bites.chunks(2).filter_map(move_of).map(|about| Fact { board, about }));
            facts.push(Fact { board, about: About::CompleteList });
        }
    }
    for entry in data["searched"].as_array().into_iter().flatten() {
        let (board, moves) = (board_of(entry)?, entry.as_array()?.iter().filter_map(|it| move_of(it.as_array()?)));
        facts.extend(moves.chain((entry[2] == 1).then_some(About::CompleteList)).map(|about| Fact { board, about }));
    }
    for run in data["packed"].as_array().into_iter().flatten() {
        let first = board_of(run)?;
        for (width, _) in (first.width()..).zip(run[2].as_str()?.split(' ')) {
            facts.push(Fact { board: Board::new(first.height(), width).ok()?, about: About::CompleteList });
        }
    }
    for entry in data["nimValues"].as_array().into_iter().flatten() {
        facts.push(Fact { board: board_of(entry)?, about: About::NimValue });
    }
    Some(facts)
}
