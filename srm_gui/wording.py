"""Small helps for the sentences that every layer writes."""

from collections.abc import Sequence


def listing(items: Sequence[str], most: int = 8) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def counted(count: int, noun: str) -> str:
    """“1 row”, or “1,250 rows”."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def in_sentence(label: str) -> str:
    """Without its first capital, unless that belongs to a name."""
    named = label.startswith("Gauss") or any(letter.isupper() for letter in label.split()[0][1:])
    return label if named else label[:1].lower() + label[1:]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
