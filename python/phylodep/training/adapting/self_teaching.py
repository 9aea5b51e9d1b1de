"""Learns from a language's raw text with no teacher: the leaf labels it, and trains on that."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from msgspec import structs

from phylodep.arrays import indices
from phylodep.clues.pooling import pooled
from phylodep.clues.usage import keys_of
from phylodep.components.component import Part, Request
from phylodep.documents.column import Column
from phylodep.documents.document import Document
from phylodep.documents.symbols import CONFIDENCE, FEATS, TAG_CHANCES, UD_TAGS, UPOS
from phylodep.training.adapting.leaf import LeafJob, leaf_curriculum
from phylodep.training.curriculum import Curriculum
from phylodep.training.data import TrainingSet
from phylodep.training.jobs import Job
from phylodep.training.teaching import as_lesson

# All these were chosen on dev sets.
_SHARE_OF_BUDGET = 0.4  # Of that of a leaf with as many annotated sentences.
_LEAST_CHANCE_OF_A_TAG = 0.6
_DOUBTED_SHARE = 0.4  # Of its arcs, which are not taught.


def self_teaching_jobs(
    name: str, data: TrainingSet, text: Document, parts: Mapping[str, Part], seed: int, threads: int
) -> dict[str, Job]:
    """By component. `parts` have learned what they can from the annotated sentences."""
    material = replace(data, taught=_self_labelled(text, parts, threads)).material
    jobs: dict[str, Job] = {}
    for part in (parts["tagger"], parts["parser"]):
        examples = part.component.examples(material)
        curriculum = leaf_curriculum(name, part.component, examples, data.dev, seed)
        jobs[part.component.name] = LeafJob(part, _shortened(curriculum), [], 1)
    return jobs


def _self_labelled(text: Document, parts: Mapping[str, Part], threads: int) -> Document:
    """With only the tags and the arcs that it is surest of."""
    prepared = parts["tagger"].component.prepared(text, threads, remember=True)
    tagged = parts["tagger"].predictor()(prepared, Request(threads))
    chances = pooled(keys_of(text), tagged.vectors[TAG_CHANCES])
    tags = Column(sorted(UD_TAGS), indices(chances.argmax(axis=1)))
    is_same = np.equal(tags.by_word(), tagged.column(UPOS).by_word())
    blank = Column.blank(text.word_count)
    columns = {UPOS: tags, FEATS: blank.with_values(tagged.column(FEATS), is_same)}
    request = Request(threads, frozenset([CONFIDENCE]), is_constrained=True)
    tagged = tagged.with_columns(columns).with_vectors({TAG_CHANCES: chances})
    parsed = parts["parser"].predictor()(tagged, request)
    sure_tags = blank.with_values(tags, chances.max(axis=1) > _LEAST_CHANCE_OF_A_TAG)
    return as_lesson(parsed.with_columns({UPOS: sure_tags}), _DOUBTED_SHARE)


def _shortened(curriculum: Curriculum) -> Curriculum:
    if (budget := curriculum.recipe.budget) is None:
        return curriculum
    shorter = structs.replace(budget, leaf=_SHARE_OF_BUDGET * budget.leaf)
    return replace(curriculum, recipe=structs.replace(curriculum.recipe, budget=shorter))
