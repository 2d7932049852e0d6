//! Checks the model-transcribed figures in data/published that the database covers. data/README.md gives their sources.

use super::lookup::Lookup;
use super::snapshot::{Snapshot, StoredStrip, named};
use super::tables::listed;
use super::{Check, Findings};
use crate::fault::{Fault, Result};
use crate::reference::positions_in;
use crate::store::Store;
use crate::{Bite, Board};

/// The rows of numbers in a published file.
macro_rules! figures {
    ($name:literal) => {
        crate::verify::published::parse(
            $name,
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/published/", $name)),
        )
    };
}
pub(super) use figures;

/// Where Brouwer says that no (p, q, r) is P, p is tried up to here.
const LONGEST_TOP_ROW: u32 = 400;
/// The terms of A395126 end well within this width.
const FOURTH_ROWS_WIDTH: u32 = 40;

pub(super) fn parse<const COLUMNS: usize>(name: &str, text: &str) -> Result<Vec<[u32; COLUMNS]>> {
    let row = |line: &str| line.split(',').map(|cell| cell.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok();
    let rows: Option<Vec<_>> = text.lines().skip(1).map(row).collect();
    rows.ok_or_else(|| Fault::internal(format!("the built-in file {name} is malformed")))
}

pub(super) fn check_boards(snapshot: &Snapshot, findings: &mut Findings) -> Result<()> {
    let three_rows = figures!("oeis_A029899.csv")?.into_iter().map(|[width, count]| [3, width, count]);
    for [height, width, published] in figures!("p_position_counts.csv")?.into_iter().chain(three_rows) {
        if let Some(row) = Board::new(height, width).ok().and_then(|board| snapshot.boards.get(&board.landscape())) {
            findings.expect(Check::Published, row.p_positions == u64::from(published), || {
                format!("{height}x{width} counts {} P-positions, but {published} is published", row.p_positions)
            });
        }
    }
    let (several, limits) = (figures!("several_winning_moves.csv")?, figures!("several_winning_moves_complete.csv")?);
    let is_covered = |board: Board| limits.iter().any(|&[height, width]| board.fits_in(Board::of(height, width)));
    for (board, row) in snapshot.boards.iter().filter(|&(&board, _)| is_covered(board) && board.width() > 1) {
        let own = several.iter().filter(|&&[height, width, _, _, _]| Board::of(height, width) == *board);
        let published: Vec<Bite> = own.map(|&[.., row, col]| Bite::new(row, col)).collect();
        let agrees = if published.is_empty() { row.moves.len() == 1 } else { row.moves == published };
        findings.expect(Check::Published, agrees, || {
            let published = if published.is_empty() { "exactly one".into() } else { listed(&published) };
            format!("{board} lists the winning moves {}, but Padhi finds {published}", listed(&row.moves))
        });
    }
    for moves in figures!("kitatai_winning_moves.csv")?.chunk_by(|a: &[u32; 4], b| a[..2] == b[..2]) {
        let board = Board::of(moves[0][0], moves[0][1]);
        let Some(row) = snapshot.boards.get(&board) else { continue };
        let published: Vec<Bite> = moves.iter().map(|&[.., row, col]| Bite::new(row, col)).collect();
        findings.expect(Check::Published, row.moves == published, || {
            format!("{board} lists the winning moves {}, but Kitatai finds {}", listed(&row.moves), listed(&published))
        });
    }
    Ok(())
}

pub(super) fn check_positions(store: &Store, stored: &StoredStrip, findings: &mut Findings) -> Result<()> {
    let (mut lookup, strip) = (Lookup::new(store, stored), stored.height);
    if !stored.is_board() || strip < 3 || stored.width == 0 {
        return Ok(());
    }
    let equal_rows = figures!("oeis_A029900.csv")?.into_iter().map(|[n, p]| ([n, n, p], "OEIS A029900"));
    for ([q, r, f], source) in equal_rows.chain(figures!("brouwer_f.csv")?.into_iter().map(|row| (row, "Brouwer"))) {
        if f.max(q) > stored.width {
            continue;
        }
        let mut contrary = None;
        for p in if f >= q { f..=f } else { q..=stored.width.min(LONGEST_TOP_ROW) } {
            contrary = contrary.or((lookup.has_p_rows(&[p, q, r])? != (f >= q)).then_some([p, q, r]));
        }
        findings.expect(Check::Published, contrary.is_none(), || {
            let (position, outcome) = (named(&contrary.unwrap_or_default()), if f >= q { "N" } else { "P" });
            format!("strip {strip} stores {position} as {outcome}, against {source}")
        });
    }
    if strip >= 4 { check_fourth_rows(&mut lookup, stored, findings) } else { Ok(()) }
}

fn check_fourth_rows(lookup: &mut Lookup, stored: &StoredStrip, findings: &mut Findings) -> Result<()> {
    let mut terms = figures!("oeis_A395126.csv")?.into_iter();
    for position in positions_in(Board::of(4, stored.width.min(FOURTH_ROWS_WIDTH))) {
        if !lookup.has_p_rows(position.rows())? {
            continue;
        }
        let Some([n, published]) = terms.next() else { break };
        let agrees = position.rows().get(3).copied().unwrap_or(0) == published;
        findings.expect(Check::Published, agrees, || {
            format!(
                "strip {}: P-position {n} of at most four rows is {position}, but OEIS A395126 gives its fourth row \
                 as {published}",
                stored.height
            )
        });
        // Every later term would be out of step too.
        if !agrees {
            break;
        }
    }
    Ok(())
}
