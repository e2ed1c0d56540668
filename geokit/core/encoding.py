"""From bytes to text, as editors and spreadsheets save it."""

# To a detector made for prose, a grid is noise that reads better as Chinese. So noise is allowed, and the
# choice is among encodings that leave ASCII alone. A title in any other is garbled, and dropped as usual.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def text_of(data: bytes) -> str:
    from charset_normalizer import from_bytes  # a site downloads it only if a file is read

    return str(from_bytes(data, threshold=1000, cp_isolation=ENCODINGS).best())
