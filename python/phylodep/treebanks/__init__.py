"""Finding, fetching and reading annotated files."""
