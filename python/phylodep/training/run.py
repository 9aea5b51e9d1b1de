"""`phylodep.train`."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor

from msgspec.structs import replace

from phylodep.components.options import ParseOptions
from phylodep.documents.recognition import signature_of_words
from phylodep.documents.source import Leniency
from phylodep.documents.symbols import GLOSSES
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.model import Model
from phylodep.phylogeny.languages import NodeFinder, expand_names
from phylodep.phylogeny.newick import TreeLike, read_tree
from phylodep.phylogeny.tree import Tree
from phylodep.runtime.stored import StoredModel
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Measured
from phylodep.tools.assessment import assess_path
from phylodep.tools.evaluation import score_from
from phylodep.training.checkpoints import as_begun, claim, jobs_of, tree_as_begun
from phylodep.training.data import TrainingSet, columns_of, read_training_sets, set_apart
from phylodep.training.large import chosen_recipe
from phylodep.training.plan import Plan, places_of
from phylodep.training.recipes import Recipe
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.teaching import Teacher, teacher_for, with_teaching
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers, usable_cores
from phylodep.treebanks.discovery import Data, Treebank, find_treebanks

Names = str | Iterable[str]

_ASSESSED_WORDS = 10_000


def train(
    data: Data,
    out: StrPath,
    *,
    only: Names | None = None,
    tree: TreeLike = None,
    recipe: str | Recipe = "default",
    encoder: StrPath | bool = False,
    encoder_layer: int | None = None,
    raw: Paths = (),
    teacher: Teacher = False,
    independent: bool = False,
    parser_only: bool = False,
    shards: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    skip_bad: bool = False,
    partial: bool = False,
    accept: bool = False,
    train_on_test: Names = (),
    apart: Names = (),
    keep_textless: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Trains every component at each node of the tree. The same call again resumes.

    Args:
        data: A UD release, treebank folders or CoNLL-U files, or a mapping from language to files.
        out: The model's folder.
        only: Train just the nodes on the paths to these languages, each on all the data below it.
        tree: A Newick file or string, in place of the built-in tree or the one that `out` has.
        recipe: "default", "large", "paper" or a `Recipe`.
        encoder: Train a large model, on the BERT or XLM-R in this folder or with this name on
            Hugging Face. True is XLM-R base.
        encoder_layer: Whose states it reads. By default the 7th of 12, or as far up another.
        raw: Text files or folders of them, named for their languages, as `wo.txt`.
        teacher: The large model that annotates those, to be trained on. True is the bundled one.
        independent: Train each treebank alone, from scratch.
        parser_only: Train no other component. A later call may add them.
        shards: Train the root's parser in so many parts at once, which costs some accuracy.
        seed: The same seed gives the same weights, however the work is spread.
        jobs: How many nodes train at once. By default, one on each core.
        scheduler: The address of a Dask scheduler to train on.
        executor: Any `concurrent.futures` executor to train on.
        skip_bad: Leave out sentences that are not well-formed trees, and do not stop.
        partial: Train on the arcs that partly annotated sentences have, and do not call them bad.
        accept: Train also on what a model guessed and nobody has checked.
        train_on_test: Test-only treebanks to train on. The model records it.
        apart: Treebanks that only their own leaves learn from, such as one that splits words
            otherwise than the rest of its language.
        keep_textless: Train also on treebanks that were shipped without their text.
        progress: Called after each task.
    """
    folder = ModelFolder(out)
    folder.check_as_output()
    families, treebanks = read_tree(tree), find_treebanks(data)
    if tree is None:
        families = tree_as_begun(folder, families)
    seed = checked_seed(seed)
    places_of(families, (treebank.code for treebank in treebanks))
    chosen = chosen_recipe(recipe, encoder, encoder_layer, folder)
    chosen = chosen if shards is None else replace(chosen, shards=shards)
    components = as_begun(folder, chosen.components())
    sets = read_training_sets(
        treebanks,
        Leniency(accept=accept, skip_bad=skip_bad),
        columns=columns_of(components.values()),
        train_on_test=_test_only(treebanks, families, expand_names(train_on_test)),
        keep_textless=keep_textless,
        partial=partial,
    )
    sets = set_apart(sets, expand_names(apart))
    if listed(raw) and teacher is False:
        raise InputError("--raw needs --teacher here. With none, give the text to adapt")
    if teaching := teacher_for(raw, teacher):
        sets = with_teaching(sets, families, teaching, raw, jobs)
    plan = Plan(sets, families, components, seed, bool(independent))
    if "parser" not in plan.components:
        raise InputError("no sentences to train on have any arcs")
    if not (nodes := plan.nodes_for(None if only is None else expand_names(only))):
        raise InputError("--only names no language")

    names = ["parser"] if parser_only else list(plan.components)
    with open_workers(jobs, scheduler, executor) as workers, claim(folder, plan) as stored:
        hashes = {code: one.hashes() for code, one in sets.items()}
        stored.manifest.sentence_hashes = folder.write_arrays(hashes)
        signatures = {code: signature_of_words(one.material) for code, one in sets.items()}
        stored.manifest.signatures = folder.write_arrays(signatures)
        folder.commit(stored.manifest)
        Scheduler(jobs_of(plan, stored, nodes, names)).run(workers, progress)
        _assess(stored, sets, min(jobs or usable_cores(), usable_cores()))
    return Model(out)


def _assess(stored: StoredModel, sets: dict[str, TrainingSet], threads: int) -> None:
    """Stores what `report` and `languages` show, as those are made without the treebanks."""
    manifest = stored.manifest
    model = Model(stored.folder.path, cache_megabytes=0)  # Each leaf is used once.
    for code, data in sets.items():
        leaf = stored.manifest.data[code].leaf
        node = stored.manifest.nodes[leaf]
        sample = data.dev.where(data.dev.starts[:-1] < _ASSESSED_WORDS).without(GLOSSES)
        if len(sample) and node.has("parser") and not node.assessment:
            node.assessment = assess_path(stored, model.precision, leaf, sample, "dev set", threads)
        if (
            len(sample)
            and node.has("parser")
            and node.has("tagger")
            and leaf not in manifest.measured
        ):
            options = ParseOptions(threads=threads)
            las = score_from("words", model.pipeline(leaf), sample, code, options).las
            manifest.measured[leaf] = Measured(round(las, 2), "words", "dev set")
    manifest.measured = dict(sorted(manifest.measured.items()))  # In whatever order they finished.
    stored.folder.commit(manifest)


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
