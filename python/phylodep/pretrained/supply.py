"""Gets an encoder ready to run. Only `pin_of` and `fetch` may use the network."""

import importlib.util
import logging
import os
import shutil
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from phylodep.errors import InputError, ModelError
from phylodep.pretrained.pin import Pin

if TYPE_CHECKING:
    from phylodep.pretrained.originals import Originals
    from phylodep.pretrained.running import LoadedEncoder

log = logging.getLogger(__name__)

FOLDER_VARIABLE = "PHYLODEP_ENCODER"  # Names a copy of the encoder that a model was trained with.

_DEPTH = 7 / 12  # Of the layer that is used. Chosen on dev sets, for XLM-R base.


def check_extra() -> None:
    if not all(map(importlib.util.find_spec, ["ctranslate2", "huggingface_hub", "tokenizers"])):
        raise InputError("an encoder needs an extra: pip install '.[large]' in phylodep's folder")


def pin_of(source: str, layer: int | None = None) -> Pin:
    """Of the encoder in a folder, or with this name on Hugging Face, which it gets ready."""
    check_extra()
    from phylodep.pretrained.originals import downloaded, in_folder

    is_folder = os.path.exists(source) or source.startswith((".", os.sep))  # noqa: PTH110
    originals = in_folder(source) if is_folder else downloaded(source, None)
    layers = originals.config.num_hidden_layers
    if layer is not None and not 1 <= layer <= layers:
        raise InputError(f"the encoder {source} has the layers 1 to {layers}")
    pin = Pin(
        source=str(originals.folder) if is_folder else source,
        revision=originals.revision,
        digest=originals.digest,
        width=originals.config.hidden_size,
        layer=layer or round(_DEPTH * layers),
    )
    _convert(originals, pin)
    return pin


def fetch(pin: Pin, *, may_download: bool) -> None:
    """Makes sure that the encoder is in the user's cache, in the form that runs."""
    check_extra()
    if _converted(pin).exists():
        return
    from phylodep.pretrained.originals import already_downloaded, downloaded, in_folder

    advice = f"set {FOLDER_VARIABLE} to a folder that has it"
    originals: Originals | None
    if folder := os.environ.get(FOLDER_VARIABLE):
        originals = in_folder(folder)
    elif pin.revision is None:
        originals = in_folder(pin.source) if os.path.isdir(pin.source) else None  # noqa: PTH112
    else:
        advice = f"give --large to download it, or {advice}"
        originals = (downloaded if may_download else already_downloaded)(pin.source, pin.revision)
    if originals is None:
        raise ModelError(f"the model needs the encoder {pin.source}, which is not here: {advice}")
    if originals.digest != pin.digest:
        raise ModelError(
            f"{originals.folder} is another encoder than the one that the model was trained with, "
            f"{pin.source} as it was then"
        )
    _convert(originals, pin)


@lru_cache(maxsize=1)
def loaded(pin: Pin) -> "LoadedEncoder":
    """The tagger and the parser of every language share it."""
    fetch(pin, may_download=False)
    from phylodep.pretrained.running import LoadedEncoder

    return LoadedEncoder(_converted(pin))


def _converted(pin: Pin) -> Path:
    return pin.cache / "model"


def _convert(originals: "Originals", pin: Pin) -> None:
    """The folder appears whole or not at all, and two runs do not both make it."""
    from filelock import FileLock

    from phylodep.pretrained.conversion import convert

    pin.cache.mkdir(parents=True, exist_ok=True)
    with FileLock(pin.cache / ".lock"):
        if not _converted(pin).exists():
            log.warning("converting the encoder to 8 bits, once, into %s", pin.cache)
            unfinished = pin.cache / "unfinished"
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            convert(originals, pin.layer, unfinished)
            unfinished.rename(_converted(pin))
