"""The tiers of an ELAN file, and which annotations stand under which."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from phylodep.documents.interlinear.markup import read_xml, text_of
from phylodep.errors import InputError

_DEEPEST = 30
# A speaker's name follows an `@`, or stands before a name that FLEx gave.
_SPEAKER = re.compile(r"@(.*)$|^(.+?)_(?=(?:phrase|word|morph)-)")


@dataclass(eq=False)
class Annotation:
    identity: str
    value: str
    times: tuple[int, int] | None
    first_slot: str | None = None
    below: dict["Tier", list["Annotation"]] = field(default_factory=lambda: defaultdict(list))


@dataclass(eq=False)
class Tier:
    """Its `name` is without the speaker's, and its `path` runs from its top tier down to it."""

    name: str
    speaker: str
    path: list["Tier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)

    def under(self, annotation: Annotation, above: "Tier") -> list[Annotation]:
        """Its annotations under one of a tier on its path."""
        found = [annotation]
        for tier in self.path[len(above.path) :]:
            found = [child for one in found for child in one.below.get(tier, ())]
        return found


def read_tiers(path: Path) -> list[Tier]:
    root = read_xml(path, "ANNOTATION_DOCUMENT")
    slots = {
        slot.get("TIME_SLOT_ID", ""): int(value)
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if re.fullmatch("[0-9]{1,15}", value := slot.get("TIME_VALUE", ""))
    }
    children = defaultdict(list)
    for element in root.iterfind("TIER"):
        children[element.get("PARENT_REF")].append(element)
    tiers: list[Tier] = []

    def add(element: Element, parent: Tier | None) -> None:
        name = element.get("TIER_ID", "")
        named = _SPEAKER.search(name)
        speaker = element.get("PARTICIPANT") or (named[1] or named[2] or "" if named else "")
        tiers.append(tier := Tier(_SPEAKER.sub("", name), speaker))
        tier.path = [*(parent.path if parent else []), tier]
        if len(tier.path) > _DEEPEST:
            raise InputError(f"{path}: its tiers are more than {_DEEPEST} deep")
        _add_timed(element, tier, parent, slots)
        _add_referring(element, tier, parent)
        for child in children.pop(name, []):
            add(child, tier)

    for element in children.pop(None, []):
        add(element, None)
    return tiers


def _add_timed(element: Element, tier: Tier, parent: Tier | None, slots: dict[str, int]) -> None:
    """Each stands under the parent's annotation at whose slot, or in whose time, it begins."""
    above = parent.annotations if parent else []
    hosts = {one.first_slot: one for one in above}
    timed = sorted((one for one in above if one.times), key=lambda one: one.times or (0, 0))
    starts = [one.times[0] for one in timed if one.times]
    for one in element.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION"):
        first, last = one.get("TIME_SLOT_REF1", ""), one.get("TIME_SLOT_REF2", "")
        times = (slots[first], slots[last]) if first in slots and last in slots else None
        tier.annotations.append(
            Annotation(one.get("ANNOTATION_ID", ""), text_of(one), times, first)
        )
        host = hosts.get(first)
        if first in slots and (earlier := bisect_right(starts, slots[first])) and not host:
            host = timed[earlier - 1]
        if host:
            host.below[tier].append(tier.annotations[-1])
            if last not in slots:  # The next begins at a slot that has no time.
                hosts.setdefault(last, host)


def _add_referring(element: Element, tier: Tier, parent: Tier | None) -> None:
    """Those that subdivide an annotation are chained, and may be stored in any order."""
    hosts = {one.identity: one for one in parent.annotations} if parent else {}
    after = defaultdict(list)
    for one in element.iterfind("ANNOTATION/REF_ANNOTATION"):
        after[one.get("PREVIOUS_ANNOTATION")].append(one)
    waiting = after.pop(None, [])[::-1]
    while waiting or after:
        waiting = waiting or after.popitem()[1]  # A broken chain must not lose the rest.
        one = waiting.pop()
        if host := hosts.get(one.get("ANNOTATION_REF", "")):
            tier.annotations.append(
                Annotation(one.get("ANNOTATION_ID", ""), text_of(one), host.times)
            )
            host.below[tier].append(tier.annotations[-1])
            waiting += after.pop(tier.annotations[-1].identity, [])[::-1]
