"""An encoder's files as they were published, in a folder or on Hugging Face."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import huggingface_hub
import msgspec
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RemoteEntryNotFoundError

from phylodep.caching import cached
from phylodep.errors import DownloadError, InputError

log = logging.getLogger(__name__)

# All are plain data. Weights in any other format, and any code beside them, are never fetched.
FILES = CONFIG, TOKENISER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

_Count = Annotated[int, msgspec.Meta(ge=1)]


class Config(msgspec.Struct):
    """What we need of its config.json."""

    model_type: Literal["bert", "xlm-roberta"]
    hidden_size: _Count
    num_hidden_layers: _Count
    num_attention_heads: _Count
    hidden_act: Literal["gelu"] = "gelu"
    position_embedding_type: Literal["absolute"] = "absolute"
    layer_norm_eps: float = 1e-12
    pad_token_id: int = 1

    @property
    def first_position(self) -> int:
        """XLM-R numbers positions from after its padding token."""
        return 0 if self.model_type == "bert" else self.pad_token_id + 1


@dataclass(frozen=True)
class Originals:
    folder: Path
    revision: str | None = None

    @cached
    def config(self) -> Config:
        return _read_config(self.folder / CONFIG)

    @cached
    def digest(self) -> str:
        digest = hashlib.sha256()
        for name in FILES:
            with (self.folder / name).open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()


def in_folder(folder: str) -> Originals:
    if not os.path.isdir(folder):  # noqa: PTH112 (`Path` raises on a name that is too long)
        raise InputError(f"there is no encoder in {folder}: there is no such folder")
    for name in FILES:
        if not Path(folder, name).is_file():
            raise InputError(_lacking(folder, name))
    return Originals(Path(folder).absolute())


def already_downloaded(name: str, revision: str | None) -> Originals | None:
    """From Hugging Face's own cache, with no use of the network."""
    paths = [huggingface_hub.try_to_load_from_cache(name, one, revision=revision) for one in FILES]
    if not all(isinstance(path, str) for path in paths):
        return None
    folder = Path(str(paths[0])).parent
    return Originals(folder, folder.name)  # That cache has a folder for each commit.


def downloaded(name: str, revision: str | None) -> Originals:
    """Files that an earlier try has finished are not fetched again."""
    try:
        if originals := already_downloaded(name, revision):
            return originals
        config = Path(huggingface_hub.hf_hub_download(name, CONFIG, revision=revision))
        _read_config(config)  # Another kind of model is refused before its weights come.
        commit = config.parent.name
        address = huggingface_hub.hf_hub_url(name, WEIGHTS, revision=commit)
        megabytes = round((huggingface_hub.get_hf_file_metadata(address).size or 0) / 1e6)
        log.warning("downloading the encoder %s (%d MB) from Hugging Face, once", name, megabytes)
        for one in (TOKENISER, WEIGHTS):
            huggingface_hub.hf_hub_download(name, one, revision=commit)
    except RemoteEntryNotFoundError:
        raise InputError(_lacking(name, " or ".join([WEIGHTS, TOKENISER]))) from None
    except (HFValidationError, HfHubHTTPError) as error:
        cause = f"is not a folder, and Hugging Face does not give it: {_first_line(error)}"
        raise DownloadError(f"the encoder {name} {cause}") from None
    except InputError:
        raise
    except Exception as error:  # The library lets through the errors of several others.
        raise DownloadError(
            f"the encoder {name} could not be downloaded ({_first_line(error)}). "
            "Check the network, and run the same command again."
        ) from None
    return Originals(config.parent, commit)


def _read_config(path: Path) -> Config:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Config)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not that of a BERT or XLM-R model: {error}") from None


def _lacking(source: str, name: str) -> str:
    return (
        f"the encoder {source} has no {name}. Load it with Transformers, and give the folder "
        "that `save_pretrained` writes for the model and its tokenizer."
    )


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
