"""From bytes to text, as editors and spreadsheets save it."""

import codecs

from geokit.base.errors import GeokitError


def text_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        guesses = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        guesses = ["utf-16"]
    elif 0 in data[:2]:
        guesses = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        guesses = ["utf-8-sig", "cp1252"]
    for encoding in guesses if not data.startswith((b"PK\x03\x04", b"\x1f\x8b")) else ():
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise GeokitError(
        "This is not a text file. Unpack it if it is compressed, or save it again as text or CSV."
    )
