"""Writes one input as JSON Lines of `hyp` and `refs`: inputs.py NAME CORPORA OUTPUT

Russian, Hindi and Arabic are the messages of Django's translations, and the code is its source.
Their hypotheses are the references with a third of the words edited at random.

For peers that cannot read some scripts, each segment also comes `spaced`, with the characters of
unspaced scripts apart, and in `ascii`, with a made-up word for each that is not ASCII.
"""

import ast
import gettext
import json
import random
import re
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

import django
import regex
from timing import lines, report

name, corpora, output = sys.argv[1:]
DJANGO = Path(django.__file__).parent
SEGMENTS = 1000
EMOJI = ["😀", "😂", "🎉", "❤️", "👍🏽", "👨‍👩‍👧", "🇨🇳", "🔥", "🙏", "✨"]
UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ーｰﾞﾟ]&&[\p{L}\p{M}\p{N}]]"
APART = regex.compile(rf"(?V1){UNSPACED}|[\p{{P}}--[\x00-\u2fff]]")
WORD = regex.compile(rf"(?V1){UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}--[\ufe00-\ufe0f]]+")
generator = random.Random(1)

Segments = list[tuple[str, list[str]]]


def edited(references: list[str]) -> Segments:
    words = [word for text in references for word in text.split()]

    def edit(word: re.Match[str]) -> str:
        other = generator.choice(words)
        changes = [other, other, "", f"{word[0]} {other}"]
        return generator.choice(changes) if generator.random() < 1 / 3 else word[0]

    return [(re.sub(r"\S+", edit, text).strip() or text, [text]) for text in references]


def messages(language: str) -> list[str]:
    found = set()
    for path in DJANGO.glob(f"**/locale/{language}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            found.update(gettext.GNUTranslations(file)._catalog.values())
    sentences = (" ".join(text.split()) for text in found if not re.search("[%<{]|[a-z]{3}", text))
    return sorted(text for text in sentences if " " in text)


def sentences(*languages: str) -> list[str]:
    pools = [messages(language) for language in languages]

    def phrase() -> str:
        return generator.choice(generator.choice(pools))

    return [" ".join(phrase() for _ in range(generator.randint(1, 7))) for _ in range(SEGMENTS)]


def translations(test_set: str, system: str, count: int = SEGMENTS) -> Segments:
    hyps, refs = (lines(f"{corpora}/mt/{test_set}.{part}.txt") for part in (system, "refA"))
    return [(hyp, [ref]) for hyp, ref in zip(hyps, refs, strict=True)][:count]


def english(count: int = SEGMENTS) -> Segments:
    return translations("wmt22.zh-en", "JDExploreAcademy", count)


def with_emoji() -> Segments:
    def adorn(word: str) -> str:
        return word + generator.choice(EMOJI) * generator.choice([0, 0, 0, 1, 1, 3])

    return edited([" ".join(map(adorn, refs[0].split())) for _, refs in english()])


def functions() -> Segments:
    found = []
    for path in sorted(DJANGO.glob("utils/*.py")):
        source = path.read_text(encoding="utf-8")
        rows = source.split("\n")
        nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
        found += ["\n".join(rows[node.lineno - 1 : node.end_lineno]) for node in nodes]
    return edited(found[:500])


def documents() -> Segments:
    runs = [english()[start : start + 50] for start in range(0, SEGMENTS, 50)]
    return [(" ".join(h for h, _ in run), [" ".join(r[0] for _, r in run)]) for run in runs]


def summaries() -> Segments:
    items = map(json.loads, lines(f"{corpora}/summarization/summeval-11refs.jsonl"))
    return [(item["hyp"], item["refs"]) for item in items]


def stuck(hypothesis: str) -> str:
    words = hypothesis.split()
    start = generator.randrange(len(words))
    loop = words[start : start + generator.randint(1, 4)]
    return " ".join(words[:start] + loop * (400 // len(loop)))


INPUTS: dict[str, Callable[[], Segments]] = {
    "Russian": lambda: edited(sentences("ru")),
    "Hindi": lambda: edited(sentences("hi")),
    "Arabic": lambda: edited(sentences("ar")),
    "Japanese": lambda: translations("wmt22.en-ja", "NT5"),
    "mixed scripts": lambda: edited(sentences("ru", "hi", "ar", "ko", "th", "zh_Hans", "vi")),
    "emoji": with_emoji,
    "source code": functions,
    "paragraphs": lambda: translations("wmt24.en-de", "ONLINE-B"),
    "documents": documents,
    "eleven references": summaries,
    "repeating output": lambda: [(stuck(hyp), refs) for hyp, refs in english(200)],
    "English, 1,000 segments": english,
    "English, ten times that": lambda: english() * 10,
}

codes: dict[str, str] = {}


def spaced(text: str) -> str:
    return " ".join(APART.sub(r" \g<0> ", text).split())


def in_ascii(text: str) -> str:
    def code(word: str) -> str:
        return word if word.isascii() else codes.setdefault(word, f"q{len(codes)}q")

    if text.isascii():
        return text
    # A text without words is compared by its symbols.
    return " ".join(map(code, WORD.findall(text.lower()) or text.split()))


def row(hyp: str, refs: list[str]) -> str:
    def form(change: Callable[[str], str]) -> dict[str, object]:
        first, *rest = (change(unicodedata.normalize("NFC", text)) for text in [hyp, *refs])
        return {"hyp": first, "refs": rest}

    return json.dumps({**form(str), "spaced": form(spaced), "ascii": form(in_ascii)})


segments = INPUTS[name]()
report(lambda: [Path(output).write_text("".join(f"{row(*each)}\n" for each in segments))], list)
