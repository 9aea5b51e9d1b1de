"""Works through the blocks of a long input in order."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Block = TypeVar("Block")
Result = TypeVar("Result")


def worked_through(
    work: Callable[[Block], Result], blocks: Iterable[Block], threads: int
) -> Iterator[Result]:
    """As `map`. With several threads two blocks are at work, so no core waits while one is read."""
    rest = iter(blocks)
    first = list(itertools.islice(rest, 2 if threads > 1 else 0))
    if len(first) < 2:
        yield from map(work, itertools.chain(first, rest))
        return
    from concurrent.futures import ThreadPoolExecutor  # Only here, as it is slow to import.

    with ThreadPoolExecutor(2) as workers:
        futures = (workers.submit(work, one) for one in itertools.chain(first, rest))
        pending = deque(itertools.islice(futures, 2))
        for future in futures:
            pending.append(future)
            yield pending.popleft().result()
        yield from (future.result() for future in pending)
