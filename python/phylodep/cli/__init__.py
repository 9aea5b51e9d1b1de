"""The `phylodep` command. Only the subcommand that runs is imported."""

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from phylodep import __version__
from phylodep.errors import PhylodepError
from phylodep.report.table import printable

# Each is a module of this package, with `add_arguments` and `run`.
_COMMANDS = (
    "demo languages parse show serve adapt suggest merge "
    "download train evaluate report pack select place"
)
_FAILED = 1
_SIGNALLED = 128
_BROKEN_PIPE = 141  # As after SIGPIPE, which Windows lacks.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def argument_parser(first_word: str = "") -> argparse.ArgumentParser:
    """If the first word names a command, the others are left out, and so not imported."""
    parser = argparse.ArgumentParser(
        prog="phylodep",
        description="Dependency parsers trained down the family tree of the world's languages.",
    )
    parser.add_argument("--version", action="version", version=f"phylodep {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [first_word] if first_word in _COMMANDS.split() else _COMMANDS.split():
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # Looking for garbage among the modules, at start and exit, would take a tenth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if sys.platform == "win32":  # A pipe there gets a code page that lacks most scripts.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    words = sys.argv[1:] if arguments is None else arguments
    options = argument_parser(*words[:1]).parse_args(words)
    # Nothing here gains from numpy's threads, which would spin on a core while idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    notes = logging.StreamHandler()
    notes.setFormatter(_PlainFormatter())
    logging.basicConfig(handlers=[notes])
    # As an exception, so that temporary files are removed.
    usual_handler = signal.signal(signal.SIGTERM, _terminate)
    try:
        options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _fail("interrupted", _SIGNALLED + signal.SIGINT)
    except BrokenPipeError:
        _drop_output()
        return _BROKEN_PIPE
    except PhylodepError as error:
        return _fail(str(error))
    except OSError as error:
        _drop_output()
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except UnicodeEncodeError as error:
        cause = f"the output cannot be written in {error.encoding}: set PYTHONIOENCODING=utf-8"
        return _fail(cause)
    except MemoryError:
        return _fail("out of memory")
    finally:
        signal.signal(signal.SIGTERM, usual_handler)
    return 0


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _plain(record.getMessage())


def _plain(message: str) -> str:
    """A message may quote a file, which must not steer the terminal."""
    return "phylodep: " + "\n".join(map(printable, message.split("\n")))


def _terminate(number: int, frame: object) -> None:
    raise SystemExit(_SIGNALLED + number)


def _fail(message: str, status: int = _FAILED) -> int:
    print(_plain(message), file=sys.stderr)
    return status


def _drop_output() -> None:
    """Or Python would fail again when it flushes standard output on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
