"""Japanese words, by MeCab's IPA dictionary."""

from .tokenizer_base import BaseTokenizer


class TokenizerJaMecab(BaseTokenizer):
    _NAME = "ja-mecab"
