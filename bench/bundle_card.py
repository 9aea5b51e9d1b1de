"""The tables of the bundled model's card."""

import statistics

from bundle_data import folder_of
from phylodep.report.table import Table
from phylodep.treebanks.download import metadata_of
from published import UDPIPE_2

METRICS = {"word_f1": "words", "upos": "UPOS", "lemmas": "lemmas", "las": "LAS"}
SIZES = [(0, 500), (500, 2000), (2000, 10_000), (10_000, 30_000), (30_000, 1_000_000)]


def card_tables(model, results, data):
    tables = {
        "By size": by_size(model),
        "Beside UDPipe 2": beside_udpipe(results),
        "By treebank": by_treebank(results),
        "Sources": sources(model, data),
    }
    return "\n".join(f"## {title}\n\n{one.render('markdown')}" for title, one in tables.items())


def by_size(model):
    table = Table(["training words", "languages", "mean LAS", "with LAS over 50"])
    measured = [one for one in model.languages() if one.words and one.las is not None]
    for least, most in SIZES:
        if scores := [one.las for one in measured if least <= one.words < most]:
            name = f"{least:,} to {most:,}" if (least, most) != SIZES[-1] else "more"
            good = sum(las > 50 for las in scores)
            table.rows.append([name, len(scores), statistics.fmean(scores), good])
    return table


def beside_udpipe(results):
    """Without those that were trained on some of their test file."""
    codes = [code for code in UDPIPE_2 if code in results and not results[code].trained_on_test]
    codes = [code for code in codes if results[code].route.kind == "trained"]
    table = Table(["treebank", "phylodep", "UDPipe 2"])
    table.rows += ([code, results[code].scores.las, UDPIPE_2[code]] for code in codes)
    if codes:
        _, *columns = zip(*table.rows, strict=True)
        table.rows.append(["mean", *map(statistics.fmean, columns)])
    return table


def by_treebank(results):
    table = Table(["treebank", "trained on", "scored words", *METRICS.values()])
    kinds = {"trained": "it", "same-language": "its language", "unseen-language": "neither"}
    for code, result in results.items():
        kind = "4/5 of its test file" if result.trained_on_test else kinds[result.route.kind]
        scores = result.scores.as_dict()
        table.rows.append([code, kind, result.scores.words, *(scores[name] for name in METRICS)])
    return table


def sources(model, data):
    table = Table(["treebank", "code", "words", "licence", "contributors"])
    for bank in data.open_treebanks():
        if record := model.manifest.data.get(bank.code):
            about = metadata_of(folder := folder_of(bank))
            credit = [about["License"], about["Contributors"]]
            table.rows.append([folder.name, bank.code, record.words, *credit])
    return table
