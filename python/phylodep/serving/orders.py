"""What a request to `/process` asks for, in the terms of UDPipe's protocol."""

from collections.abc import Collection
from dataclasses import dataclass

from phylodep.components.options import ParseOptions
from phylodep.errors import InputError
from phylodep.serving.formats import READERS, WRITERS
from phylodep.serving.forms import Fields

# By UDPipe's name for a step, the options that it has here and the components that it runs.
_OPTIONS = {
    "tokenizer": ["normalized_spaces", "presegmented", "ranges"],
    "tagger": [],
    "parser": ["confidence"],
}
_COMPONENTS = {"tagger": {"tagger", "lemmatiser"}, "parser": {"tagger", "parser"}}
_FIELDS = ["data", "model", "input", "output", *_OPTIONS]
_LONGEST_QUOTATION = 60

STEPS = list(_OPTIONS)


@dataclass(frozen=True)
class Order:
    data: str
    model: str  # Empty for the default.
    steps: dict[str, list[str]]  # With the options of each.
    input: str
    output: str

    @staticmethod
    def of(fields: Fields) -> "Order":
        """A step's field switches it on, even if it is empty."""
        for name in fields:
            _check(name, _FIELDS, "field")
        if "data" not in fields:
            raise InputError("the field 'data' is missing")
        steps = {
            step: [option for option in fields[step].split(";") if option]
            for step in STEPS
            if step in fields
        }
        for step, options in steps.items():
            for option in options:
                _check(option, _OPTIONS[step], f"option of the {step}")
        given, wanted = fields.get("input") or "conllu", fields.get("output") or "conllu"
        _check(given, READERS, "input format")
        _check(wanted, WRITERS, "output format")
        return Order(fields["data"], fields.get("model", ""), steps, given, wanted)

    def has(self, option: str) -> bool:
        return any(option in options for options in self.steps.values())

    @property
    def components(self) -> set[str]:
        """The parser needs tags, and gets the tagger's for any word that has none."""
        return {name for step in self.steps for name in _COMPONENTS.get(step, ())}

    @property
    def parse_options(self) -> ParseOptions:
        layout = "lines" if self.has("presegmented") else "text"
        return ParseOptions(
            layout=layout if "tokenizer" in self.steps else "conllu",
            retag="tagger" in self.steps,
            confidence=self.has("confidence"),
        )

    @property
    def given(self) -> str | list[list[str]]:
        """As `analyse` takes it."""
        data = self.data.removeprefix("\ufeff")
        return self.data if "tokenizer" in self.steps else READERS[self.input](data)


def _check(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        choices = ", ".join(known) or "none"
        raise InputError(f"{name[:_LONGEST_QUOTATION]!r} is no {kind}: this server has {choices}")
