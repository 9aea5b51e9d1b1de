"""What all the formats are read into."""

from typing import NamedTuple


class Record(NamedTuple):
    """One sense of one form, as the file has it. Any field but the form may be empty."""

    form: str
    category: str = ""
    lemma: str = ""
    features: str = ""
    gloss: str = ""
    line: int = 0
