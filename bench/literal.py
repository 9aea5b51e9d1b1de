"""Dehouck & Denis (2019) written straight from the paper, with a graph node for each word pair.

It has the sizes of the `paper` recipe. To its advantage, it borrows the C++ decoder.
"""

import numpy as np

import phylodep
from phylodep.networks import dy


class LiteralParser:
    def __init__(self, sentences):
        words = [word for sentence in sentences for word in sentence]
        self.tags = _numbered(word["upos"] for word in words)
        self.features = _numbered(item for word in words for item in (word["feats"] or {}).items())
        self.characters = _numbered(character for word in words for character in word["form"])
        self.labels = _numbered(_label(word) for word in words)

        sizes = phylodep.RECIPES["paper"].network
        self.model = model = dy.ParameterCollection()
        self.tag_table = model.add_lookup_parameters((len(self.tags), sizes.tag_size))
        self.feature_table = model.add_lookup_parameters((len(self.features), sizes.feature_size))
        self.character_table = model.add_lookup_parameters(
            (len(self.characters), sizes.character_size)
        )
        self.spelling = [
            dy.LSTMBuilder(1, sizes.character_size, sizes.spelling_width, model) for _ in range(2)
        ]
        word_size = sizes.tag_size + sizes.feature_size + 2 * sizes.spelling_width
        self.root = model.add_parameters(word_size)
        self.as_head, self.as_dependent = (
            dy.BiRNNBuilder(1, word_size, 2 * sizes.width, model, dy.LSTMBuilder) for _ in range(2)
        )
        self.first_layer = model.add_parameters((sizes.scorer_width, 4 * sizes.width))
        self.second_layer = model.add_parameters((len(self.labels), sizes.scorer_width))
        self.trainer = dy.AdadeltaTrainer(model)

    def train(self, sentence):
        scores, terms = self._scores(sentence), []
        for position, (word, by_head) in enumerate(zip(sentence, scores, strict=True), start=1):
            label = self.labels[_label(word)]
            gold = by_head[word["head"]][label]
            for head, by_label in enumerate(by_head):
                if head not in (position, word["head"]):
                    terms.append(dy.square(dy.rectify(dy.max_dim(by_label) - gold + 1)))
            # The gold label adds a constant 1.
            terms.append(dy.sum_elems(dy.square(dy.rectify(by_head[word["head"]] - gold + 1))) - 1)
        loss = dy.esum(terms)
        value = loss.value()
        loss.backward()
        self.trainer.update()
        return value

    def parse(self, sentence):
        rows = [dy.concatenate_cols(by_head) for by_head in self._scores(sentence)]
        scores = np.array([row.npvalue().T for row in [rows[0], *rows]])
        heads = phylodep.eisner(scores)
        return heads, scores[np.arange(1, len(scores)), heads].argmax(axis=1)

    def _scores(self, sentence):
        dy.renew_cg()
        vectors = [self.root, *map(self._word, sentence)]
        heads, dependents = self.as_head.transduce(vectors), self.as_dependent.transduce(vectors)
        return [
            [
                self.second_layer * dy.rectify(self.first_layer * dy.concatenate([head, dependent]))
                for head in heads
            ]
            for dependent in dependents[1:]
        ]

    def _word(self, word):
        characters = [self.character_table[self.characters.get(c, 0)] for c in word["form"]]
        features = [self.features.get(item, 0) for item in (word["feats"] or {}).items()] or [0]
        return dy.concatenate(
            [
                self.tag_table[self.tags.get(word["upos"], 0)],
                dy.esum([self.feature_table[feature] for feature in features]),
                self.spelling[0].initial_state().transduce(characters)[-1],
                self.spelling[1].initial_state().transduce(characters[::-1])[-1],
            ]
        )


def _label(word):
    return word["deprel"].partition(":")[0]


def _numbered(symbols):
    return {symbol: number for number, symbol in enumerate([None, *dict.fromkeys(symbols)])}
