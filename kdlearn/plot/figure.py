"""Making figures, and showing them in a notebook as small PNGs with a description."""

import base64
import io
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from ..validation import check_count
from .style import dress

__all__ = ["panels"]

# A browser has 96 pixels to the inch. Pictures have twice as many, for high-density screens.
DPI = 192
MAX_PANELS = 36


class Picture(Figure):
    """A Figure that shows itself in a notebook as a sharp, small PNG, whatever the notebook's settings."""

    def draw(self, renderer: RendererBase) -> None:
        with no_font_warnings():
            super().draw(renderer)

    def png(self) -> bytes:
        """The picture, cut to its contents."""
        with no_font_warnings():
            self.savefig(file := io.BytesIO(), format="tiff", dpi=DPI, bbox_inches="tight", transparent=False)
        return encode(np.asarray(Image.open(file).convert("RGBA")))

    def description(self) -> str:
        """What the picture shows, for a reader who cannot see it."""
        return description_of(self.axes)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        data, metadata = bundle(self.png(), self.description(), "<picture>")
        display(data, metadata=metadata, raw=True)


def panels(
    n: int, *, columns: int | None = None, size: tuple[float, float] | None = None, **options: Any
) -> list[Axes]:
    """A list of `n` empty Axes in one figure, to pass to the other pictures as `ax`.

    They stand in rows of `columns`: by default up to three, and two by two for four. `size` is the width
    and height of each, in inches. Other options, such as `sharey=True`, go to matplotlib's `subplots`.
    """
    from matplotlib import pyplot  # Explorers do without pyplot, and start sooner for it.

    if check_count(n, "n") > MAX_PANELS:
        raise ValueError(f"One figure holds at most {MAX_PANELS} panels, not {n}. Make several figures.")
    columns = check_count(columns, "columns") if columns is not None else 2 if n == 4 else min(n, 3)
    rows = math.ceil(n / columns)
    width, height = size or {1: (6, 4), 2: (4.2, 4)}.get(columns, (8.7 / columns, 8.7 / columns + 0.4))
    figure = pyplot.figure(figsize=(columns * width, rows * height), facecolor="white", FigureClass=Picture)
    figure.set_layout_engine("compressed", wspace=0.05, hspace=0.05)
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for ax in axes[n:]:
        ax.remove()
    for index, ax in enumerate(axes[:n]):
        dress(ax)
        # A shared axis is named once, where its numbers are.
        ax.xaxis.label.set_visible(options.get("sharex") is not True or index + columns >= n)
        ax.yaxis.label.set_visible(options.get("sharey") is not True or index % columns == 0)
    return axes[:n]


def axes_for(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The caller's Axes, or a new one."""
    if ax is not None and not isinstance(ax, Axes):
        raise TypeError(f"ax must be one Axes, such as an item of plot.panels(2), not {type(ax).__name__}.")
    return ax or panels(1, size=size)[0]


def describe(ax: Axes, *sentences: object) -> None:
    """Say what an Axes shows. Its title and the names of its axes are added when the picture is shown."""
    ax.set_label(prose(sentences))


def description_of(axes: Sequence[Axes]) -> str:
    """What some Axes show, one after another. A line that the caller added goes by its `label`."""
    sentences = []
    for number, ax in enumerate(axes, 1):
        names = {"Also drawn": ", ".join(ax.get_legend_handles_labels()[1])}
        if ax.name != "3d":
            names |= {"Across": ax.get_xlabel(), "Up": ax.get_ylabel()}
        sentences += [f"Panel {number} of {len(axes)}"] * (len(axes) > 1)
        sentences += [ax.get_title(), str(ax.get_label())]
        sentences += [f"{way}: {name}" for way, name in names.items() if name]
    return prose(sentences) or "A picture."


def prose(sentences: Iterable[object]) -> str:
    """Some sentences as one text, each with its full stop."""
    return " ".join(text if text[-1] in ".?" else f"{text}." for text in map(str, sentences) if text)


def data_url(picture: bytes) -> str:
    """A PNG as the source of an HTML image."""
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"


def image_html(picture: bytes, description: str, width: int | None = None) -> str:
    """A PNG as an HTML image, by default at half its size in pixels."""
    # With no height given, the picture keeps its shape when a narrow window shrinks it.
    return (
        f'<img src="{data_url(picture)}" alt="{escape(description)}" '
        f'width="{width or _width(picture)}" style="max-width: 100%; margin: 0; vertical-align: middle">'
    )


def bundle(picture: bytes, description: str, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A notebook's data and metadata for a PNG. JupyterLab reads a description only from HTML."""
    encoded, html = base64.b64encode(picture).decode(), image_html(picture, description)
    data = {"image/png": encoded, "text/html": html, "text/plain": text}
    return data, {"image/png": {"width": _width(picture), "alt": description}}


def _width(picture: bytes) -> int:
    return Image.open(io.BytesIO(picture)).width // 2


@contextmanager
def no_font_warnings() -> Iterator[None]:
    """A character that no installed font has is drawn as a box, which is warning enough."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def encode(rgba: ArrayLike, *, effort: int = 9) -> bytes:
    """An opaque PNG of 256 colours. `effort` runs from 1 (quick) to 9 (small).

    With one byte to a pixel there is a quarter as much to compress. A diagram is mostly long runs of one
    colour, so the palette is chosen from the runs, which is several times quicker than Pillow's own choice.
    """
    image = np.ascontiguousarray(rgba)
    pixels = image.view("<u4").ravel()
    starts = np.append(0, np.flatnonzero(pixels[1:] != pixels[:-1]) + 1)
    lengths, colours = np.diff(starts, append=len(pixels)), pixels[starts]

    # A shade is the top five or six bits of red, green and blue. Its longest runs give it its exact colour.
    shades = ((colours >> 3 & 0x1F) | (colours >> 5 & 0x7E0) | (colours >> 8 & 0xF800)).astype(np.intp)
    exact = np.zeros(2**16, dtype="<u4")
    for runs in (slice(None), lengths > 4, lengths > 64):
        exact[shades[runs]] = colours[runs]
    weight = np.bincount(shades, weights=lengths**2)
    used = np.flatnonzero(weight > 0)
    rgb = exact[used].view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
    palette = rgb[np.argsort(-weight[used], kind="stable")[:256]]

    nearest = np.zeros(2**16, dtype=np.uint8)
    nearest[used] = (rgb @ palette.T - np.square(palette).sum(axis=1) / 2).argmax(axis=1)
    picture = Image.fromarray(np.repeat(nearest[shades], lengths).reshape(image.shape[:2]))
    picture.putpalette(palette.astype(np.uint8).tobytes())
    picture.save(file := io.BytesIO(), "png", compress_level=effort)
    return file.getvalue()
