"""SentencePiece, with the models that sacreBLEU keeps in its folder."""

from .tokenizer_base import BaseTokenizer


class TokenizerSPM(BaseTokenizer):
    _NAME = "spm"


class Flores101Tokenizer(TokenizerSPM):
    _NAME = "flores101"


class Flores200Tokenizer(TokenizerSPM):
    _NAME = "flores200"


class spBLEU1KTokenizer(TokenizerSPM):
    _NAME = "spBLEU-1K"
