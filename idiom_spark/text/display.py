"""Text from a corpus or a user, made safe to show."""

import regex

# Controls steer a terminal, line separators and direction overrides garble what follows, and the rest are no text.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069\p{Cs}\p{Noncharacter_Code_Point}]")


def printable(text: str) -> str:
    """The text with a space for each character that cannot be shown. The length stays, so marks still fit."""
    return _UNPRINTABLE.sub(" ", text)
