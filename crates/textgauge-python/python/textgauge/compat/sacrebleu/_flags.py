"""The flags of sacreBLEU's program."""

import os
from argparse import SUPPRESS, ArgumentParser, Namespace

import textgauge as tg

from .metrics import BLEU, CHRF
from .utils import NO_TEST_SETS

_FORMATS = ["json", "text", "latex"]

_ABOUT_TEST_SETS = [
    ("--test-set", "-t"),
    ("--origlang", "-ol"),
    ("--detail", "-d"),
    ("--citation", "--cite"),
    ("--list",),
    ("--subset",),
    ("--download",),
    ("--echo",),
]


def parse_flags() -> Namespace:
    """The flags, of which those about test sets end the program."""
    parser = ArgumentParser(
        prog="python -m textgauge.compat.sacrebleu",
        description="Scores local files, with the flags and the output of sacreBLEU.",
    )
    _add_input(parser)
    _add_metrics(parser)
    _add_resampling(parser)
    _add_output(parser)
    for names in _ABOUT_TEST_SETS:
        parser.add_argument(*names, dest="test_sets", nargs="*", help=SUPPRESS)

    flags = parser.parse_args()
    if flags.test_sets is not None:
        raise ValueError(NO_TEST_SETS)
    if (chosen := os.environ.get("SACREBLEU_FORMAT", "").lower()) in _FORMATS:
        flags.format = chosen
    return flags


def _add_input(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("refs", nargs="*", help="reference files; name them before -i and -m")
    add("--input", "-i", nargs="*", help="a file for each system; by default standard input")
    add("--num-refs", "-nr", type=int, default=1, help="references a line, with tabs between")
    add("--encoding", "-e", default="utf-8", help="that of all files")
    add("--language-pair", "-l", help="such as en-zh; the target picks BLEU's tokenizer")
    add("--metrics", "-m", nargs="+", choices=["bleu", "chrf", "ter"], default=["bleu"])
    add("--sentence-level", "-sl", action="store_true", help="score each line")


def _add_metrics(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("BLEU").add_argument
    add("--smooth-method", "-s", choices=BLEU.SMOOTH_DEFAULTS, default="exp")
    add("--smooth-value", "-sv", type=float, help="the constant of floor or add-k")
    add("--tokenize", "-tok", choices=BLEU.TOKENIZERS, help="by default 13a, or that of -l")
    add("--lowercase", "-lc", action="store_true", help="ignore case")
    add("--force", action="store_true", help="take tokenized input without a warning")

    add = parser.add_argument_group("chrF").add_argument
    add("--chrf-char-order", "-cc", type=int, default=CHRF.CHAR_ORDER)
    add("--chrf-word-order", "-cw", type=int, default=CHRF.WORD_ORDER, help="2 gives chrF++")
    add("--chrf-beta", type=int, default=CHRF.BETA, help="the weight of recall")
    add("--chrf-whitespace", action="store_true", help="keep whitespace in n-grams")
    add("--chrf-lowercase", action="store_true", help="ignore case")
    add("--chrf-eps-smoothing", action="store_true", help="smooth as chrF++.py does")

    add = parser.add_argument_group("TER").add_argument
    add("--ter-case-sensitive", action="store_true", help="keep case")
    add("--ter-asian-support", action="store_true", help="extend the next two to CJK text")
    add("--ter-no-punct", action="store_true", help="delete punctuation")
    add("--ter-normalized", action="store_true", help="set punctuation apart")


def _add_resampling(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("intervals and tests, with textgauge's figures")
    add = group.add_argument
    add("--confidence", "-ci", action="store_true", help="give one system's 95%% interval")
    add("--confidence-n", "-cin", type=int, default=1000, help="its resamples")
    add_test = group.add_mutually_exclusive_group().add_argument
    add_test("--paired-ar", "-par", action="store_true", help="test by randomization")
    add_test("--paired-bs", "-pbs", action="store_true", help="test by the bootstrap")
    add("--paired-ar-n", "-parn", type=int, default=10_000, help="the trials of the first")
    add("--paired-bs-n", "-pbsn", type=int, default=1000, help="the resamples of the second")
    add("--paired-jobs", "-j", type=int, default=0, help="the most threads; by default all cores")


def _add_output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", "-f", choices=_FORMATS, default="json")
    add("--score-only", "-b", action="store_true", help="print the bare number")
    add("--width", "-w", type=int, default=1, help="decimals")
    add("--short", "-sh", action="store_true", help="abbreviate signatures")
    add("--quiet", "-q", action="store_true", help="print no warnings")
    add("--no-color", "-nc", action="store_true", help="print without colour, as always")
    add("--version", "-V", action="version", version=f"textgauge {tg.__version__}")
