"""The options of parsing. Python takes them as keywords, and the command has a flag for each."""

from dataclasses import dataclass, field
from typing import Any

from phylodep._core import Arcs
from phylodep.documents.source import Leniency
from phylodep.errors import InputError
from phylodep.files import Paths, StrPath, listed

LAYOUTS = {
    "conllu": "the input is CoNLL-U",
    "text": "the input is running text, with blank lines between paragraphs",
    "lines": "the input is text with one sentence on each line",
    "words": "as --lines, with spaces between all the words",
}
_MOST_THREADS = 1024


def _option(default: Any, meaning: str, **flag: object) -> Any:
    return field(default=default, metadata={"help": meaning, **flag})


@dataclass(frozen=True, kw_only=True)
class ParseOptions(Leniency):
    layout: str | None = None  # One of `LAYOUTS`, each of which is a flag of its own.
    retag: bool = _option(False, "replace the input's tags and features")
    fill: str = _option(
        "", "also beside given tags, fill in these columns where blank", metavar="lemma,feats"
    )
    lexicon: Paths = _option(  # noqa: RUF009 (it gives a `field`)
        (), "a word list, as a table, LIFT or Toolbox; may be repeated", metavar="FILE"
    )
    pos_map: StrPath = _option(  # noqa: RUF009
        "", "a table of your parts of speech, each with its UD tag", metavar="FILE"
    )
    keep_arcs: bool = _option(False, "keep the input's arcs, and parse around them")
    keep_tokens: bool = _option(
        False, "do not have an adapted model split unchecked sentences anew"
    )
    confidence: bool = _option(False, "write the chance that each arc is right")
    unconstrained: bool = _option(False, "give the likeliest analysis, even against UD's rules")
    letters: str = _option("", "marks that are letters of this language", metavar='"\':="')
    offsets: bool = _option(False, "write where each token stands in the text, as TokenRange")
    threads: int = _option(1, "cores to parse on; default: 1", metavar="N")

    def __post_init__(self) -> None:
        if not 1 <= self.threads <= _MOST_THREADS:
            raise InputError(f"threads must be from 1 to {_MOST_THREADS}")
        if self.layout is not None and self.layout not in LAYOUTS:
            raise InputError(f"layout must be one of {', '.join(LAYOUTS)}")

    @property
    def clue_files(self) -> list[StrPath]:
        return [*listed(self.lexicon), *([self.pos_map] if self.pos_map else [])]

    @property
    def is_plain_text(self) -> bool:
        return self.layout not in (None, "conllu")

    @property
    def arcs(self) -> Arcs:
        """How those of CoNLL-U input are read."""
        return Arcs.PARTIAL if self.keep_arcs else Arcs.IGNORED

    @property
    def filled(self) -> set[str]:
        """The columns that `fill` names."""
        return set(self.fill.lower().replace(",", " ").split())
