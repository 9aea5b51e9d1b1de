"""Trains the lemmatiser in DyNet: a softmax over the choices that fit a word, in each group."""

import numpy as np

from phylodep.arrays import Floats, Indices, Mask, Weights, distinct, gather, indices
from phylodep.components.component import Part
from phylodep.components.lemmatiser.choices import EDIT_ROWS, GROUPS, Choices
from phylodep.components.lemmatiser.edits import Case, applied, edits_between
from phylodep.components.lemmatiser.recipe import LemmatiserRecipe
from phylodep.components.lemmatiser.table import triples_of
from phylodep.components.lesson import Lesson
from phylodep.documents.column import BLANK
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Lists, Words
from phylodep.networks import dy
from phylodep.networks.encoder import Encoder
from phylodep.networks.optimiser import Backward, descend
from phylodep.networks.parameters import GraphWeights, from_graph, with_gradient


def train(
    recipe: LemmatiserRecipe, plan: EncoderPlan, part: Part, lesson: Lesson
) -> Weights | None:
    choices, gold = Choices(part.table, recipe.edit_bits), lesson.train
    triples, of_word = triples_of(gold)
    fitting = choices.fitting([form for form, _, _ in triples])
    is_right, can_teach = _right_choices(choices, triples, fitting)
    evidence = plan.reader(part.vocabulary)(gold, lesson.chance()).evidence
    # The table serves common forms, so the network should learn mostly from rare ones.
    counts = np.bincount(of_word)
    keep = (np.quantile(counts, 0.5) / counts[of_word]) ** recipe.rarity
    lots = np.random.default_rng([lesson.seed, 2]).random(len(keep))
    is_drawn = can_teach[of_word] & (lots < keep)

    def network(weights: GraphWeights) -> Backward:
        encoder, rows = Encoder(weights, plan, recipe.dropout), weights.table(EDIT_ROWS)

        def backward(sentences: Indices) -> float:
            _, words = gather(gold.starts, sentences)
            if not len(words := words[is_drawn[words]]):
                return 0
            drawn = Words(indices([0, len(words)]), [one.take(words) for one in evidence])
            (vectors,) = encoder(drawn)
            lists = fitting.of_word.reshape(-1, GROUPS)[of_word[words]].ravel()
            starts, items = gather(fitting.starts, lists)
            sizes = np.diff(starts)
            used, numbers = distinct(fitting.items[items])
            of_choices = dy.esum(
                [dy.lookup_batch(rows, one) for one in choices.rows[used].T.tolist()]
            )
            owners = np.repeat(np.arange(len(sizes)) // GROUPS, sizes)
            # DyNet's batched dot product would take half the time of a step.
            word_rows, choice_rows = from_graph(vectors), from_graph(of_choices)
            scores = word_rows @ choice_rows.T
            gradient = np.zeros_like(scores)
            gradient[owners, numbers] = softmax_gradient(
                scores[owners, numbers], starts, is_right[items]
            )
            for_words = with_gradient(vectors, gradient @ choice_rows)
            (for_words + with_gradient(of_choices, gradient.T @ word_rows)).backward()
            return float(np.abs(gradient).sum())

        return backward

    return descend(part.weights, network, lesson.steps(recipe.batch), lesson.seed, lesson.damping)


def softmax_gradient(scores: Floats, starts: Indices, is_right: Mask) -> Floats:
    """Of minus the log of the right choices' joint probability, in groups laid end to end."""
    sizes = np.diff(starts)

    def softmax(values: Floats) -> Floats:
        powers = np.exp(values - np.repeat(np.maximum.reduceat(values, starts[:-1]), sizes))
        return np.asarray(
            powers / np.repeat(np.add.reduceat(powers, starts[:-1]), sizes), dtype=np.float32
        )

    return softmax(scores) - softmax(np.where(is_right, scores, np.float32(-np.inf)))


def _right_choices(
    choices: Choices, triples: list[tuple[str, str, str]], fitting: Lists
) -> tuple[Mask, Mask]:
    """Which items of the lists are right, and which triples have a right one in all three."""
    is_right = np.zeros(len(fitting.items), dtype=np.bool_)
    starts, items = fitting.starts.tolist(), fitting.items.tolist()
    for number, (form, _, lemma) in enumerate(triples):
        if lemma != BLANK and (edits := edits_between(form, lemma)):
            first, middle, last, end = starts[GROUPS * number : GROUPS * (number + 1) + 1]
            is_right[first:middle] = [choices.edits[one] == edits[0] for one in items[first:middle]]
            is_right[middle:last] = [choices.edits[one] == edits[1] for one in items[middle:last]]
            is_right[last:end] = [applied(form, *edits, case) == lemma for case in Case]
    has_right = np.logical_or.reduceat(is_right, fitting.starts[:-1])
    return is_right, np.all(has_right.reshape(-1, GROUPS), axis=1)
