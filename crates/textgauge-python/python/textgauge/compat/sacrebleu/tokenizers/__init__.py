"""sacreBLEU's tokenizers, each in the module from which its callers import it."""

from .tokenizer_13a import Tokenizer13a
from .tokenizer_base import BaseTokenizer
from .tokenizer_char import TokenizerChar
from .tokenizer_intl import TokenizerV14International
from .tokenizer_ja_mecab import TokenizerJaMecab
from .tokenizer_ko_mecab import TokenizerKoMecab
from .tokenizer_none import NoneTokenizer
from .tokenizer_spm import Flores101Tokenizer, Flores200Tokenizer, TokenizerSPM, spBLEU1KTokenizer
from .tokenizer_zh import TokenizerZh

__all__ = ["BY_NAME", "BaseTokenizer"]

_OF_BLEU: list[type[BaseTokenizer]] = [
    NoneTokenizer,
    TokenizerZh,
    Tokenizer13a,
    TokenizerV14International,
    TokenizerChar,
    TokenizerJaMecab,
    TokenizerKoMecab,
    TokenizerSPM,
    Flores101Tokenizer,
    Flores200Tokenizer,
    spBLEU1KTokenizer,
]
BY_NAME = {kind._NAME: kind for kind in _OF_BLEU}
