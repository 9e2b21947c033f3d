"""Times one tool on judging responses: worker.py TOOL FILE FIELD LM_EVAL_FOLDER"""

import gzip
import json
import sys
from collections.abc import Callable
from statistics import fmean

from timing import report

tool, file, field, lm_eval_folder = sys.argv[1:]
with gzip.open(file, "rt", encoding="utf-8") as lines:
    records = [json.loads(line) for line in lines]
responses, references = [], []
for record in records:
    samples = record[field] if isinstance(record[field], list) else [record[field]]
    responses += samples
    references += [record["reference"]] * len(samples)
pairs = list(zip(responses, references, strict=True))


def textgauge() -> Callable[[], float]:
    import textgauge as tg

    return lambda: tg.answer(responses, references, threads=1).score


def math_verify() -> Callable[[], float]:
    from math_verify import parse, verify

    return lambda: fmean(verify(parse(f"${gold}$"), parse(text)) for text, gold in pairs)


def mathruler() -> Callable[[], float]:
    from mathruler.grader import extract_boxed_content, grade_answer

    return lambda: fmean(grade_answer(extract_boxed_content(text), gold) for text, gold in pairs)


def lm_eval() -> Callable[[], float]:
    """The filter and the metric of its tasks, which it calls once for each response."""
    sys.path.append(lm_eval_folder)
    from lm_eval.api.metrics import exact_match_fn
    from lm_eval.filters.extraction import RegexFilter

    if "gsm8k" in file:
        extract = RegexFilter("(-?[$0-9.,]{2,})|(-?[0-9]+)", group_select=-1)
        options = {"regexes_to_ignore": [",", "\\$", "(?s).*#### ", "\\.$"]}
    else:
        extract = RegexFilter(r"answer is \(?([ABCDEFGHIJ])\)?")
        options = {"ignore_punctuation": True}

    def accuracy() -> float:
        answers = extract.apply([[text] for text in responses], records)
        results = [
            exact_match_fn(predictions=answer, references=[gold], ignore_case=True, **options)
            for answer, gold in zip(answers, references, strict=True)
        ]
        return fmean(result["exact_match"] for result in results)

    return accuracy


TOOLS = {
    "textgauge": textgauge,
    "math-verify": math_verify,
    "mathruler": mathruler,
    "lm-eval": lm_eval,
}
report(TOOLS[tool](), lambda accuracy: [accuracy])
