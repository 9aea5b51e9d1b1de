"""What the tagger counts in a language's data."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from phylodep.components.component import Table
from phylodep.components.inventory import Inventory, inventory_of, merged_inventories
from phylodep.documents.document import Document
from phylodep.documents.symbols import FEATS, UPOS, features_of
from phylodep.writing.plain import lowered

# A family leaves rarer features to its languages. They would take half of the root's time.
_SHARE_OF_A_FAMILY = 0.06


class TaggerTable(Table, frozen=True, kw_only=True):
    """The language's inventories.

    Attributes:
        features: Which it may predict.
        tags_by_feature: Those that each goes with. One that is not listed may go with any.
        auxiliaries: The forms that have the tag AUX, in lower case.
    """

    features: list[str]
    tags_by_feature: dict[str, list[str]] = {}  # noqa: RUF012 (a Struct copies it)
    auxiliaries: Inventory = None


def counted(document: Document) -> TaggerTable:
    tags, bundles = document.column(UPOS).renamed(str.upper), document.column(FEATS)
    by_feature = defaultdict(set)
    for tag, bundle in set(zip(tags.by_word(), bundles.by_word(), strict=True)):
        for feature in features_of(bundle):
            by_feature[feature].add(tag)
    return TaggerTable(
        features=sorted(by_feature),
        tags_by_feature={feature: sorted(by_feature[feature]) for feature in sorted(by_feature)},
        auxiliaries=inventory_of(document.seen_forms.renamed(lowered), tags.where("AUX".__eq__)),
    )


def merged_tables(tables: Sequence[TaggerTable], *, is_language: bool) -> TaggerTable:
    users = Counter(feature for table in tables for feature in table.features)
    least = 0 if is_language else _SHARE_OF_A_FAMILY * len(tables)
    features = sorted(feature for feature in users if users[feature] >= least)
    free = {one for table in tables for one in table.features if one not in table.tags_by_feature}
    return TaggerTable(
        features=features,
        tags_by_feature={
            feature: sorted({tag for one in tables for tag in one.tags_by_feature.get(feature, ())})
            for feature in features
            if feature not in free
        },
        auxiliaries=merged_inventories(
            [one.auxiliaries for one in tables], is_language=is_language
        ),
    )
