"""The look that every picture shares: colours, markers, text and legends. It never touches rcParams."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

INK, MUTED, RULE, FAINT = "#1f2933", "#616e7c", "#aab4be", "#e9edf0"
BLUE, RED, GREEN, ORANGE, PURPLE = "#0072b2", "#d5491a", "#009e73", "#e69f00", "#b8609a"

# Chosen to stay apart under the common kinds of colour blindness. The markers say the same thing again.
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, "#56b4e9", "#332288", "#999933", "#882255", MUTED)
MARKERS = "o^sDvPX<>p"
COLOUR_NAMES = ("blue", "red", "green", "orange", "purple")
DASHES = ("-", "--", "-.", ":")

CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
)


def text_style(size: float = 10, colour: str = INK) -> dict[str, Any]:
    """Options for any matplotlib text: shown as typed, even with `$` in it, and in Chinese too."""
    return {"fontfamily": _fonts(), "fontsize": size, "color": colour, "parse_math": False, "usetex": False}


def write(ax: Axes, x: float, y: float, text: str, size: float = 10, colour: str = INK, **more: Any) -> Any:
    """Put text on the Axes. Further options go to `Axes.text`."""
    return ax.text(x, y, text, **{"va": "center", "zorder": 8, **text_style(size, colour), **more})


def shorten(text: object, length: int = 30) -> str:
    """Text on one line, cut to a length that leaves room for the picture."""
    words = " ".join(str(text).split())
    return words if len(words) <= length else words[: length - 1] + "…"


def tint(colour: str, strength: float = 0.2) -> str:
    """A pale, opaque version of a colour."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def marker(shape: str, colour: str, size: float = 8, **more: Any) -> dict[str, Any]:
    """Options for `mark`, or for an entry in a legend."""
    size *= {"s": 0.88, "D": 0.82, "o": 1}.get(shape, 1.1)  # So that the shapes look equally heavy.
    return {"marker": shape, "ms": size, "mfc": colour, "mec": "white", "mew": size / 12, "ls": "", **more}


def line(slot: int) -> dict[str, Any]:
    """Options for the first, second, ... line of a chart. Both the colour and the dashes differ."""
    return {"color": COLOURS[slot], "ls": DASHES[slot % len(DASHES)], "lw": 1.7}


def swatch(colour: object, height: float) -> dict[str, Any]:
    """Options for a block of colour in a legend."""
    return {"color": colour, "lw": height, "solid_capstyle": "butt", "ls": "-"}


def mark(ax: Axes, points: ArrayLike, look: dict[str, Any], **more: Any) -> None:
    """Draw markers, or a line, through points. The limits of the Axes stay as they are."""
    if np.size(points):
        ax.add_artist(
            Line2D(*np.reshape(points, (-1, 2)).T, **{"zorder": 4, "in_layout": False, **look, **more})
        )


def class_looks(classes: Iterable[object], size: float = 8) -> list[dict[str, Any]]:
    """A marker for each class. A class that is named after a colour gets that colour."""
    names = [str(name).lower() for name in classes]
    taken = {names.index(name): slot for slot, name in enumerate(COLOUR_NAMES) if name in names}
    free = (slot for slot in range(len(COLOURS)) if slot not in taken.values())
    slots = [taken[index] if index in taken else next(free) for index in range(len(names))]
    return [marker(MARKERS[slot], COLOURS[slot], size) for slot in slots]


def dress(ax: Axes, xlabel: object = "", ylabel: object = "", title: str | None = None) -> None:
    """Give an Axes the course's frame, its axis labels and its title."""
    ax.set_facecolor("white")
    for side, spine in ax.spines.items():
        spine.set(color=RULE, linewidth=0.8, visible=side in ("left", "bottom"))
    ax.tick_params(which="both", color=RULE, labelcolor=MUTED, labelsize=9)
    ax.set_xlabel(shorten(xlabel, 60), **text_style())
    ax.set_ylabel(shorten(ylabel, 60), **text_style())
    if title:
        ax.set_title(title, pad=8, **text_style(11))


def legend(ax: Axes, entries: Sequence[tuple[object, Any]], **place: Any) -> None:
    """A legend of (name, look) pairs that covers nothing, unless `place` says where it goes.

    It stands beside a lone Axes and under one of several. Panels with the same legend share one.
    """
    if not entries:
        return
    names, figure = [shorten(name) for name, _ in entries], ax.figure
    handles = [Line2D([], [], **look) for _, look in entries]
    key = repr(list(entries))
    twins = [other for other in figure.findobj(Legend) if other.get_label() == key]
    owner: Any = ax
    if not place and len(figure.axes) == 1:
        place = {"loc": "upper left", "bbox_to_anchor": (1.03, 1), "borderaxespad": 0}
    elif (
        not place
        and twins
        and len(figure.legends) <= (twins[0] in figure.legends)
        and figure.get_constrained_layout()
    ):
        twins[0].remove()
        columns = legend_columns(names, figure.bbox.width * 72 / figure.dpi)
        owner, place = figure, {"loc": "outside lower center", "ncols": columns}
    elif not place:
        under_the_label = ax.transAxes + ScaledTranslation(0, -0.45, figure.dpi_scale_trans)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": under_the_label}
        place["ncols"] = legend_columns(names, width_in_points(ax))
    spacing = {"handletextpad": 0.5, "columnspacing": 1.2, "fontsize": 9}
    # Matplotlib drops a label that starts with an underscore, so the names go in afterwards.
    box = owner.legend(handles, ["."] * len(names), frameon=False, **spacing, **place)
    box.set_label(key)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, **text_style(9))


def width_in_points(ax: Axes) -> float:
    """The width set aside for an Axes, in the unit of font sizes."""
    return ax.get_position(original=True).width * ax.figure.bbox.width * 72 / ax.figure.dpi


def legend_columns(names: Sequence[str], room: float) -> int:
    """The most columns in which a legend of these names fits a width in points."""
    widths = np.array([5 * len(name) + 33 for name in names])
    counts = range(len(names), 0, -1)
    return next((n for n in counts if sum(map(max, np.array_split(widths, n))) <= room), 1)


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *[name for name in CHINESE_FONTS if name in installed][:1]]


def p_text(p: float) -> str:
    """p as a title shows it."""
    return "p = ∞" if p == math.inf else f"p = {p:g}"


def settings_text(
    k: int, p: float = 2, weights: str = "uniform", standardize: bool = False, *, always_p: bool = False
) -> str:
    """k, and whatever else is not the default.

    >>> settings_text(3), settings_text(3, 1.5, "distance")
    ('k = 3', 'k = 3, p = 1.5, distance weights')
    """
    parts = {
        f"k = {k}": True,
        p_text(p): always_p or p != 2,
        "distance weights": weights == "distance",
        "standardised": standardize,
    }
    return ", ".join(text for text, shown in parts.items() if shown)
