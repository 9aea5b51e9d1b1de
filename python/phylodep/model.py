"""`phylodep.load`, and the `Model` that it gives."""

from pathlib import Path

from phylodep.errors import ModelError
from phylodep.files import StrPath
from phylodep.runtime.analyser import CACHE_MEGABYTES, Analyser
from phylodep.store.folder import BUNDLED_LARGE
from phylodep.tools import (
    doubts,
    evaluation,
    languages,
    placing,
    reporting,
    suggestions,
    vocabulary,
)


class Model(Analyser):
    """A trained model. `Analyser` has the methods that parse, and each other one is a tool."""

    doubts = doubts.doubts
    evaluate = evaluation.evaluate_model
    languages = languages.languages
    place = placing.place
    report = reporting.report
    suggest = suggestions.suggest
    vocabulary = vocabulary.vocabulary
    _repr_html_ = reporting.tree_picture_of

    def __repr__(self) -> str:
        return f"<phylodep.Model with {len(self.nodes)} trained nodes, in {self.path}>"

    def __reduce__(self) -> tuple[type["Model"], tuple[Path, str, float]]:
        return Model, (self.path, self.precision, self.cache_megabytes)


def load(
    path: StrPath | None = None,
    *,
    large: bool = False,
    precision: str | None = None,
    cache_megabytes: float = CACHE_MEGABYTES,
) -> Model:
    """Opens a stored model. Nothing in its files is run as code.

    Args:
        path: Its folder. By default, the bundled model.
        large: The model reads a pretrained encoder, which is downloaded if it is not here yet.
            With no `path`, this is the bundled large model.
        precision: Of the matrix products, "float32" or "int8". By default, the faster.
        cache_megabytes: The most that loaded languages may take. Those used last are kept.

    >>> print(load().parse("Hello", lang="en"))  # doctest: +ELLIPSIS
    # newpar...
    """
    model = Model(BUNDLED_LARGE if large and path is None else path, precision, cache_megabytes)
    if large:
        if (pin := model.stored.pin) is None:
            raise ModelError(f"{model.path} is not a large model: it was trained with no encoder")
        from phylodep.pretrained.supply import fetch  # A small model never needs it.

        fetch(pin, may_download=True)
    return model
