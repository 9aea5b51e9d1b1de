"""The places where tasks can run, each behind the `concurrent.futures` interface."""

import importlib.util
import os
import sysconfig
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace

from phylodep import _core
from phylodep.errors import InputError, TrainingError
from phylodep.training.isolation import Result, abandon, run_isolated
from phylodep.training.shards import ShardedLearner
from phylodep.training.walk import Outcome, Task

# For an executor that does not say how many workers it has.
_MANY = 32
_CONNECT_SECONDS = 30


@dataclass(frozen=True)
class Workers:
    executor: Executor
    capacity: Callable[[], int]  # Tasks beyond it wait with the scheduler, which knows their order.
    run: str

    def submit(self, task: Task) -> Future[Outcome]:
        """It takes up a worker for each of its shards."""
        if (shards := task.schedule.shards) == 1:
            return self._start(task)
        conductor = ThreadPoolExecutor(1)  # A thread of this process hands out the rounds.
        future = conductor.submit(
            replace(task, learner=ShardedLearner(task.learner, shards, self._start))
        )
        conductor.shutdown(wait=False)
        return future

    def _start(self, work: Callable[[], Result]) -> Future[Result]:
        return self.executor.submit(run_isolated, self.run, work)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_dynet() -> None:
    """Refuses to train where DyNet is missing, or where importing it would crash."""
    if importlib.util.find_spec("dynet") is None:
        cause = "is not installed. Its package, dynet38, has builds for Python 3.11 to 3.14"
    elif sysconfig.get_platform() == "linux-x86_64" and "avx2" not in _core.instruction_sets():
        cause = "needs a processor with AVX2, and this one has none"
    else:
        return
    raise TrainingError(f"training needs DyNet, which {cause}. Parsing works without it.")


@contextmanager
def open_workers(
    jobs: int | None, scheduler: str | None, executor: Executor | None
) -> Iterator[Workers]:
    """Local processes, unless there is a Dask scheduler's address or an executor."""
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be at least 1")
    if scheduler is not None and executor is not None:
        raise InputError("give a scheduler or an executor, not both")
    if not isinstance(executor, Executor | None):
        raise TypeError(
            "executor must be a concurrent.futures.Executor, as client.get_executor() is"
        )
    run = uuid.uuid4().hex
    with ExitStack() as stack:
        if scheduler is not None:
            workers = stack.enter_context(_dask_workers(scheduler, jobs, run))
        elif executor is not None:
            workers = Workers(executor, lambda: jobs or _MANY, run)
        else:
            check_dynet()
            count = jobs or usable_cores()
            # The threads only wait, each for the process of its task.
            workers = Workers(stack.enter_context(ThreadPoolExecutor(count)), lambda: count, run)
        stack.callback(abandon, run)
        yield workers


@contextmanager
def _dask_workers(address: str, jobs: int | None, run: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: pip install '.[cluster]' in phylodep's folder"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TrainingError(f"no Dask scheduler answers at {address}: {error}") from None

    def capacity() -> int:
        return jobs or max(1, sum(client.nthreads().values()))

    with client:
        try:
            yield Workers(client.get_executor(pure=False), capacity, run)
        finally:
            with suppress(Exception):  # A cluster that is gone has nothing left to stop.
                client.run(abandon, run)
