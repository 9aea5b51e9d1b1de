"""`phylodep.select` and `phylodep.transfer_matrix`."""

from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import TypedDict, Unpack

from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.phylogeny.languages import language_of
from phylodep.similarity.clusters import balanced, least_error, require_infomap, search
from phylodep.similarity.matrix import TransferMatrix
from phylodep.similarity.selection import Selection, outputs_in
from phylodep.similarity.transfer import languages_of, measure
from phylodep.store.recipe import Recipe
from phylodep.training.data import read_training_sets
from phylodep.training.recipes import DELEXICALISED, choose_recipe
from phylodep.training.scheduler import Progress
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers
from phylodep.treebanks.discovery import Data, files_of, find_treebanks

_CACHE = "phylodep-cache"


class Options(TypedDict, total=False):
    """As those of `phylodep.train`."""

    recipe: Recipe
    jobs: int | None
    scheduler: str | None
    executor: Executor | None
    accept: bool
    skip_bad: bool
    progress: Callable[[Progress], None] | None


def transfer_matrix(
    data: Data, out: StrPath, *, seed: int = 0, **options: Unpack[Options]
) -> TransferMatrix:
    """Scores a delexicalised parser of each language on all. `out` keeps the work for next time."""
    _check_names(options)
    recipe, seed = choose_recipe(options.get("recipe", DELEXICALISED)), checked_seed(seed)
    _check_output(Path(out))
    treebanks, skip_bad = find_treebanks(data), options.get("skip_bad", False)
    sets = read_training_sets(
        treebanks, keep_textless=True, skip_bad=skip_bad, accept=options.get("accept", False)
    )
    languages = languages_of(sets, seed)
    where = options.get("jobs"), options.get("scheduler"), options.get("executor")
    with open_workers(*where) as workers:
        return measure(languages, Path(out, _CACHE), recipe, seed, workers, options.get("progress"))


def select(
    data: Data | TransferMatrix,
    out: StrPath,
    *,
    k: int | None = None,
    force: bool = False,
    seed: int = 0,
    **options: Unpack[Options],
) -> Selection:
    """Picks representative languages, exactly `k` if that is given, and writes the results.

    `data` is treebanks, or a matrix from any parser. The same call again resumes.
    """
    _check_names(options)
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


def _check_names(options: Options) -> None:
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")


def _check_output(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a folder")
    if (out / "manifest.json").exists():
        raise InputError(f"{out} holds a model: choose another folder")
