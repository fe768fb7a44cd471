"""Pieces of notes and messages."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    text = " ".join(text[:200].split())
    return f"“{text[:39]}…”" if len(text) > 40 else f"“{text}”"


def some(items: Sequence[str], count: int | None = None) -> str:
    """The first few of `count` items."""
    shown = list(items[:3])
    more = (len(items) if count is None else count) - len(shown)
    if more:
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]


def listed(texts: Sequence[str]) -> str:
    return some([quoted(text) for text in texts[:3]], len(texts))
