"""Reads the manifests of formats 1 and 2, which knew exactly three components.

Their weights files are used as they are. What the components had counted stood in the manifest,
by treebank, and becomes a table for each node.
"""

from collections.abc import Callable
from typing import Any

import msgspec

from phylodep.store.manifest import Manifest, check


def upgraded(
    model: msgspec.Raw, read_json: Callable[[str], bytes], keep_table: Callable[[object], str]
) -> Manifest:
    """Raises a KeyError, TypeError, AttributeError or ValueError if it is damaged.

    Args:
        model: The manifest's JSON.
        read_json: Gives the JSON in one of the model's files.
        keep_table: Holds a new table, and returns its digest.
    """
    old: dict[str, Any] = msgspec.json.decode(model, type=dict)
    recipe, expansions_file = old.pop("recipe"), old.pop("expansions", None)
    others = {name: recipe.pop(name) for name in ("tagger", "tokeniser")}
    if recipe["loss"] == "squared_hinge":  # The paper's recipe, which stays as it was written.
        recipe["constrained"] = False
    old["recipes"] = {"parser": recipe} | {name: one for name, one in others.items() if one}
    relations = {name: node.pop("relations") for name, node in old["nodes"].items()}
    features = {code: record.pop("features") for code, record in old["data"].items()}
    scripts = {code: record.pop("scripts") for code, record in old["data"].items()}
    expansions = msgspec.json.decode(read_json(expansions_file)) if expansions_file else {}

    manifest = msgspec.convert(old, Manifest)
    check(manifest)
    below = manifest.treebanks_below()
    for name, node in manifest.nodes.items():
        codes = below[name]
        own = codes if relations[name] else []  # A family has no relations, and expands no token.
        tables = {
            "parser": {"relations": relations[name]},
            "tagger": {"features": sorted({one for code in codes for one in features[code]})},
            "tokeniser": {
                "scripts": sorted({one for code in codes for one in scripts[code]}),
                "expansions": {k: v for code in own for k, v in expansions.get(code, {}).items()},
            },
        }
        for component, training in node.parts.items():
            training.table = keep_table(tables[component])
    return manifest
