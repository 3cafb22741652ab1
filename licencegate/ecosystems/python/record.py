"""A distribution's `RECORD`, which lists the files that it installed."""

import csv

from licencegate.files.parsing import text_of

_LONGEST_LINE = 4096


def recorded_paths(record: bytes) -> list[str]:
    # Python loads what is in __pycache__ only for a source file that is there.
    lines = [line for line in text_of(record).replace("\\", "/").splitlines() if "__pycache__/" not in line]
    return [next(csv.reader([x[:_LONGEST_LINE]]))[0] if x[:1] == '"' else x.partition(",")[0] for x in lines]
