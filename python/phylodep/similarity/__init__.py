"""How parsers transfer between languages, after Schluter & Agić (2017)."""
