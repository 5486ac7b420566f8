"""The one place where tagrec finds out how bytes stand for text."""

from w3lib.encoding import html_to_unicode


def decoded(data: bytes, charset: str | None = None) -> tuple[str, str]:
    """The encoding and the text, as a browser finds them.

    A byte order mark comes first, then `charset`, then what a page declares, then a guess.
    """
    data = data + b"\n" if data[-5:].lower() == b"<meta" else data  # w3lib would crash on this end.
    return html_to_unicode(charset and f"text/html; charset={charset}", data)


def unicode_encoding(data: bytes) -> str:
    """UTF-8, unless a byte order mark says otherwise. This encoding keeps the mark in the text."""
    return decoded(data[:4], "utf-8")[0]
