"""Stands in for the scorers and the tokenizer of pycocoevalcap 1.2, without Java.

They lie under that package's module paths, and here too. As there, the scorers take captions that
are already tokenized: `gts` and `res` map each image to its references and to its one caption,
both as lists.
"""

from .bleu.bleu import Bleu
from .cider.cider import Cider
from .meteor.meteor import Meteor
from .rouge.rouge import Rouge
from .tokenizer.ptbtokenizer import PTBTokenizer

__all__ = ["Bleu", "Cider", "Meteor", "PTBTokenizer", "Rouge"]
