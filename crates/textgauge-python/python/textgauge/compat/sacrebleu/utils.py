"""sacreBLEU's way to open a file, and an answer for the calls that fetch test sets."""

import gzip
from typing import IO, NoReturn, cast

NO_TEST_SETS = (
    "textgauge knows no test sets by name, and downloads none. Save the references once with the "
    "real program, as in `sacrebleu -t wmt22 -l en-de --echo ref > ref.txt`, and give that file"
)


def smart_open(file: str, mode: str = "rt", encoding: str = "utf-8") -> IO[str]:
    """Opens a text file, through gzip if its name ends in .gz. Only a line feed ends a line."""
    opener = gzip.open if str(file).endswith(".gz") else open
    return cast("IO[str]", opener(file, mode, encoding=encoding, newline="\n"))


def _refuse_test_sets(*_arguments: object, **_keywords: object) -> NoReturn:
    raise NotImplementedError(NO_TEST_SETS)


download_test_set = _refuse_test_sets
get_available_testsets = _refuse_test_sets
get_available_testsets_for_langpair = _refuse_test_sets
get_langpairs_for_testset = _refuse_test_sets
get_reference_files = _refuse_test_sets
get_source_file = _refuse_test_sets
