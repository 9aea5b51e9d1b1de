"""`phylodep.adapt`."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from phylodep.clues.lexicons.reading import read_wordbook
from phylodep.clues.wordbook import Wordbook
from phylodep.documents.interlinear.formats import format_of
from phylodep.documents.source import Leniency
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.model import Model, load
from phylodep.runtime.stored import StoredModel
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Adaptation, Node, Training
from phylodep.store.parameters import differences
from phylodep.store.weights import write_weights
from phylodep.training.adapting.graft import Site, check_replaceable, grafted
from phylodep.training.adapting.origin import Origin, components_for
from phylodep.training.adapting.reading import NewData
from phylodep.training.adapting.stages import Stages
from phylodep.training.data import TrainingSet
from phylodep.training.jobs import Job
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.teaching import Teacher, labelled_by, teacher_for
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers, usable_cores
from phylodep.writing.signature import Signature

log = logging.getLogger(__name__)


def adapt(
    files: Paths,
    lang: str,
    out: StrPath,
    *,
    model: Model | StrPath | None = None,
    large: bool = False,
    raw: Paths = (),
    teacher: Teacher = False,
    lexicon: Paths = (),
    pos_map: StrPath = "",
    tiers: str = "",
    under: str | None = None,
    scheme: str = "ud",
    seed: int = 0,
    jobs: int | None = None,
    cross_validate: bool = True,
    accept: bool = False,
    skip_bad: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Copies a model, with one language added or refreshed from trees, text and word lists.

    Args:
        files: CoNLL-U, in which any sentence may be partly annotated or not at all. A glossed
            text counts as `raw`. With `raw` or `lexicon`, this may be an empty list.
        lang: A language of the tree or, with `under`, any name.
        out: The new model's folder. An earlier try at the same language there is replaced.
        model: The model to start from, which is not changed. By default, the bundled one.
        large: As for `load`.
        raw: Files of running text, of words in CoNLL-U, or of glossed text.
        teacher: A large model, or True for the bundled one. It is adapted to the files, and then
            annotates the text, which the leaf also learns from.
        lexicon: Word lists or dictionaries, which the leaf keeps.
        pos_map: A table of parts of speech, each with its UD tag.
        tiers: Those of a glossed text, as for parsing.
        under: A relative or a family to start from, in place of the language's nearest node.
        scheme: The name of the files' annotation scheme, such as "sud". Under any but "ud", labels
            that UD lacks are no mistake, and the leaf predicts only those of the files.
        seed: The same seed gives the same weights.
        jobs: How many tasks run at once. By default, one on each core.
        cross_validate: Also train the folds that score it, which takes most of the time. A
            teacher has seen every sentence, so with one there are no folds.
        accept: Train also on what a model guessed and nobody has checked.
        skip_bad: Leave out sentences whose arcs fit no tree, and do not stop.
        progress: Called after each task.
    """
    source = model if isinstance(model, Model) else load(model, large=large)
    folder, leniency = ModelFolder(out), Leniency(accept=accept, skip_bad=skip_bad, tiers=tiers)
    glossed = [path for path in listed(files) if format_of(Path(path))]
    files, raw = [path for path in listed(files) if path not in glossed], [*listed(raw), *glossed]
    if not (files or raw or listed(lexicon)):
        raise InputError("give annotated files, raw text with --raw, or a word list with --lexicon")
    site, seed = Site.find(source.manifest, lang, under), checked_seed(seed)
    if (serving := source.serving(under or site.leaf)) is not source:
        if any(node.adaptation for node in source.manifest.nodes.values()):
            raise InputError(
                f"{under or site.leaf} is parsed by the small model, whose copy would lack what "
                f"was adapted in {source.path}: leave out --model and --large, or give --under"
            )
        log.warning("%s", source.route(under or site.leaf).note)
        source = serving
    is_other_scheme, had_leaf = scheme.lower() != "ud", site.leaf in source.nodes
    folder.check_as_output()
    check_replaceable(folder, source.stored, site.leaf)
    data = NewData(files, site.leaf, leniency, components_for(source, under or site.leaf).values())
    wordbook = source.stored.wordbook(site.leaf) if had_leaf else Wordbook()
    wordbook = wordbook.updated(read_wordbook(listed(lexicon), pos_map))
    if teaching := teacher_for(raw, teacher):
        with TemporaryDirectory() as scratch:
            if files or listed(lexicon):
                teaching = adapt(
                    files,
                    lang,
                    scratch,
                    model=teaching,
                    lexicon=lexicon,
                    pos_map=pos_map,
                    under=under,
                    scheme=scheme,
                    seed=seed,
                    jobs=jobs,
                    cross_validate=False,
                    accept=accept,
                    skip_bad=skip_bad,
                    progress=progress,
                )
            known_as = lang if teaching.path == Path(scratch) else under or lang
            taught = labelled_by(teaching, raw, known_as, jobs, tiers)
        data.set, cross_validate, raw = replace(data.set, taught=taught), False, []
    origin = Origin(
        source, site.leaf, under, data.set, is_other_scheme=is_other_scheme, has_text=bool(raw)
    )
    data.check_symbols(origin.old_vocabulary, is_other_scheme=is_other_scheme)

    with open_workers(jobs, None, None) as workers, folder.locked():
        check_replaceable(folder, source.stored, site.leaf)

        def run(jobs: Iterable[Job]) -> None:
            Scheduler(list(jobs)).run(workers, progress)

        stages = Stages(site.leaf, data.set, origin, wordbook, seed, run)
        if raw:
            stages.read_text(raw, leniency)
        folds = stages.learn_annotation(cross_validate=cross_validate)
        stages.teach_itself(min(workers.capacity(), usable_cores()))

        assessment, from_words = folds.scores() if folds else (None, None)
        replaced, added = differences(origin.vocabulary, source.manifest.vocabulary)
        adaptation = Adaptation(
            origin.name,
            had_leaf,
            replaced,
            from_words,
            is_other_scheme,
            origin.is_borrowed,
            None if stages.wordbook == Wordbook() else folder.write_table(stages.wordbook),
            stages.self_taught_words,
            added,
        )
        parts = {name: _written(job, folder, origin) for name, job in stages.jobs.items()}
        node = Node(origin.node, [site.leaf], parts, assessment, adaptation)
        _commit(folder, source.stored, site, node, data.set, origin, stages.signature)
    return Model(out)


def _commit(
    folder: ModelFolder,
    source: StoredModel,
    site: Site,
    node: Node,
    data: TrainingSet,
    origin: Origin,
    signature: Signature,
) -> None:
    manifest, code = grafted(source.manifest, site, node, data.record(site.leaf))
    for name, component in origin.components.items():
        manifest.recipes.setdefault(name, msgspec.to_builtins(component.recipe))
    hashes = source.sentence_hashes | {code: data.hashes()}
    manifest.sentence_hashes = folder.write_arrays({one: hashes[one] for one in manifest.data})
    if source.signatures:  # Alone, it would draw every related language to this leaf.
        signatures = source.signatures | {code: signature}
        kept = {one: signatures[one] for one in manifest.data if one in signatures}
        manifest.signatures = folder.write_arrays(kept)
    folder.copy_files(source.folder, manifest.digests)
    folder.commit(manifest)


def _written(job: Job, folder: ModelFolder, origin: Origin) -> Training:
    part = job.part()
    if not job.state.history and (shared := origin.shared.get(part.component.name)):
        return msgspec.structs.replace(shared, history=[])
    training = write_weights(folder, part.weights, part.component.parameters(part.vocabulary))
    training.history, training.finished = job.state.history, True
    training.table = folder.write_table(part.table)
    return training
