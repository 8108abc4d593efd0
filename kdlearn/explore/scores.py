"""Two bars beside a picture: the score on the training rows, and the cross-validated one."""

from ..plot import style
from .page import Page

FOLDS = 5
BARS = (("training rows", 88, style.RULE), ("cross-validated", 144, style.INK))  # Name, top and colour.


class ScoreBars:
    """Made by a stage, which draws the empty bars. A score of `full` fills one, and `form` formats it."""

    def __init__(self, page: Page, title: str, left: float, width: float, *, full: float, form: str) -> None:
        self.page, self.left, self.width, self.full, self.form = page, left, width, full, form
        page.write(left, 58, title, 10, style.MUTED)
        for name, top, _ in BARS:
            page.write(left, top, name)
            page.box(left, top + 9, width, 11, style.FAINT)

    def draw(self, training: float, held_out: float | None) -> None:
        """Fill the bars for one frame."""
        page, left, width = self.page, self.left, self.width
        for score, (_, top, colour) in zip((training, held_out), BARS, strict=True):
            if score is None:
                page.write(left, top + 38, "k is too large for the folds", 8.5, style.MUTED)
            else:
                page.box(left, top + 9, width * min(score / self.full, 1), 11, colour)
                page.write(left + width, top, format(score, self.form), 11, ha="right", gid="score")
