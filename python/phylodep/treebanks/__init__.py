"""Reading, writing, finding and scoring CoNLL-U."""
