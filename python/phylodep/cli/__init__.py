"""The `phylodep` command. Each subcommand imports what it needs only when it runs."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence

from phylodep import __version__
from phylodep.cli import (
    adapt,
    demo,
    download,
    evaluate,
    pack,
    parse,
    place,
    report,
    select,
    show,
    suggest,
    train,
)
from phylodep.errors import PhylodepError
from phylodep.report.table import printable

_COMMANDS = [
    demo,
    parse,
    show,
    adapt,
    suggest,
    download,
    train,
    evaluate,
    report,
    pack,
    select,
    place,
]
_FAILED = 1
_SIGNALLED = 128


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="phylodep",
        description="Dependency parsers trained down the family tree of the world's languages.",
    )
    parser.add_argument("--version", action="version", version=f"phylodep {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = argument_parser().parse_args(arguments)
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
        return _SIGNALLED + signal.SIGPIPE
    except PhylodepError as error:
        return _fail(str(error), _FAILED)
    except OSError as error:
        _drop_output()
        return _fail(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), _FAILED
        )
    except UnicodeEncodeError as error:
        cause = f"the output cannot be written in {error.encoding}: set PYTHONIOENCODING=utf-8"
        return _fail(cause, _FAILED)
    except MemoryError:
        return _fail("out of memory", _FAILED)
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


def _fail(message: str, status: int) -> int:
    print(_plain(message), file=sys.stderr)
    return status


def _drop_output() -> None:
    """Or Python would fail again when it flushes standard output on exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
