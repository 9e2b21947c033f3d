"""sacreBLEU's program, for local files."""

import io
import signal
import sys
import warnings
from argparse import Namespace
from typing import Any

from ._flags import parse_flags
from ._inputs import read_references, read_systems
from ._printing import print_scores, print_table
from .metrics import BLEU, CHRF, TER
from .metrics.base import Metric, Streams
from .significance import PairedTest

_OWN_FIGURES = (
    "intervals and p-values are textgauge's, and differ from sacreBLEU's: μ is the middle of the "
    "interval, and the tests are two-sided"
)


def _say(text: object, *_place: object) -> None:
    print(f"textgauge: {text}", file=sys.stderr)


def _metrics(flags: Namespace, references: Streams) -> dict[str, Metric[Any]]:
    """The chosen metrics, in the order of the flag."""
    _, hyphen, target = (flags.language_pair or "-").partition("-")
    if not hyphen:
        raise ValueError(f"-l takes two languages, as in en-de, not {flags.language_pair!r}")
    bleu = BLEU(
        lowercase=flags.lowercase,
        force=flags.force,
        tokenize=flags.tokenize,
        smooth_method=flags.smooth_method,
        smooth_value=flags.smooth_value,
        effective_order=flags.sentence_level,
        trg_lang=target.partition("-")[0],
        references=references,
    )
    known: dict[str, Metric[Any]] = {
        "bleu": bleu,
        "chrf": CHRF(references=references, **_with_prefix("chrf_", flags)),
        "ter": TER(references=references, **_with_prefix("ter_", flags)),
    }
    return {name: known[name] for name in flags.metrics}


def _with_prefix(prefix: str, flags: Namespace) -> dict[str, Any]:
    given = vars(flags).items()
    return {name.removeprefix(prefix): value for name, value in given if name.startswith(prefix)}


def _check(
    flags: Namespace, systems: dict[str, list[str]], references: Streams, is_paired: bool
) -> None:
    is_alone = len(systems) == 1
    if flags.sentence_level and (len(flags.metrics) > 1 or not is_alone or flags.confidence):
        raise ValueError("--sentence-level takes one system and one metric, and no --confidence")
    if is_paired and is_alone:
        raise ValueError("a paired test needs two or more systems; the first is the baseline")
    if flags.confidence and not is_alone:
        raise ValueError("--confidence takes one system; --paired-bs gives intervals for several")
    if flags.width < 0:
        raise ValueError("--width takes a number of decimals, from 0")
    for name, lines in systems.items():
        # With --num-refs there is one file, and all its columns are as long as the first.
        for path, stream in zip(flags.refs, references, strict=False):
            if len(lines) != len(stream):
                raise ValueError(f"{name} has {len(lines)} lines, but {path} has {len(stream)}")


def _score_lines(
    metric: Metric[Any], hypotheses: list[str], references: Streams, flags: Namespace
) -> None:
    signature = metric.get_signature().format(flags.short)
    for hypothesis, *texts in zip(hypotheses, *references, strict=True):
        score = metric.sentence_score(hypothesis, texts)
        print(score.format(flags.width, flags.score_only, signature))


def _score_system(metrics: list[Metric[Any]], hypotheses: list[str], flags: Namespace) -> None:
    resamples = flags.confidence_n if flags.confidence else 1
    scores = [(it.corpus_score(hypotheses, None, resamples), it.get_signature()) for it in metrics]
    print_scores(scores, flags)


def _score_systems(
    metrics: list[Metric[Any]], systems: dict[str, list[str]], flags: Namespace
) -> None:
    columns = {"System": list(systems)}
    signatures = {}
    for metric in metrics:
        scores = [metric.corpus_score(hypotheses, None) for hypotheses in systems.values()]
        columns[scores[0].name] = [score.format(flags.width, score_only=True) for score in scores]
        signatures[scores[0].name] = metric.get_signature()
    print_table(columns, signatures, flags)


def _test_systems(
    metrics: dict[str, Metric[Any]], systems: dict[str, list[str]], flags: Namespace
) -> None:
    test = PairedTest(
        list(systems.items()),
        metrics,
        references=None,
        test_type="bs" if flags.paired_bs else "ar",
        n_samples=flags.paired_bs_n if flags.paired_bs else flags.paired_ar_n,
        n_jobs=flags.paired_jobs,
    )
    signatures, columns = test()
    print_table(columns, signatures, flags)


def _run(flags: Namespace) -> None:
    is_paired = flags.paired_bs or flags.paired_ar
    references = read_references(flags)
    systems = read_systems(flags, is_paired)
    _check(flags, systems, references, is_paired)
    metrics = _metrics(flags, references)
    by_name = [metrics[name] for name in sorted(metrics)]
    first = next(iter(systems.values()))
    if is_paired or flags.confidence:
        _say(_OWN_FIGURES)

    if flags.sentence_level:
        _score_lines(by_name[0], first, references, flags)
    elif is_paired:
        _test_systems(metrics, systems, flags)
    elif len(systems) == 1:
        _score_system(by_name, first, flags)
    else:
        _score_systems(by_name, systems, flags)


def main() -> int:
    """Runs the program, and gives its exit code."""
    # A closed pipe is a quiet exit.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # Ctrl-C must also end the wait for standard input, during which Python handles no signal.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.showwarning = _say  # type: ignore[assignment]
    try:
        flags = parse_flags()
        if flags.quiet:
            warnings.simplefilter("ignore")
        _run(flags)
    except (LookupError, OSError, ValueError) as error:
        _say(error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
