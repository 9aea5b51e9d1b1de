"""The network and its losses in the slowest, plainest way, in double precision."""

import itertools

import numpy as np

from phylodep import _core


def annotated_arcs(heads, labels):
    """Each word that has a head, with that and all the labels that would be right."""
    for word, (head, label) in enumerate(zip(heads, labels, strict=True), start=1):
        if head >= 0:
            yield word, head, slice(label, label + 1) if label >= 0 else slice(None)


def hinge(scores, heads, labels):
    """The paper's formula."""
    total = 0
    for word, head, right in annotated_arcs(heads, labels):
        gold = scores[word, head, right].max()
        for other in range(len(scores)):
            if other not in (word, head):
                total += max(0, scores[word, other].max() - gold + 1) ** 2
        for other in np.delete(scores[word, head], right):
            total += max(0, other - gold + 1) ** 2
    return total


def cross_entropy(scores, gold):
    return np.log(np.exp(scores).sum() / np.exp(gold).sum())


def softmax(scores, heads, labels):
    return sum(
        cross_entropy(np.delete(scores[word], word, axis=0), scores[word, head, right])
        for word, head, right in annotated_arcs(heads, labels)
    )


LOSSES = {"squared_hinge": hinge, "softmax": softmax}


def choice_loss(name, scores, right):
    if name == "softmax":
        return cross_entropy(scores, scores[right])
    return np.sum(np.maximum(0, np.delete(scores, right) - scores[right] + 1) ** 2)


def scorer_loss(name, hidden, tree, label_weights, bias, screen=None):
    """A screen adds a loss of its own, for the choice of each head."""
    total = LOSSES[name](hidden @ label_weights + bias, *tree)
    for word, head in enumerate(tree[0], start=1):
        if screen is not None and head >= 0:
            total += choice_loss(name, np.delete(hidden[word] @ screen, word), head - (head > word))
    return total


def screened_scores(hidden, word, label_weights, bias, screen):
    """Of one word under every position. `hidden` is indexed [head, unit]."""
    labels, rough = hidden @ label_weights + bias, hidden @ screen
    exact = np.r_[labels[0, 0], labels[1:, 1:].max(axis=1)]
    rough[word] = -np.inf
    contends = rough > rough.max() - _core.SCREEN_MARGIN
    return np.where(contends, exact - exact[contends].max() + rough.max(), rough)


def pair_hidden(as_heads, as_dependents, root, offsets):
    """Indexed [dependent, head, unit]."""
    size, reach = len(as_heads) + 1, len(offsets) // 2
    hidden = np.zeros((size, size, len(root)))
    for word, head in itertools.product(range(1, size), range(size)):
        distance = min(max(head - word, -reach), reach) if head else 0
        head_vector = as_heads[head - 1] if head else root
        hidden[word, head] = head_vector + as_dependents[word - 1] + offsets[reach + distance]
    return np.maximum(hidden, 0)


def weight_steps(weights):
    """For each column, the step of 8-bit rounding. Within each 32 inputs, the first two weights of
    every four are summed in 16 bits, and so are the last two."""
    steps = np.abs(weights).max(axis=0) / 127
    rows = np.arange(len(weights))
    sums = rows // 32 * 2 + rows % 4 // 2
    for number, sign in itertools.product(set(sums), [1, -1]):
        total = np.maximum(sign * weights[sums == number], 0).sum(axis=0)
        steps = np.maximum(steps, total / (32767 // 127 - 8))
    return steps


def lstm(weights, name, inputs):
    hidden = cell = np.zeros(len(weights[f"{name}.recurrent"]))
    states = []
    for vector in inputs:
        gates = vector @ weights[f"{name}.input"] + hidden @ weights[f"{name}.recurrent"]
        *gates, content = (gates + weights[f"{name}.bias"]).reshape(-1, len(hidden))
        admit, *forget, emit = (1 / (1 + np.exp(-gate)) for gate in gates)
        cell = (forget[0] if forget else 1 - admit) * cell + admit * np.tanh(content)
        hidden = emit * np.tanh(cell)
        states.append(hidden)
    return np.array(states)


def bilstm(weights, name, inputs):
    backward = lstm(weights, f"{name}.backward", inputs[::-1])[::-1]
    return lstm(weights, f"{name}.forward", inputs), backward


def listed(lists, word):
    return lists.items[lists.starts[lists.of_word[word]] : lists.starts[lists.of_word[word] + 1]]


def encode(weights, network, words, sentence):
    """One sentence's words as heads and as dependents."""
    vectors = []
    for word in range(*words.starts[sentence : sentence + 2]):
        features, characters = (listed(lists, word) for lists in words.evidence[1:3])
        forward, backward = bilstm(weights, "spelling", weights["embedding.characters"][characters])
        tag = weights["embedding.tags"][words.evidence[0].of_word[word]]
        morphology = weights["embedding.features"][features].sum(axis=0)
        clues = [
            one.values[one.of_word[word]]
            if hasattr(one, "values")
            else weights["embedding.glosses"][listed(one, word)].sum(axis=0)
            for one in words.evidence[3:]
        ]
        vectors.append(np.concatenate([tag, morphology, forward[-1], backward[0], *clues]))
    results = []
    for role in ("head", "dependent"):
        states = np.array(vectors)
        for layer in range(network.layers):
            stack = "context" if network.shared else role
            states = np.hstack(bilstm(weights, f"{stack}.{layer}", states))
        results.append(states @ weights[f"projection.{role}"])
    return results


def network_loss(weights, recipe, batch, subtype_choices):
    choices, choice_labels = subtype_choices
    total = 0
    for sentence, span in enumerate(itertools.pairwise(batch.words.starts)):
        heads, labels, relations = (column[slice(*span)] for column in batch[1:])
        vectors = encode(weights, recipe.network, batch.words, sentence)
        hidden = pair_hidden(*vectors, weights["scorer.root"], weights["scorer.offsets"])
        outputs = weights["scorer.labels"], weights["scorer.bias"], weights.get("scorer.screen")
        total += scorer_loss(recipe.loss, hidden, (heads, labels), *outputs)
        for word, relation in enumerate(relations):
            if relation in choices:
                scores = weights["subtypes"] @ np.append(hidden[word + 1, heads[word]], 1)
                rivals = choices[choice_labels == labels[word]]
                total += cross_entropy(scores[rivals], scores[relation])
    return total


def slope(function, array, direction, step=1e-6):
    """By central differences."""
    return (function(array + step * direction) - function(array - step * direction)) / (2 * step)
