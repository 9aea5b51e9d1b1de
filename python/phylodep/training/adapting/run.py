"""`phylodep.adapt`."""

from collections.abc import Callable
from dataclasses import replace
from tempfile import TemporaryDirectory

import msgspec

from phylodep.documents.source import Leniency
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed
from phylodep.model import Model, load
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Adaptation, Node, Training
from phylodep.store.weights import write_weights
from phylodep.training.adapting.folds import CrossValidation
from phylodep.training.adapting.graft import Site, check_replaceable, grafted
from phylodep.training.adapting.leaf import leaf_jobs
from phylodep.training.adapting.origin import Origin, components_for
from phylodep.training.adapting.reading import NewData
from phylodep.training.jobs import Job
from phylodep.training.scheduler import Progress, Scheduler
from phylodep.training.teaching import Teacher, labelled_by, teacher_for
from phylodep.training.walk import checked_seed
from phylodep.training.workers import open_workers


def adapt(
    files: Paths,
    lang: str,
    out: StrPath,
    *,
    model: Model | StrPath | None = None,
    large: bool = False,
    raw: Paths = (),
    teacher: Teacher = False,
    under: str | None = None,
    scheme: str = "ud",
    seed: int = 0,
    jobs: int | None = None,
    cross_validate: bool = True,
    accept: bool = False,
    skip_bad: bool = False,
    progress: Callable[[Progress], None] | None = None,
) -> Model:
    """Copies a model, with one language added or refreshed from annotated sentences.

    Args:
        files: CoNLL-U, in which any sentence may be partly annotated or not at all. With `raw`,
            this may be an empty list.
        lang: A language of the tree or, with `under`, any name.
        out: The new model's folder. An earlier try at the same language there is replaced.
        model: The model to start from, which is not changed. By default, the bundled one.
        large: As for `load`.
        raw: Files of running text, which need a `teacher`.
        teacher: A large model, or True for the bundled one. It is adapted to the files, and then
            annotates the text, which the leaf also learns from.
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
    source, folder = (
        model if isinstance(model, Model) else load(model, large=large),
        ModelFolder(out),
    )
    files, raw = listed(files), listed(raw)
    if not files and not raw:
        raise InputError("give annotated files, or raw text with --raw and --teacher")
    site, seed = Site.find(source.manifest, lang, under), checked_seed(seed)
    is_other_scheme = scheme.lower() != "ud"
    folder.check_as_output()
    check_replaceable(folder, source.stored, site.leaf)
    components = components_for(source, under or site.leaf).values()
    data = NewData(files, site.leaf, Leniency(accept=accept, skip_bad=skip_bad), components)
    if teaching := teacher_for(raw, teacher):
        with TemporaryDirectory() as scratch:
            if files:
                teaching = adapt(
                    files,
                    lang,
                    scratch,
                    model=teaching,
                    under=under,
                    scheme=scheme,
                    seed=seed,
                    jobs=jobs,
                    cross_validate=False,
                    accept=accept,
                    skip_bad=skip_bad,
                    progress=progress,
                )
            taught = labelled_by(teaching, raw, lang if files else under or lang, jobs)
        data.set, cross_validate = replace(data.set, taught=taught), False
    origin = Origin(source, site.leaf, under, data.set, is_other_scheme=is_other_scheme)
    data.check_symbols(origin.old_vocabulary, is_other_scheme=is_other_scheme)

    with open_workers(jobs, None, None) as workers, folder.locked():
        check_replaceable(folder, source.stored, site.leaf)
        own = leaf_jobs(site.leaf, data.set, origin, seed, origin.components)
        folds = CrossValidation(site.leaf, data.set, origin, seed) if cross_validate else None
        Scheduler([*own.values(), *(folds.jobs if folds else [])]).run(workers, progress)
        assessment, from_words = folds.scores() if folds else (None, None)
        had_leaf = site.leaf in source.nodes
        adaptation = Adaptation(
            origin.name, had_leaf, origin.vocabulary, from_words, is_other_scheme
        )
        parts = {name: _written(job, folder) for name, job in own.items()}
        node = Node(origin.node, [site.leaf], parts, assessment, adaptation)

        manifest, code = grafted(source.manifest, site, node, data.set.record(site.leaf))
        for name, component in origin.components.items():
            manifest.recipes.setdefault(name, msgspec.to_builtins(component.recipe))
        hashes = source.stored.sentence_hashes | {code: data.set.hashes()}
        manifest.sentence_hashes = folder.write_arrays({one: hashes[one] for one in manifest.data})
        folder.copy_files(source.stored.folder, manifest.digests)
        folder.commit(manifest)
    return Model(out)


def _written(job: Job, folder: ModelFolder) -> Training:
    part = job.part()
    training = write_weights(folder, part.weights, part.component.parameters(part.vocabulary))
    training.history, training.finished = job.state.history, True
    training.table = folder.write_table(part.table)
    return training
