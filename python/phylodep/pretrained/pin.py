"""What a model records of the encoder that it was trained with."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


class Pin(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Names one encoder exactly.

    Attributes:
        source: Its name on Hugging Face, or its folder.
        revision: Its commit there. A folder has none.
        digest: The SHA-256 of its files.
        width: Of its vectors.
        layer: Whose states are used, counting from 1. Those above it are never run.
    """

    source: str
    revision: Annotated[str, Meta(pattern=r"\A[0-9a-f]{40}\Z")] | None
    digest: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    width: Annotated[int, Meta(ge=1)]
    layer: Annotated[int, Meta(ge=1, le=256)]

    @property
    def cache(self) -> Path:
        """The user's folder for all that is made from this encoder."""
        import platformdirs  # Only here, as a small model never needs it.

        return platformdirs.user_cache_path("phylodep") / "encoders" / f"{self.digest}-{self.layer}"
