"""Blind sheets for a grader who has seen neither the code nor earlier grades."""

import argparse
import json
from pathlib import Path

SHEET_CHARACTERS = 90_000


def write_sheets(folder, instructions, entries, key):
    """The grader gets the sheets and writes grades*.jsonl beside them. The key is for the tally alone."""
    (folder / "sheets").mkdir(parents=True)
    (folder / "key.json").write_text(json.dumps(key, indent=1, ensure_ascii=False))
    sheets = [[]]
    for entry in entries:
        if sheets[-1] and sum(map(len, sheets[-1])) + len(entry) > SHEET_CHARACTERS:
            sheets.append([])
        sheets[-1].append(entry)
    for number, sheet in enumerate(sheets, 1):
        (folder / "sheets" / f"sheet{number:02}.txt").write_text("\n\n".join([instructions, *sheet]) + "\n")
    print(f"{len(entries)} items on {len(sheets)} sheets in {folder / 'sheets'}")


def read_grades(folder):
    """Each item's entry in the key, with its grade."""
    key = json.loads((folder / "key.json").read_text())
    lines = [line for file in sorted(folder.glob("sheets/grades*.jsonl")) for line in file.read_text().splitlines()]
    grades = {str(grade["item"]): grade for grade in map(json.loads, filter(str.strip, lines))}
    if missing := key.keys() - grades.keys():
        raise SystemExit(f"items {', '.join(sorted(missing))} have no grade")
    return [(entry, grades[item]) for item, entry in key.items()]


def command_line(description, make_sheet, tally, add_sheet_options):
    parser = argparse.ArgumentParser(description=description)
    commands = parser.add_subparsers(required=True)
    sheet = commands.add_parser("sheet")
    add_sheet_options(sheet)
    sheet.add_argument("--seed", type=int, default=0)
    sheet.add_argument("--skip", type=Path, action="append", default=[])
    for command, run in ((sheet, make_sheet), (commands.add_parser("tally"), tally)):
        command.add_argument("folder", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)
