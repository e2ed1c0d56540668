"""Opening a picture, for masks and for mazes."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from geokit.core.arguments import Shape
from geokit.core.errors import GeokitError

MAX_PIXELS = 40_000_000


def on_white(source: Any) -> Image.Image:
    """A path, an open file or an image, as colours, with what is transparent made white."""
    try:
        image = source
        if not isinstance(source, Image.Image):
            with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
                file = Path(source) if isinstance(source, str) else source  # Pillow 10 trips over ""
                image = Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP", "WEBP"])
        if image.width * image.height > MAX_PIXELS:  # known from the header, before any pixel is read
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # 16 bits a pixel
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.mode[-1] == "A" or "transparency" in image.info:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return image.convert("RGB")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise GeokitError(
            f"This picture is past the limit of {MAX_PIXELS:,} pixels. Scale it down."
        ) from None
    except FileNotFoundError:
        raise GeokitError(f"There is no picture at {source}. Check the name and the folder.") from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise GeokitError("This is not a picture, or it is damaged. Save it again as a PNG.") from None


def dark_cells(source: Any, shape: Shape) -> NDArray[np.bool_]:
    """The picture stretched over a grid: which cells are mostly dark?"""
    return np.asarray(on_white(source).convert("L").resize(shape[::-1], Image.Resampling.BOX)) < 128
