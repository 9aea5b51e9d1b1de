"""The order in which a leaf learns from what it is given."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from phylodep.clues.glosses import glosses_of
from phylodep.clues.usage import profiles_in
from phylodep.clues.wordbook import Consultant, Wordbook
from phylodep.components.tokeniser.splitter import Splitter
from phylodep.documents.document import Document
from phylodep.documents.recognition import signature_of_words
from phylodep.documents.source import Leniency
from phylodep.documents.symbols import LISTING
from phylodep.files import StrPath
from phylodep.training.adapting.folds import CrossValidation
from phylodep.training.adapting.leaf import leaf_jobs
from phylodep.training.adapting.origin import Origin
from phylodep.training.adapting.raw import read_raw
from phylodep.training.adapting.self_teaching import self_teaching_jobs
from phylodep.training.data import TrainingSet
from phylodep.training.jobs import Job
from phylodep.writing.signature import Signature

# The networks have learned to read profiles from texts of up to about this size.
_PROFILED_WORDS = 100_000
_SELF_TAUGHT_WORDS = 20_000  # Which take about as long as all else that `adapt` does.
_MOST_KNOWN_WORDS = 5000  # A leaf with more annotation has little to gain from its own guesses.


class Stages:
    """Trains a leaf: its tokeniser, which then splits the raw text, and then all the rest.

    Args:
        run: Trains some jobs to their end.

    Attributes:
        jobs: By component, the last that has trained it.
        wordbook: With the profiles of the raw text, once that has been read.
    """

    def __init__(
        self,
        leaf: str,
        data: TrainingSet,
        origin: Origin,
        wordbook: Wordbook,
        seed: int,
        run: Callable[[Iterable[Job]], None],
    ) -> None:
        self._leaf, self._data, self._origin, self._seed, self._run = leaf, data, origin, seed, run
        self._text = Document.join([])
        self.wordbook, self.self_taught_words = wordbook, 0
        self.jobs: dict[str, Job] = {}

    @property
    def signature(self) -> Signature:
        return signature_of_words(Document.join([self._text, self._data.material]))

    def read_text(self, paths: list[StrPath], leniency: Leniency) -> None:
        self.jobs = leaf_jobs(self._leaf, self._data, self._origin, self._seed, ["tokeniser"])
        self._run(self.jobs.values())
        splitter = self.jobs["tokeniser"].part().predictor() if self.jobs else None
        assert splitter is None or isinstance(splitter, Splitter)
        text = read_raw(paths, splitter, Consultant(self.wordbook), leniency)
        self._text = text.sample(_PROFILED_WORDS)
        profiles = profiles_in(Document.join([self._text, self._data.train]))
        self.wordbook = self.wordbook.updated(Wordbook(profiles))

    def learn_annotation(self, *, cross_validate: bool) -> CrossValidation | None:
        with_clues, data = Consultant(self.wordbook).with_clues, self._data
        self._text = with_clues(self._text)
        self._data = data = replace(
            data,
            train=with_clues(data.train),
            dev=with_clues(data.dev),
            taught=with_clues(data.taught),
        )
        names = self._origin.components.keys() - self.jobs.keys()
        own = leaf_jobs(self._leaf, data, self._origin, self._seed, names)
        folds = (
            CrossValidation(self._leaf, data, self._origin, self._seed) if cross_validate else None
        )
        self._run([*own.values(), *(folds.jobs if folds else [])])
        self.jobs = {name: (self.jobs | own)[name] for name in self._origin.components}
        return folds

    def teach_itself(self, threads: int) -> None:
        known_words = self._origin.own_words + self._data.train.word_count
        if not len(self._text) or "tagger" not in self.jobs or known_words > _MOST_KNOWN_WORDS:
            return
        # With nothing from a person to spread, it would only grow surer of its mistakes.
        has_labels = not (self._text.is_missing(LISTING) & glosses_of(self._text).is_blank()).all()
        if not known_words and not has_labels:
            return
        text = self._text.sample(_SELF_TAUGHT_WORDS)
        parts = {name: job.part() for name, job in self.jobs.items()}
        own = self_teaching_jobs(self._leaf, self._data, text, parts, self._seed, threads)
        self._run(own.values())
        self.jobs |= own
        self.self_taught_words = text.word_count
