"""Korean morphemes, by mecab-ko-dic."""

from .tokenizer_base import BaseTokenizer


class TokenizerKoMecab(BaseTokenizer):
    _NAME = "ko-mecab"
