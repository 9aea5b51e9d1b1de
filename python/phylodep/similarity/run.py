"""`phylodep.select` and `phylodep.transfer_matrix`."""

import inspect
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from phylodep.documents.source import Leniency
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.phylogeny.languages import expand_names, language_of
from phylodep.similarity.clusters import best_of, require_infomap, search
from phylodep.similarity.matrix import TransferMatrix
from phylodep.similarity.results import outputs_in, write_results
from phylodep.similarity.selection import METHODS, Selection
from phylodep.similarity.strata import Wishes, stratified
from phylodep.similarity.traits import Traits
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
    method: str = METHODS[0],
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    force: bool = False,
    seed: int = 0,
    **options: Any,
) -> Selection:
    """Picks representative languages, and writes the results. The same call again resumes.

    Args:
        data: Treebanks, or a matrix from any parser.
        out: The folder for the results.
        k: Pick exactly so many.
        method: "stratified", or "schluter-agic" for the paper's.
        include: Languages that must be chosen.
        exclude: Languages that must not be, though the others still stand for them.
        force: Replace results that have been edited, or are not phylodep's.
        options: Those of `transfer_matrix`.
    """
    inspect.signature(transfer_matrix).bind(data, out, **options)  # Also where it is not called.
    require_infomap()
    wishes = Wishes(*(frozenset(map(language_of, expand_names(one))) for one in (include, exclude)))
    _check_choices(k, method, wishes)
    _check_output(Path(out))
    if isinstance(data, TransferMatrix):
        inputs, named = [path for path in (data.file, data.sizes_file) if path], set(data.languages)
    else:
        inputs, named = (
            list(files_of(data)),
            {language_of(one.code) for one in find_treebanks(data)},
        )
    outputs = outputs_in(out, inputs, force=force)
    wishes.count(sorted(named), k)  # So that a slip is refused before the training.
    if not isinstance(matrix := data, TransferMatrix):
        matrix = transfer_matrix(matrix, out, seed=seed, **options)
    curve = search(matrix, seed=checked_seed(seed))
    left_out = sorted(named - set(matrix.languages))
    if method == "stratified":
        best = best_of(matrix, curve, None, seed)
        members = stratified(Traits.of(matrix), wishes.count(matrix.languages, k), wishes)
    else:
        best = best_of(matrix, curve, k, seed)
        members = best.members
    selection = Selection(matrix, method, members, wishes, curve, best, left_out)
    Path(out).mkdir(parents=True, exist_ok=True)
    write_results(selection, outputs)
    return selection


def _check_choices(k: int | None, method: str, wishes: Wishes) -> None:
    if k is not None and k < 1:
        raise InputError("k must be at least 1")
    if method not in METHODS:
        raise InputError(f"no method is named {method!r}: choose from {', '.join(METHODS)}")
    if method != "stratified" and wishes != Wishes():
        raise InputError("only the stratified method can include or exclude languages")


def _check_output(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder")
    if (out / "manifest.json").exists():
        raise InputError(f"{out} holds a model: choose another folder")
