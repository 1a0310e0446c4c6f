"""The names of encodings."""

import codecs


def codec_name(name: str) -> str:
    """Return Python's own name for an encoding of text, so that `Windows-1252` and `cp1252` are one."""
    try:
        "a".encode(name)
        return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, ValueError) as error:
        raise ValueError(f"{name!r} is no encoding. Try utf-8, utf-16, cp1252, cp1250 or shift-jis.") from error


def display_name(codec: str) -> str:
    return codec.replace("cp", "Windows-") if codec.startswith("cp125") else codec.upper().removesuffix("-SIG")
