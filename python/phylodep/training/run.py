"""`phylodep.train`."""

import operator
from collections.abc import Callable, Iterable
from concurrent.futures import Executor

import numpy as np

from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.model.folder import ModelFolder
from phylodep.model.model import Model
from phylodep.model.recipe import Recipe
from phylodep.phylogeny.languages import NodeFinder
from phylodep.phylogeny.newick import TreeLike, read_tree
from phylodep.phylogeny.tree import Tree
from phylodep.training.checkpoints import check_output, claim
from phylodep.training.data import read_training_sets
from phylodep.training.parser_learner import ParserLearner
from phylodep.training.plan import Plan, place
from phylodep.training.recipes import choose_recipe
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.workers import open_workers
from phylodep.treebanks.discovery import Data, Treebank, find_treebanks

Names = str | Iterable[str]


def train(
    data: Data,
    out: StrPath,
    *,
    only: Names | None = None,
    tree: TreeLike = None,
    recipe: str | Recipe = "default",
    independent: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    skip_bad: bool = False,
    train_on_test: Names = (),
    keep_textless: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Trains a parser for each node of the family tree. The same call again resumes.

    Args:
        data: A UD release, treebank folders or CoNLL-U files, or a mapping from language to files.
        out: The model's folder.
        only: Train just the nodes on the paths to these languages, each on all the data below it.
        tree: A Newick file or string, in place of the built-in tree.
        recipe: "default", "paper" or a `Recipe`.
        independent: Train each treebank alone, from scratch.
        seed: The same seed gives the same weights, however the work is spread.
        jobs: How many nodes train at once. By default, one on each core.
        scheduler: The address of a Dask scheduler to train on.
        executor: Any `concurrent.futures` executor to train on.
        skip_bad: Leave out sentences that are not well-formed trees, and do not stop.
        train_on_test: Test-only treebanks to train on. The model records it.
        keep_textless: Train also on treebanks that were shipped without their text.
        progress: Called after each task.
    """
    folder = ModelFolder(out)
    check_output(folder)
    settings, families, treebanks = choose_recipe(recipe), read_tree(tree), find_treebanks(data)
    if not 0 <= operator.index(seed) < 2**63:
        raise InputError("the seed must be a whole number from 0 to 2^63 - 1")
    place(families, (treebank.code for treebank in treebanks))
    sets = read_training_sets(
        treebanks,
        train_on_test=_test_only(treebanks, families, _split(train_on_test)),
        keep_textless=keep_textless,
        skip_bad=skip_bad,
    )
    plan = Plan(sets, families, settings, int(seed), bool(independent))
    if not (nodes := plan.nodes_for(None if only is None else _split(only))):
        raise InputError("--only names no language")

    def learner_for(node: str) -> ParserLearner:
        return ParserLearner(
            settings, plan.manifest.vocabulary, plan.manifest.nodes[node].relations
        )

    with open_workers(jobs, scheduler, executor) as workers, claim(folder, plan.manifest) as saved:
        saved.save_sentence_hashes(
            {code: np.unique(data.train.sentence_hashes()) for code, data in sets.items()}
        )
        Scheduler(plan, nodes, learner_for, saved).run(workers, progress or (lambda _: None))
    return Model(out)


def _split(names: Names) -> list[str]:
    names = names.split(",") if isinstance(names, str) else names
    return [name.strip() for name in names if name.strip()]


def _test_only(treebanks: list[Treebank], tree: Tree, names: list[str]) -> set[str]:
    """The codes of the test-only treebanks that are named, by their code or their language."""
    finder = NodeFinder(tree)
    candidates = [bank.code for bank in treebanks if bank.split("test") and not bank.training_files]
    codes: set[str] = set()
    for name in names:
        is_code = any(treebank.code == name for treebank in treebanks)
        found = {
            code
            for code in candidates
            if (code == name if is_code else finder.get(code) == finder.find(name))
        }
        if not found:
            raise InputError(f"--train-on-test: the data has no test-only treebank for {name!r}")
        codes |= found
    return codes
