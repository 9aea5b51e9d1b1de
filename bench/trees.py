"""Trees to set beside the family tree, and a way to give them all one root."""

import random

from phylodep.documents.source import Leniency
from phylodep.phylogeny.newick import family_tree
from phylodep.phylogeny.tree import Tree
from phylodep.store.folder import ModelFolder
from phylodep.training.checkpoints import claim, jobs_of
from phylodep.training.data import columns_of, read_training_sets
from phylodep.training.plan import Plan
from phylodep.training.walk import Outcome
from phylodep.treebanks.discovery import find_treebanks


def other_trees(languages):
    """In the star, every language hangs from the root. The other has the family tree's shape."""
    languages = sorted(set(languages))
    swap = dict(zip(languages, random.Random(0).sample(languages, len(languages)), strict=True))
    pruned = family_tree().pruned(languages).parents
    return {
        "star": Tree({"World": None} | dict.fromkeys(languages, "World")),
        "shuffled": Tree({swap.get(node, node): parent for node, parent in pruned.items()}),
    }


def share_root(source, data, out, tree, components):
    """Begins a model in `out`. The root sees all the data under any tree, so one serves for all."""
    columns, leniency = columns_of(components.values()), Leniency(skip_bad=True)
    sets = read_training_sets(find_treebanks(data), leniency, columns=columns)
    plan = Plan(sets, tree, components, source.manifest.seed)
    with claim(ModelFolder(out), plan) as stored:
        for job in jobs_of(plan, stored, [tree.root], components):
            weights = source.stored.weights([tree.root], job.component.name)
            job.save(Outcome(weights, [], 0), finished=True)
