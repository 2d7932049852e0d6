"""Writes everything that is made from the frontier's summary database. No number in it is typed by hand."""

import csv

from harness import REPOSITORY

FRONTIER = REPOSITORY / "results/frontier"
SUMMARY = FRONTIER / "frontier.db"
COSTS = FRONTIER / "costs.csv"


def read_costs() -> list[dict[str, str]]:
    return list(csv.DictReader(COSTS.read_text().splitlines())) if COSTS.exists() else []


def write_pages(chomp: str) -> None:
    pass
