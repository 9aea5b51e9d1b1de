"""`phylodep.adapt`."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from phylodep.documents.document import Document
from phylodep.files import StrPath
from phylodep.model.model import Model
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Adaptation, Node, Training
from phylodep.store.vocabulary import relations_of
from phylodep.training.adapting.graft import Site, check_replaceable, grafted
from phylodep.training.adapting.start import Start
from phylodep.training.adapting.trial import Trial
from phylodep.training.checkpoints import tables_of
from phylodep.training.data import TrainingSet, read_training_sets
from phylodep.training.scheduler import Progress
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers
from phylodep.treebanks.discovery import Paths, find_treebanks

log = logging.getLogger(__name__)


def adapt(
    files: Paths,
    lang: str,
    out: StrPath,
    *,
    model: Model | StrPath | None = None,
    under: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cross_validate: bool = True,
    accept: bool = False,
    skip_bad: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Copies a model, with one language added or refreshed from annotated sentences.

    Args:
        files: CoNLL-U, in which any sentence may be partly annotated or not at all.
        lang: A language of the tree or, with `under`, any name.
        out: The new model's folder. An earlier try at the same language there is replaced.
        model: The model to start from, which is not changed. By default, the bundled one.
        under: A relative or a family to start from, in place of the language's nearest node.
        seed: The same seed gives the same weights.
        jobs: How many tasks run at once. By default, one on each core.
        cross_validate: Also train the folds that score it, which takes most of the time.
        accept: Train also on the arcs that a model guessed and nobody has edited.
        skip_bad: Leave out sentences whose arcs fit no tree, and do not stop.
        progress: Called after each task.
    """
    source, folder = model if isinstance(model, Model) else Model(model), ModelFolder(out)
    site, origin = Site.find(source.manifest, lang, under), ModelFolder(source.path)
    folder.check_as_output()
    check_replaceable(folder, origin, site.leaf)
    has_tagger = source.pipeline(under or site.leaf).has("tagger")
    data = _read(files, site.leaf, tags=not has_tagger, accept=accept, skip_bad=skip_bad)
    start, seed = Start(source, site.leaf, under, data.train), checked_seed(seed)

    with (
        TemporaryDirectory() as scratch,
        open_workers(jobs, None, None) as workers,
        folder.locked(),
    ):
        check_replaceable(folder, origin, site.leaf)
        trial = Trial(site.leaf, data, start, seed, Path(scratch), folds=cross_validate)
        trial.run(workers, progress)
        node = _leaf(start, trial, data.train, folder, is_replacing=site.leaf in source.nodes)
        manifest, code = grafted(source.manifest, site, node, trial.record)
        hashes, expansions = origin.read_sentence_hashes(manifest), origin.read_expansions(manifest)
        hashes[code], expansions[code] = tables_of(data.train)
        folder.write_tables(manifest, hashes, expansions)
        folder.copy_arrays(origin, manifest.digests)
        folder.commit(manifest)
    return Model(out)


def _read(files: Paths, code: str, *, tags: bool, accept: bool, skip_bad: bool) -> TrainingSet:
    """Files that are named are trained on, unless they are the dev or test files of others."""
    (treebank,) = find_treebanks({code: files})
    if not treebank.training_files:
        chosen = treebank.named or treebank.split("test")
        treebank = replace(treebank, files=dict.fromkeys(chosen))
    for path in treebank.named:
        if (split := treebank.files[path]) in ("dev", "test"):
            log.warning("%s is not trained on, as its name says %s", path, split)
    sets = read_training_sets(
        [treebank], keep_textless=True, skip_bad=skip_bad, tags=tags, partial=True, accept=accept
    )
    return sets[code]


def _leaf(
    start: Start, trial: Trial, document: Document, folder: ModelFolder, *, is_replacing: bool
) -> Node:
    """Writes its weights into the folder."""
    parts = {part: Training() for part in start.recipe.parts}
    for part in start.parts:
        digest = folder.write_arrays(trial.weights(part, trial.leaf))
        parts[part] = Training(trial.history(part), digest, finished=True)
    # Subtypes are one language's own, so a relative's are not handed on.
    relations = relations_of(document).union(start.pipeline.relations if start.own_words else [])
    assessment, from_words = trial.scores()
    adaptation = Adaptation(start.name, is_replacing, start.vocabulary, from_words)
    return Node(start.node, [trial.leaf], sorted(relations), parts, assessment, adaptation)
