"""A component and an input from outside the package, as docs/architecture.md describes them."""

import numpy as np

from phylodep import Component
from phylodep.components.component import Request
from phylodep.components.recipe import Budget, Walk
from phylodep.documents.column import Column
from phylodep.inputs.encoder import EncoderPlan
from phylodep.inputs.evidence import Rows
from phylodep.inputs.input import IndexInput
from phylodep.store.parameters import UNKNOWN, numbers_of


class LastLetter(IndexInput, frozen=True, kw_only=True):
    needs = ("form",)

    name: str = "last_letters"

    def symbols(self, documents):
        letters = {form[-1] for document in documents for form in document.column("form").values}
        return {self.name: ["", *sorted(letters)]}

    def reader(self, vocabulary):
        numbers = numbers_of(vocabulary[self.name])
        return lambda document, chance: Rows(
            document.column("form").map(lambda form: numbers.get(form[-1], UNKNOWN))
        )


class Colourer(Component):
    """Guesses `Colour` in MISC from a word's last letter."""

    name = "colourer"
    fills = ("Colour",)
    inputs = (LastLetter(width=8),)
    default_recipe = Walk(
        rate=0.05,
        refining_rate=0.05,
        budget=Budget(power=0, family=10, leaf=60, from_scratch=40, min_stages=1),
    )

    def encoder(self, vocabulary):
        return EncoderPlan(self.inputs, {"colours": len(vocabulary["colours"])})

    def symbols(self, documents):
        colours = {one for document in documents for one in document.column("Colour").values}
        return super().symbols(documents) | {"colours": sorted(colours)}

    def parameters(self, vocabulary):
        parameters = self.encoder(vocabulary).parameters(vocabulary)
        outputs = parameters["projection.colours"]._replace(symbols=vocabulary["colours"], axis=1)
        return parameters | {"projection.colours": outputs}

    def train(self, part, lesson):
        from phylodep.networks import dy
        from phylodep.networks.encoder import Encoder
        from phylodep.networks.optimiser import descend

        plan = self.encoder(part.vocabulary)
        words = plan.reader(part.vocabulary)(lesson.train, lesson.chance())
        gold = lesson.train.column("Colour").map(part.vocabulary["colours"].index)

        def network(weights):
            encoder = Encoder(weights, plan, dropout=0)

            def backward(sentences):
                batch, places = words.take(sentences)
                (scores,) = encoder(batch)
                loss = dy.sum_batches(dy.pickneglogsoftmax_batch(scores, gold[places].tolist()))
                loss.backward()
                return loss.scalar_value()

            return backward

        steps = lesson.steps(self.recipe.batch)
        return descend(part.weights, network, steps, lesson.seed, lesson.damping)

    def score(self, part, gold):
        found = part.predictor()(gold, Request()).column("Colour").by_word()
        return 100 * float(np.mean(np.equal(found, gold.column("Colour").by_word())))

    def predictor(self, part, precision):
        plan = self.encoder(part.vocabulary)
        read, encoder = plan.reader(part.vocabulary), plan.load(part.weights, precision)

        def colour(document, request):
            (scores,) = encoder.encode(read(document, None), request.threads)
            best = scores.argmax(axis=1).astype(np.int32)
            return document.with_columns({"Colour": Column(part.vocabulary["colours"], best)})

        return colour
