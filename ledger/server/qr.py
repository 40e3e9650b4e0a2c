"""A link as a QR code, in text."""

from io import StringIO

import segno


def qr_lines(link: str) -> list[str]:
    """The blocks are the light squares, so draw them white on black."""
    drawn = StringIO()
    segno.make(link, micro=False).terminal(drawn, border=2, compact=True)
    return drawn.getvalue().splitlines()
