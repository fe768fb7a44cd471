"""The ways in which work ends early without a bug."""


class InputError(ValueError):
    """Something that the user can mend. The message names the cause and the remedy."""


class TooSlow(InputError):
    """Work that would take hours on this machine. No other work may quietly take its place."""


class Cancelled(Exception):
    """Raised by a progress callable once the user has cancelled."""
