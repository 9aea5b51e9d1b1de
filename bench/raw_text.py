"""Scores the tagger and the tokeniser, and prints the tables of docs/figures/plain-text.md.

    python bench/raw_text.py ud-treebanks-v2.2 --model runs/default-0 --cache runs/udpipe

Raw text is a test set's sentences as one paragraph. Scores from it are `udeval`'s. Needs the
`test` and `peers` extras.
"""

import argparse
import tempfile
from pathlib import Path

from udtools import udeval

import phylodep
from measure import with_mean
from phylodep.documents.surface import Tokens
from phylodep.errors import UnsplittableError
from phylodep.phylogeny.languages import language_of
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from published import SMALL, TINY, ZERO_SHOT
from udpipe_peer import UDPipe

SPLIT_BESIDE_UDPIPE = ["hu", "vi", "gl", "zh"]


def official(gold, process, metrics):
    with tempfile.TemporaryDirectory() as scratch:
        system = Path(scratch, "system.conllu")
        try:
            system.write_text(process(Tokens(read_annotation([gold])).text()), "utf-8")
        except UnsplittableError:
            return [0.0] * len(metrics)
        scores = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in (gold, system)))
    return [100 * scores[metric].f1 for metric in metrics]


def without_features(model, gold, code):
    rows = [row.split("\t") for row in gold.read_text("utf-8").split("\n")]
    text = "\n".join("\t".join([*r[:5], "_", *r[6:]] if len(r) == 10 else r) for r in rows)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "system").write_text(model.parse(text, code), "utf-8")
        return phylodep.evaluate(gold, Path(scratch, "system")).las


def accuracy(model, tests):
    table = Table(["language", "LAS, gold tags", "LAS, gold UPOS alone", "LAS, gold words"])
    table.header += ["UPOS", "features", "LAS, raw text", "word F1", "sentence F1"]
    for code, gold in tests.items():
        given, own = (model.evaluate({code: gold}, start=s)[code].scores for s in ("tags", "words"))
        row = [code, given.las, without_features(model, gold, code)]
        row += map(own.percent, ["las", "upos", "features"])
        row += official(
            gold, lambda t, code=code: model.parse(t, code), ["LAS", "Words", "Sentences"]
        )
        table.rows.append(row)
    return with_mean(table).render("markdown")


def splitting(model, treebanks, cache):
    table = Table(["language", "word F1", "sentence F1", "UDPipe word F1", "UDPipe sentence F1"])
    for code in SPLIT_BESIDE_UDPIPE:
        gold, peer = treebanks[code].split("test")[0], UDPipe(treebanks[code], cache)
        tokenise = peer.tokeniser()
        ours = official(
            gold, lambda text, code=code: model.parse(text, code), ["Words", "Sentences"]
        )
        # The scorer needs trees, and they have no part in these two scores.
        theirs = official(
            gold, lambda t, f=tokenise: model.parse(f(t), "World"), ["Words", "Sentences"]
        )
        table.rows.append([code, *ours, *theirs])
    return with_mean(table).render("markdown")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="for UDPipe's models; without it, no UDPipe")
    options = parser.parse_args()
    model = phylodep.load(options.model)
    treebanks = {language_of(treebank.code): treebank for treebank in find_treebanks(options.ud)}
    for name, group in {"Small": SMALL, "Tiny": TINY, "Zero-shot": ZERO_SHOT}.items():
        tests = {code: treebanks[code].split("test")[0] for code in group}
        print(f"## {name}\n\n{accuracy(model, tests)}", flush=True)
    if options.cache:
        print(f"## Splitting\n\n{splitting(model, treebanks, options.cache)}")


if __name__ == "__main__":
    main()
