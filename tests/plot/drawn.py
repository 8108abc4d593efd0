"""Reading back what a picture shows."""

import io

import numpy as np
from matplotlib.path import Path
from PIL import Image

SIX = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
SEVEN = [(5, 7), (8, 6), (2, 5), (9, 1), (4, 3), (7, 9), (1, 8)]
FLIP = [(1, 1), (-2, -1), (2, -2), (-1, 3), (-3, 2)], ["red", "red", "blue", "blue", "blue"]


def parts(where, name):
    """The artists in a figure or an Axes that go by this name."""
    return where.findobj(lambda artist: artist.get_gid() == name)


def marked(where, name):
    """The sorted places of the markers that go by this name."""
    return sorted(tuple(point) for line in parts(where, name) for point in line.get_xydata().tolist())


def words(where, name):
    return [text.get_text() for text in parts(where, name)]


def ball(where):
    """The points on the outline of the last ball drawn."""
    return parts(where, "ball")[-1].get_xy()


def boxes(where, name):
    """Each filled box or line as (left, bottom, right, top)."""
    paths = [path for collection in parts(where, name) for path in collection.get_paths()]
    return sorted(tuple(path.get_extents().extents.tolist()) for path in paths)


def regions_at(where, places):
    """The class whose region holds each place. It must be just one."""
    inside = np.zeros((10, len(places)), dtype=int)
    for code in range(10):
        for region in parts(where, f"region {code}"):
            inside[code] = (
                sum(Path(ring).contains_points(places) for ring in region.get_path().to_polygons()) % 2
            )
    assert (inside.sum(axis=0) == 1).all()
    return inside.argmax(axis=0)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def colour_at(explorer, ax, place):
    """The red, green and blue of the explorer's PNG at a place on one of its Axes."""
    x, y = ax.transData.transform(place)
    return np.hstack([pixels(picture) for picture in explorer.pictures])[-int(y), int(x)]


def tally(explorer):
    """The numbers beside an explorer's picture."""
    return [count.value for count in explorer.words.tally.counts if count.value[:1].isdigit()]
