"""A PNG put together from patches, several times faster than Pillow would paste and save it."""

import struct
from collections.abc import Sequence

from isal import isal_zlib as zlib
from PIL import Image

Patch = Sequence[bytes]
"""A part of a picture as its rows of pixels, two to a byte. Each is an index into the palette."""

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _WITH_PALETTE, _UNFILTERED = 4, 3, b"\0"


def patch(image: Image.Image, palette: bytes) -> Patch:
    """An image of even width, in the nearest of at most 16 colours."""
    model = Image.new("P", (1, 1))
    model.putpalette(palette)
    packed = image.quantize(palette=model, dither=Image.Dither.NONE).tobytes("raw", "P;4")
    width = image.width // 2
    return [packed[at : at + width] for at in range(0, len(packed), width)]


def blank(width: int, height: int) -> Patch:
    """In the palette's first colour."""
    return [bytes(width // 2)] * height


def encode(bands: Sequence[Sequence[Patch]], palette: bytes) -> bytes:
    """The bands go from top to bottom, and the patches of each from left to right."""
    size = sum(2 * len(each[0]) for each in bands[0]), sum(len(band[0]) for band in bands)
    rows = [b"".join(row) for band in bands for row in zip(*band, strict=True)]
    chunks = {
        b"IHDR": struct.pack(">2I2B3x", *size, _BITS, _WITH_PALETTE),
        b"PLTE": palette,
        b"IDAT": zlib.compress(_UNFILTERED + _UNFILTERED.join(rows), 2),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks.items())


def _chunk(kind: bytes, data: bytes) -> bytes:
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
