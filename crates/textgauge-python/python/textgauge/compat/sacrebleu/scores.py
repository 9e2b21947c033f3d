"""sacreBLEU's results, which run from 0 to 100."""

import textgauge as tg


class Score:
    """A score, which prints as sacreBLEU's does."""

    def __init__(self, name: str, result: tg.Score) -> None:
        self.name = name
        self.score = 100 * result.score

    def _behind(self) -> str:
        return ""

    def format(self, width: int = 2, score_only: bool = False, signature: str = "") -> str:
        """The score to `width` decimals, with its name and the figures behind it."""
        figure = f"{self.score:.{width}f}"
        name = f"{self.name}|{signature}" if signature else self.name
        return figure if score_only else f"{name} = {figure}{self._behind()}"

    def __repr__(self) -> str:
        return self.format()


class BLEUScore(Score):
    """BLEU with its counts. `added` is the constant of add-k smoothing, which shows in them."""

    def __init__(self, result: tg.Score, added: float) -> None:
        super().__init__("BLEU", result)
        details = result.details
        self.counts, self.totals = details["counts"], details["totals"]
        if added and any(self.counts):
            for counts in (self.counts, self.totals):
                counts[1:] = [count + added for count in counts[1:]]
        self.precisions: list[float] = [100 * share for share in details["precisions"]]
        self.bp: float = details["brevity_penalty"]
        self.sys_len: int = details["hypothesis_length"]
        self.ref_len: int = details["reference_length"]
        self.ratio = self.sys_len / self.ref_len if self.ref_len else 0.0

    @property
    def prec_str(self) -> str:
        """The precisions, with slashes between."""
        # The first rounding undoes the error of scaling, which would tip a figure like 28.75.
        return "/".join(f"{round(share, 10):.1f}" for share in self.precisions)

    def _behind(self) -> str:
        lengths = f"ratio = {self.ratio:.3f} hyp_len = {self.sys_len} ref_len = {self.ref_len}"
        return f" {self.prec_str} (BP = {self.bp:.3f} {lengths})"


class CHRFScore(Score):
    """chrF with its orders."""

    def __init__(self, result: tg.Score, char_order: int, word_order: int, beta: float) -> None:
        super().__init__(f"chrF{beta}{'+' * word_order}", result)
        self.char_order, self.word_order, self.beta = char_order, word_order, beta


class TERScore(Score):
    """TER with its edits and the references' mean length."""

    def __init__(self, result: tg.Score) -> None:
        super().__init__("TER", result)
        details = result.details
        self.num_edits: int = details["edits"]
        self.ref_length: float = details["reference_length"]
