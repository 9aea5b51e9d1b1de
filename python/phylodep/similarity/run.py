"""`phylodep.select` and `phylodep.transfer_matrix`."""

import inspect
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from phylodep.documents.source import Leniency
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.phylogeny.languages import language_of
from phylodep.similarity.clusters import balanced, least_error, require_infomap, search
from phylodep.similarity.matrix import TransferMatrix
from phylodep.similarity.selection import Selection, outputs_in
from phylodep.similarity.transfer import languages_of, measure
from phylodep.training.data import read_training_sets
from phylodep.training.recipes import DELEXICALISED, Recipe, recipe_named
from phylodep.training.scheduler import Progress
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers
from phylodep.treebanks.discovery import Data, files_of, find_treebanks

_CACHE = "phylodep-cache"


def transfer_matrix(
    data: Data,
    out: StrPath,
    *,
    recipe: str | Recipe = DELEXICALISED,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    accept: bool = False,
    skip_bad: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> TransferMatrix:
    """Scores a delexicalised parser of each language on all. The options are those of `train`.

    Args:
        data: Treebanks in two or more languages.
        out: A folder that keeps the work for next time.
    """
    parser, seed = recipe_named(recipe).components()["parser"], checked_seed(seed)
    _check_output(Path(out))
    leniency = Leniency(accept=accept, skip_bad=skip_bad)
    languages = languages_of(
        read_training_sets(find_treebanks(data), leniency, keep_textless=True), seed
    )
    with open_workers(jobs, scheduler, executor) as workers:
        return measure(languages, Path(out, _CACHE), parser, seed, workers, progress)


def select(
    data: Data | TransferMatrix,
    out: StrPath,
    *,
    k: int | None = None,
    force: bool = False,
    seed: int = 0,
    **options: Any,
) -> Selection:
    """Picks representative languages, and writes the results. The same call again resumes.

    Args:
        data: Treebanks, or a matrix from any parser.
        out: The folder for the results.
        k: Pick exactly so many.
        force: Replace results that have been edited, or are not phylodep's.
        options: Those of `transfer_matrix`.
    """
    inspect.signature(transfer_matrix).bind(data, out, **options)  # Also where it is not called.
    require_infomap()
    if k is not None and k < 1:
        raise InputError("k must be at least 1")
    _check_output(Path(out))
    inputs = filter(None, [data.file] if isinstance(data, TransferMatrix) else files_of(data))
    outputs = outputs_in(out, list(inputs), force=force)
    if isinstance(data, TransferMatrix):
        matrix, named = data, set()
    else:
        matrix = transfer_matrix(data, out, seed=seed, **options)
        named = {language_of(treebank.code) for treebank in find_treebanks(data)}
    curve = search(matrix, seed=checked_seed(seed))
    best = least_error(curve)
    if k is not None:
        natural = [clustering for clustering in curve if len(clustering.members) == k]
        best = balanced(least_error(natural or search(matrix, k=k, seed=seed)))
    selection = Selection(matrix, curve, best, sorted(named - set(matrix.languages)))
    Path(out).mkdir(parents=True, exist_ok=True)
    selection.write(outputs)
    return selection


def _check_output(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder")
    if (out / "manifest.json").exists():
        raise InputError(f"{out} holds a model: choose another folder")
