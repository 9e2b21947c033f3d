"""Fast, exact evaluation of translation, summarization, speech and language models.

>>> import textgauge as tg
>>> tg.bleu("the cat sat on the mat", "the cat sat on the mat").score
1.0
"""

# These modules import NumPy, typing and the like only inside functions, to keep this import quick.
from ._answers import *
from ._classification import *
from ._compare import *
from ._edit import *
from ._io import *
from ._lm import *
from ._metrics import *
from ._native import CleaningWarning as CleaningWarning
from ._native import DegenerateScoreWarning as DegenerateScoreWarning
from ._native import HealthWarning as HealthWarning
from ._native import InfiniteScoreWarning as InfiniteScoreWarning
from ._native import InputWarning as InputWarning
from ._native import OptionWarning as OptionWarning
from ._native import Score as Score
from ._native import Scorer as Scorer
from ._native import Scores as Scores
from ._native import ScoreWarning as ScoreWarning
from ._native import SmallSampleWarning as SmallSampleWarning
from ._native import TokenizationWarning as TokenizationWarning
from ._native import TruncationWarning as TruncationWarning
from ._native import UndefinedScoreWarning as UndefinedScoreWarning
from ._native import __version__ as __version__
from ._native import clean as clean
from ._native import pairwise as pairwise
from ._native import score as score
from ._neural import *
from ._reward import *
from ._semantic import *
