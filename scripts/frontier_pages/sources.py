"""The works that the pages and the note cite. A text cites one as `[@key]`."""

import re

CITATION = re.compile(r"\[@(\w+)\]")
SOURCES = {
    "brouwer": "A. E. Brouwer, the web page on Chomp, `aeb.win.tue.nl/games/chomp.html`.",
    "byrnes": "S. Byrnes, Poset game periodicity, Integers 3 (2003), G03.",
    "calr3": "calr3, the GitHub repository `calr3/transfinite-chomp-wxwxw`.",
    "dabish": "D. Dabish, the folder `proofs/chomp-10x42` of the GitHub repository `DomTheDeveloper/ProofPlaygrond`, "
    "commit `f8932a9` of 23 July 2026.",
    "dannguyen": "dannguyen111, the GitHub repository `dannguyen111/chomp`.",
    "ekhad": "S. B. Ekhad and D. Zeilberger, All the winning bites for $a$ by $b$ Chomp for $a$ and $b$ up to 14 and "
    "two computational challenges (2018).",
    "friedman": "E. Friedman and A. Landsberg, Nonlinear dynamics in combinatorial games: renormalizing Chomp, "
    "Chaos 17 (2007).",
    "garg": "A. Garg, Structural results for $4 x n$ Chomp: unique extension, bimodal asymptotic structure, and "
    "period-112 geometry, arXiv:2604.25952v2 (2026).",
    "kitatai": "Kitatai, the GitHub repository `Kitatai/chomp-memoized-search`.",
    "oeis": "The On-Line Encyclopedia of Integer Sequences, `oeis.org`.",
    "padhi": "J. S. Padhi, Solutions to five challenge problems in enumerative and algorithmic combinatorics, with an "
    "account of the human-machine methodology employed, arXiv:2608.11290 (August 2026).",
    "sheiner": "E. Sheiner, Unique winning opening move in three-row Chomp, arXiv:2605.23837 (2026). The proof in Lean "
    "is in the GitHub repository `erezsheiner/three-row-chomp`.",
}


def with_numbers(text: str) -> str:
    return CITATION.sub(lambda found: f"[{list(SOURCES).index(found[1]) + 1}]", text)
