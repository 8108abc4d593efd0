"""Turning pixels into a small PNG, quickly enough for a slider."""

import io

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image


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
