"""Writes a pair of line files, repeated, in another format.

Usage: convert.py FORMAT TIMES HYPOTHESES REFERENCES OUTPUT
"""

import csv
import gzip
import importlib
import json
import sys
from collections.abc import Callable
from pathlib import Path

Row = tuple[int | str, str, str]
FIELDS = ("id", "prediction", "reference")


def json_lines(rows: list[Row], fields: tuple[int, ...] = (0, 1, 2)) -> str:
    """As `json.dumps` writes by default, with everything but ASCII escaped."""
    return "".join(json.dumps({FIELDS[i]: row[i] for i in fields}) + "\n" for row in rows)


def fairseq(rows: list[Row]) -> str:
    by_length = sorted(rows, key=lambda row: len(row[2]))
    return "".join(f"T-{n}\t{ref}\nD-{n}\t-0.5\t{hyp}\n" for n, hyp, ref in by_length)


TEXTS: dict[str, Callable[[list[Row]], str]] = {
    "hyp.txt": lambda rows: "".join(f"{hyp}\n" for _, hyp, _ in rows),
    "ref.txt": lambda rows: "".join(f"{ref}\n" for _, _, ref in rows),
    "hyp.trn": lambda rows: "".join(f"{hyp} (utt-{n})\n" for n, hyp, _ in rows),
    "ref.trn": lambda rows: "".join(f"{ref} (utt-{n})\n" for n, _, ref in rows),
    "hyp.kaldi": lambda rows: "".join(f"utt-{n} {hyp}\n" for n, hyp, _ in rows),
    "ref.kaldi": lambda rows: "".join(f"utt-{n} {ref}\n" for n, _, ref in rows),
    "hyp.jsonl": lambda rows: json_lines(rows[::-1], (0, 1)),
    "ref.jsonl": lambda rows: json_lines(rows, (0, 2)),
    "jsonl": json_lines,
    "named.jsonl": lambda rows: json_lines([(f"utt-{n}", hyp, ref) for n, hyp, ref in rows]),
    "json": lambda rows: json.dumps([dict(zip(FIELDS, row, strict=True)) for row in rows]),
    "keyed.json": lambda rows: json.dumps({n: {"hyp": h, "ref": r} for n, h, r in rows}),
    "fairseq": fairseq,
}


def write(kind: str, rows: list[Row], path: Path) -> None:
    if kind in TEXTS:
        path.write_bytes(TEXTS[kind](rows).encode())
    elif kind == "jsonl.gz":
        path.write_bytes(gzip.compress(json_lines(rows).encode(), compresslevel=6))
    elif kind == "parquet":
        table = importlib.import_module("pyarrow").table(list(zip(*rows, strict=True)), FIELDS)
        # A dictionary would hold each repeated text once, which no real file allows.
        importlib.import_module("pyarrow.parquet").write_table(table, path, use_dictionary=False)
    elif kind == "xlsx":
        options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
        with importlib.import_module("xlsxwriter").Workbook(path, options) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate([FIELDS, *rows]):
                sheet.write_row(number, 0, row)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, {"csv": "excel", "tsv": "excel-tab"}[kind]).writerows([FIELDS, *rows])


def main() -> None:
    kind, times, *sources, output = sys.argv[1:]
    texts = [Path(source).read_text("utf-8").removesuffix("\n").split("\n") for source in sources]
    pairs = list(zip(*texts, strict=True)) * int(times)
    write(kind, [(n, hyp, ref) for n, (hyp, ref) in enumerate(pairs)], Path(output))


if __name__ == "__main__":
    main()
