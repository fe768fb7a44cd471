"""The command line: `srm`."""

import errno
import io
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence

from srm_gui import processes
from srm_gui.cli.arguments import parse
from srm_gui.errors import InputError
from srm_gui.report.plain import printable
from srm_gui.work import silent

INTERRUPTED = 130  # as shells report Ctrl+C
GRACE = 0.4  # seconds after it, in which the work may end in good order


def _on_terminal(text: str, share: float) -> None:
    print(f"\r{share:4.0%} {text:<60.60}", end="", file=sys.stderr, flush=True)


def _print(text: str) -> None:
    try:
        if text:
            print(text.rstrip("\n"), flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it ends
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the reader, such as `head`, has all that it wanted
            raise InputError(f"The output could not be written: {error.strerror}.") from None


def _end_soon_after_interrupt() -> None:
    """Python sees Ctrl+C only between calls, and one decomposition of a large matrix takes seconds."""
    received, sent = os.pipe()
    if sys.platform != "win32":
        os.set_blocking(sent, False)
    signal.set_wakeup_fd(sent)

    def watch() -> None:
        while os.read(received, 1)[0] != signal.SIGINT:
            pass
        time.sleep(GRACE)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def main(argv: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console's code page may lack Δ, or the user's names
            stream.reconfigure(encoding="utf-8", errors="replace")
    if argv is None:  # it is the program, not a call within another
        _end_soon_after_interrupt()
    arguments = parse(sys.argv[1:] if argv is None else argv)
    watched = sys.stderr.isatty()
    try:
        try:
            printed = arguments.command(arguments, _on_terminal if watched else silent)
        finally:
            print("\r" + " " * 66 + "\r" if watched else "", end="", file=sys.stderr)
        _print(printed)
    except (InputError, MemoryError) as error:
        cause = error if isinstance(error, InputError) else "There is not enough memory. Use fewer rows or terms."
        print(f"srm: {printable(str(cause))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        processes.stop_all()
        return INTERRUPTED
    return 0
