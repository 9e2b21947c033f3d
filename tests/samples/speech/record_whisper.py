"""Prints seeded texts with what openai-whisper's normalisers make of them, as JSON Lines.

    python record_whisper.py FOLDER_OF_WHISPER COUNT > whisper.jsonl

The folder is the one that holds `normalizers`. They need `regex` and `more-itertools`.
"""

import json
import random
import sys
from importlib import import_module

sys.path.append(sys.argv[1])
normalizers = import_module("normalizers")
english = normalizers.EnglishTextNormalizer()
basic = normalizers.BasicTextNormalizer()

ALL_NUMBER_WORDS = sorted(english.standardize_numbers.words)
NUMBER_WORDS = """one|two|five|nine|ten|eleven|twenty|ninety|hundred|thousand|million|oh|zero|and|\
point|double|triple|minus|dollars|cents|cent|per|percent|and a half|and a half"""
NUMERALS = """0|1|7|007|10|1000|1.5|0.50|1.0|1,000|1,2,3|$5|$0|$0.07|€1|¢7|¢50|1s|21st|5.|.5|1.2.3|\
٣|٣.٥|１２|½|50%|१०"""
WORDS = """a|colour|archaeology|st|th|s|um|uh|mm|hmm|mhm|mmm|mr|mrs|dr|prof|capt|gov|ald|gen|sen|\
rep|pres|rev|hon|asst|assoc|lt|col|jr|sr|esq|won't|can't|let's|ain't|y'all|wanna|gotta|gonna|i'ma|\
imma|woulda|coulda|shoulda|ma'am|'d|'s|n't|'re|'ll|'t|'ve|'m|been|gone|done|got|won|i|ninth|ÉŒ|ß|\
İ|ΑΣ|™|…|你好|कि|_|’|\u0301|\ufe0f|\u200b"""
MARKS = ".|,|'|%|$|¢|€|-|+|(|)|[|]|<|>|!|\n|\t|\u00a0|..."
number_words, numerals, words, marks = (
    listed.split("|") for listed in (NUMBER_WORDS, NUMERALS, WORDS, MARKS)
)
MIXTURES = [
    [ALL_NUMBER_WORDS],
    [number_words],
    [number_words, numerals],
    [numerals, marks],
    [words],
    [words, marks],
    [number_words, numerals, words, marks],
]

generator = random.Random(1)
for _ in range(int(sys.argv[2])):
    mixture = generator.choice(MIXTURES)
    gaps = generator.choice([[" "], [" ", " ", " ", "", "-", ", "], ["", " "]])
    pieces = (generator.choice(generator.choice(mixture)) for _ in range(generator.randint(2, 16)))
    text = "".join(generator.choice(gaps) + piece for piece in pieces)
    row = {"text": text, "whisper-english": english(text), "whisper-basic": basic(text)}
    print(json.dumps(row, ensure_ascii=False))
