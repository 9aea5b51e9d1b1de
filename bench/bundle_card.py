"""The tables of the bundled model's card."""

import statistics
from collections import defaultdict

from bundle_data import folder_of
from measure import with_mean
from phylodep.report.table import Table
from phylodep.treebanks.download import metadata_of
from published import UDPIPE_2

METRICS = {"word_f1": "words", "upos": "UPOS", "lemmas": "lemmas", "las": "LAS"}
SIZES = [500, 2000, 10_000, 30_000]


def card_tables(small, large, results, data):
    """`results` has each model's by "small" and "large"."""
    tables = {
        "By size": by_size(small, large),
        "Beside UDPipe 2": beside_udpipe(results["small"], results["large"]),
        "By treebank": by_treebank(results["small"], results["large"]),
        "From NTREX": from_ntrex(small),
        "Sources": sources(small, data),
    }
    return "\n".join(f"## {title}\n\n{one.render('markdown')}" for title, one in tables.items())


def by_size(small, large):
    table = Table(["annotated words", "scored languages", "small", "over 50", "large", "over 50"])
    groups = defaultdict(list)
    for one in sorted(small.languages(), key=lambda one: (one.words, one.source)):
        if one.las is not None:
            own = large.manifest.measured.get(one.code, one)
            groups[_size_of(one)].append((one.las, own.las))
    for name, pairs in groups.items():
        row = [name, len(pairs)]
        for scores in zip(*pairs, strict=True):
            row += [statistics.fmean(scores), sum(las > 50 for las in scores)]
        table.rows.append(row)
    return table


def _size_of(language):
    if not language.words:
        return "none, taught" if language.source == "taught" else "none"
    return next((f"under {size:,}" for size in SIZES if language.words < size), "more")


def beside_udpipe(small, large):
    """Without those that were trained on some of their test file."""
    codes = [code for code in UDPIPE_2 if code in small and not small[code].trained_on_test]
    codes = [code for code in codes if small[code].kind == "trained"]
    table = Table(["treebank", "small", "large", "UDPipe 2"])
    table.rows += (
        [code, small[code].las, (small | large)[code].las, UDPIPE_2[code]] for code in codes
    )
    return with_mean(table) if codes else table


def by_treebank(small, large):
    table = Table(["treebank", "trained on", "scored words", *METRICS.values(), "large"])
    kinds = {"trained": "it", "same-language": "its language", "unseen-language": "neither"}
    for code, result in small.items():
        kind = "4/5 of its test file" if result.trained_on_test else kinds[result.kind]
        scores = [result.scores[name] for name in ("words", *METRICS)]
        table.rows.append([code, kind, *scores, large[code].las if code in large else None])
    return table


def from_ntrex(model):
    groups, own = defaultdict(list), model.manifest.data
    for one in model.languages():
        if f"{one.code}_ntrex" in own:
            kind = "its raw text alone" if one.source == "clues" else "model-labelled text"
            groups[f"{kind}{', after its treebank' if one.words else ''}"].append(one.name)
    rows = ([kind, len(names), ", ".join(names)] for kind, names in sorted(groups.items()))
    return Table(["the leaf learned from", "languages", "which"], list(rows))


def sources(model, data):
    table = Table(["treebank", "code", "words", "licence", "contributors"])
    for bank in data.open_treebanks():
        if record := model.manifest.data.get(bank.code):
            about = metadata_of(folder := folder_of(bank))
            credit = [about["License"], about["Contributors"]]
            table.rows.append([folder.name, bank.code, record.words, *credit])
    return table
