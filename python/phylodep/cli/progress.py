"""Shows a run on standard error: a line for each task and, on a terminal, a bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

if TYPE_CHECKING:
    from phylodep.training.scheduler import Progress


@contextmanager
def progress_display(*, lines: bool = True) -> Iterator[Callable[["Progress"], None]]:
    layout = "{n_fmt}/{total_fmt} |{bar}| {elapsed}"
    with tqdm(bar_format=layout, disable=None, leave=False) as bar, logging_redirect_tqdm():

        def show(progress: "Progress") -> None:
            bar.total, bar.n = progress.jobs, progress.finished_jobs
            if lines:
                tqdm.write(_line(progress), file=sys.stderr)
            bar.refresh()

        yield show


def _line(progress: "Progress") -> str:
    stage = f"{progress.stage}/{progress.stages}" if progress.stages else str(progress.stage)
    score = (
        "no dev set"
        if progress.dev_score is None
        else f"dev {progress.measure} {progress.dev_score:.2f}"
    )
    return (
        f"[{progress.finished_jobs}/{progress.jobs}] {progress.node:<22} {progress.part:<10} "
        f"stage {stage:<6} {score:<15} {progress.words_per_second:>7,.0f} words/s"
    )
