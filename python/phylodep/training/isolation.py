"""Runs a task in a fresh Python process.

DyNet has one global graph, never frees its memory and changes the floating-point mode of its
thread. A process for each task keeps all that from the caller, and from a Dask worker's threads.
Unlike `multiprocessing` it does not import the caller's script again.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from phylodep.errors import TrainingError

Result = TypeVar("Result")

_lock = threading.Lock()
_running: dict[subprocess.Popen[bytes], str] = {}
_abandoned: set[str] = set()


def run_isolated(run: str, task: Callable[[], Result]) -> Result:
    """`run` names the run that the task is part of, for `abandon`."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",  # numpy's idle threads would spin on the other tasks' cores.
    }
    with tempfile.TemporaryFile() as messages:
        with _lock:
            if run in _abandoned:
                raise TrainingError("the run has stopped")
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                env=environment,
                # Ctrl-C is for the parent to handle. Windows has its own way to say so.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            _running[process] = run
        try:
            answer = _exchange(process, pickle.dumps(task))
        finally:
            with _lock:
                del _running[process]
        if process.returncode:
            messages.seek(0)
            lines = messages.read().decode(errors="replace").splitlines()
            cause = next((f": {line}" for line in reversed(lines) if "[dynet]" not in line), "")
            raise TrainingError(f"a training process ended with status {process.returncode}{cause}")
    result: Result = pickle.loads(answer)
    return result


def abandon(run: str) -> None:
    """Ends the processes that were started here for a run, and lets it start no more."""
    with _lock:
        _abandoned.add(run)
        for process, owner in _running.items():
            if owner == run:
                process.kill()


def _exchange(process: subprocess.Popen[bytes], request: bytes) -> bytes:
    with process:
        assert process.stdin is not None and process.stdout is not None
        # The pipe stays open afterwards: its closing tells the child that its parent is gone.
        with suppress(BrokenPipeError), open(process.stdin.fileno(), "wb", closefd=False) as pipe:
            pipe.write(request)
        return process.stdout.read()


def _exit_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    task = pickle.load(sys.stdin.buffer)
    # On Windows, loading a library hangs while another thread waits on standard input.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=_exit_with_parent, args=[pipe], daemon=True).start()
    pickle.dump(task(), answers)
    answers.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
