"""Writes everything that is made from the frontier's results. No figure in it is typed by hand."""

import re
from contextlib import closing
from pathlib import Path

from frontier_jobs.records import FRONTIER, copy_of_known, read_three_rows, replace_text
from harness import REPOSITORY

from . import families, finished, large_boards, nim_values, searched, sequences, three_rows
from .background import STANDINGS, TERMS, earlier_work
from .evidence import Evidence
from .figures import write_figures
from .note import note
from .prose import Part, Result, bullets, markdown, references
from .several import Several
from .speeds import headline_speeds


def fill(page: Path, **blocks: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for marker, block in blocks.items():
        before, _, after = re.split(rf"(?s)(?<=<!-- {marker} -->\n)(.*?)(?=<!-- end -->)", text, maxsplit=1)
        text = f"{before}{block}\n{after}"
    replace_text(page, text)


def section(result: Result) -> str:
    return f"## {result.title}\n\n{markdown(*result.claims, *result.parts())}"


def write_texts(evidence: Evidence) -> None:
    searched_moves, long_moves, several = searched.moves_of(evidence), read_three_rows(), Several(evidence)
    found = [
        searched.result(evidence, searched_moves),
        several.result(),
        large_boards.result(evidence),
        families.result(evidence, long_moves),
        nim_values.result(evidence),
        three_rows.result(evidence, long_moves),
        finished.result(evidence),
    ]
    results, extended = [result for result in found if result], sequences.extended(evidence, long_moves)
    appendices: dict[str, list[Part]] = {
        "The sequences of the OEIS that are extended": [sequences.AGREEMENT, sequences.table(extended)],
        "Every board that is known to have several winning moves": several.table_with_legend(),
    }
    files = {sequence.file: sequence.text() for sequence in extended} | {
        "searched_moves.csv": searched.moves_csv(searched_moves),
        "several.md": f"# Boards with several winning first moves\n\n{markdown(*several.table_with_legend())}\n",
        "note.tex": note(results, appendices),
    }
    for file, text in files.items():
        replace_text(FRONTIER / file, text)
    earlier = f"{markdown(*earlier_work())}\n\n{references()}"
    fill(
        FRONTIER / "README.md",
        terms=markdown(*TERMS),
        results="\n\n".join(map(section, results)),
        sequences=markdown(sequences.AGREEMENT, sequences.table(extended)),
        earlier=earlier,
        searches=markdown(searched.extent(evidence)),
    )
    claims = [claim for result in results for claim in result.claims]
    findings = f"{bullets(claims)}\n\n{markdown(STANDINGS)}"
    fill(REPOSITORY / "README.md", findings=findings, earlier=earlier, speeds=markdown(headline_speeds()))


def write_pages(chomp: str) -> None:
    with copy_of_known() as known, closing((evidence := Evidence(chomp, known)).db):
        write_figures(chomp, known, evidence)
        write_texts(evidence)
