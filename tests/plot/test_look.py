import base64
import io

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath
from PIL import Image

import kdlearn as kd
from kdlearn.plot import style
from kdlearn.plot.figure import encode
from kdlearn.plot.lettering import width_of
from tests.plot.drawn import FLIP, SIX, pixels

AWKWARD = ["_first", r"$\frac$", "<b>", "山鸢尾", "$5 or $6"]


@pytest.fixture
def show(monkeypatch):
    """What a notebook receives for the figure of an Axes: the PNG, and its metadata."""
    sent = []
    monkeypatch.setattr("IPython.display.display", lambda data, metadata, raw: sent.append((data, metadata)))

    def show(ax):
        ax.figure._ipython_display_()
        data, metadata = sent.pop()
        return base64.b64decode(data["image/png"]), metadata["image/png"]

    return show


def test_a_still_is_sharp_opaque_and_small_and_leaves_the_settings_alone(show):
    iris = kd.load_iris()
    with matplotlib.rc_context({"savefig.transparent": True}):
        before = dict(matplotlib.rcParams)
        picture, metadata = show(kd.plot.points(iris.X[:, :2], iris.y))
        assert dict(matplotlib.rcParams) == before
    image = Image.open(io.BytesIO(picture))
    assert metadata["width"] == image.width // 2
    assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert len(picture) < 60_000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "fonts", [style._fonts, lambda: ["DejaVu Sans"]], ids=["installed", "no Chinese font"]
)
def test_text_stays_text_and_warns_of_nothing(show, monkeypatch, caplog, fonts):
    monkeypatch.setattr(style, "_fonts", fonts)
    left, right = kd.plot.panels(2)
    kd.plot.points(FLIP[0], AWKWARD, labels=AWKWARD, names=AWKWARD[:2], title=AWKWARD[1], ax=left)
    show(kd.plot.tree(kd.KDTree(FLIP[0]), labels=AWKWARD, ax=right))
    assert [text.get_text() for text in left.get_legend().get_texts()] == sorted(AWKWARD)
    assert caplog.records == []


def test_chinese_is_drawn_where_a_font_has_it(show):
    if not set(style.CHINESE_FONTS) & set(font_manager.get_font_names()):
        pytest.skip("No Chinese font is installed.")
    # Without the font, both would be the same row of boxes.
    assert show(kd.plot.points(SIX, title="山鸢"))[0] != show(kd.plot.points(SIX, title="花瓣"))[0]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_legend_covers_no_axes(count):
    axes = kd.plot.panels(count)
    for k, ax in enumerate(axes, 1):
        kd.plot.vote(*FLIP, (0, 0), k, ax=ax)
    ax.figure.canvas.draw()
    legends = [ax.get_legend().get_window_extent() for ax in axes]
    assert not any(legend.overlaps(ax.bbox) for legend in legends for ax in axes)
    assert all(legend.count_overlaps(legends) == 1 for legend in legends)


def test_panels_with_the_same_legend_share_it():
    axes = kd.plot.panels(3)
    for ax in axes:
        kd.plot.points(*FLIP, ax=ax)
    assert [ax.get_legend() for ax in axes] == [None] * 3
    (legend,) = ax.figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["blue", "red"]


def test_a_still_draws_on_anyones_axes():
    ax = Figure().add_subplot()
    assert kd.plot.partition(kd.KDTree(SIX), title="Mine", ax=ax) is ax
    assert ax.get_title() == "Mine"


def test_the_palette_keeps_flat_colours_exact_and_the_rest_close():
    canvas = kd.plot.points(np.random.default_rng(0).random((200, 2)), np.arange(200) % 10).figure.canvas
    canvas.draw()
    original = np.asarray(canvas.buffer_rgba())
    error = np.abs(pixels(encode(original)) - original[..., :3]).max(axis=2)
    assert (error[(original == 255).all(axis=2)] == 0).all()
    assert np.quantile(error, 0.999) < 24


def test_lettering_is_as_wide_as_matplotlibs_own_text():
    text = "Prune the far side of (7, 2): 4.8 > 1.513"
    expected = (
        TextPath((0, 0), text, size=10, prop=font_manager.FontProperties("DejaVu Sans")).get_extents().x1
    )
    assert width_of(text, 10) == pytest.approx(expected, rel=0.01)
