"""Carries out orders with one model. It knows nothing of HTTP."""

from dataclasses import dataclass

from phylodep.documents.document import Document
from phylodep.documents.surface import Tokens
from phylodep.errors import InputError
from phylodep.model import Model
from phylodep.runtime.analyser import AUTO
from phylodep.runtime.batches import analyse_all
from phylodep.runtime.expectations import warning_of
from phylodep.runtime.placement import rank_by_spelling
from phylodep.serving.formats import WRITERS, without_odd_spaces
from phylodep.serving.orders import STEPS, Order

_LONGEST_NAME = 100


@dataclass(frozen=True)
class Answer:
    lang: str
    document: Document
    notes: list[str]  # What to expect of the parse.


class Service:
    """`default` is the language of an order that names none."""

    def __init__(self, model: Model, default: str = AUTO) -> None:
        self.model, self.languages = model, model.languages()
        self._codes = {_id_of(one.name): one.code for one in self.languages}
        self._ids = {code: name for name, code in self._codes.items()}
        self.default = self._language_named(default)

    def models(self) -> dict[str, object]:
        """The answer to `/models`."""
        names = [AUTO, *self._codes] if self.model.stored.signatures else self._codes
        return {"models": dict.fromkeys(names, STEPS), "default_model": self.id_of(self.default)}

    def id_of(self, lang: str) -> str:
        return self._ids.get(lang, lang)

    def process(self, order: Order) -> dict[str, object]:
        """The answer to `/process`."""
        answer = self.analyse(order)
        document = answer.document.with_ranges() if order.has("ranges") else answer.document
        result = WRITERS[order.output](document)
        if order.has("normalized_spaces") and order.output == "conllu":
            result = without_odd_spaces(result)
        return {
            "model": self.id_of(answer.lang),
            "acknowledgements": ["phylodep, after Dehouck & Denis (2019)"],
            "result": result,
            "notes": answer.notes,
        }

    def analyse(self, order: Order) -> Answer:
        lang = self._language_named(order.model) if order.model else self.default
        options, given = order.parse_options, order.given
        if lang == AUTO:
            lang = rank_by_spelling(self.model.stored, self._text_of(order))[0].name
        pipeline = self.model.pipeline(lang, options).only(order.components)
        (document,) = analyse_all(pipeline, [given], options)
        route = self.model.route(lang)
        notes = [route.note, warning_of(pipeline.stored, route)] if order.components else []
        return Answer(lang, document, [note for note in notes if note])

    def _text_of(self, order: Order) -> str:
        """CoNLL-U's own words would count as spelling."""
        if "tokenizer" in order.steps or order.input != "conllu":
            return order.data
        reader = self.model.pipeline(self.model.nodes[0]).only([])
        (document,) = analyse_all(reader, [order.given], order.parse_options)
        return Tokens(document).text()

    def _language_named(self, name: str) -> str:
        """By any name that `--lang` takes, by one of UDPipe's, or by the start of one of ours."""
        if name == AUTO:
            return name
        if len(name) > _LONGEST_NAME:
            raise InputError("the model's name is too long")
        start = name.lower().partition("-")[0]  # Of `old_french-profiterole-ud-2.17`.
        if start in self._codes:
            return self._codes[start]
        if not self.model.router.can_parse(name):
            begun = [code for known, code in self._codes.items() if known.startswith(name.lower())]
            name = begun[0] if len(begun) == 1 else name
        return self.model.route(name).language


def _id_of(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "_")
