"""The stored model, and parsing with it. Nothing here needs DyNet."""
