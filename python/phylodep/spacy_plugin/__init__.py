"""`nlp.add_pipe("phylodep", config={"lang": "wo"})`.

spaCy imports this through an entry point for every pipeline, so it loads nothing until it is used.
"""

from typing import Any

from spacy.language import Language


@Language.factory(
    "phylodep",
    assigns=["token.lemma", "token.pos", "token.morph", "token.head", "token.dep", "doc.sents"],
    default_config={"model": None, "large": False, "tokenise": False, "options": {}},
)
def make_component(
    nlp: Language,
    name: str,
    lang: str,
    model: str | None,
    large: bool,
    tokenise: bool,
    options: dict[str, Any],
) -> Any:
    """docs/tools.md explains the settings."""
    from phylodep.model import load
    from phylodep.spacy_plugin.component import Component

    return Component(load(model, large=large), lang, tokenise, options)
