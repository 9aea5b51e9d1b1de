"""Shows a run on standard error: a line for each task and, on a terminal, a bar of nodes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from phylodep.training.scheduler import Progress


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    layout = "{n_fmt}/{total_fmt} nodes |{bar}| {elapsed}"
    with tqdm(bar_format=layout, disable=None, leave=False) as bar, logging_redirect_tqdm():

        def show(progress: Progress) -> None:
            bar.total, bar.n = progress.nodes, progress.finished_nodes
            tqdm.write(_line(progress), file=sys.stderr)

        yield show


def _line(progress: Progress) -> str:
    stage = f"{progress.stage}/{progress.stages}" if progress.stages else str(progress.stage)
    score = "no dev set" if progress.dev_score is None else f"dev LAS {progress.dev_score:.2f}"
    return (
        f"[{progress.finished_nodes}/{progress.nodes}] {progress.node:<22} stage {stage:<6} "
        f"{score:<14} {progress.words_per_second:>7,.0f} words/s"
    )
