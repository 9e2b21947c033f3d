"""Stand-ins for sacrebleu, rouge_score, jiwer and pycocoevalcap: switch by changing an import.

>>> from textgauge.compat import sacrebleu
>>> round(sacrebleu.sentence_bleu("a cat is on the table", ["there is a cat on the table"]).score)
34

They have those packages' argument order and scales, and call the matching preset. An option that
they lack raises an exception, and so does setting an attribute that they would not heed.
"""
