"""Adapts the bundled model to languages that it never saw, and prints the tables of the manual.

    python bench/adapting.py ud-treebanks --cache runs/udpipe

Sentences are drawn at random from each training set. Needs the `peers` extra.
"""

import argparse
import logging
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import phylodep
from calibration import Arcs
from measure import COMMAND, with_mean
from phylodep.documents.comments import with_comment
from phylodep.report.table import Table
from phylodep.treebanks.discovery import find_treebanks
from study import UNCOVERED
from udpipe_peer import UDPipe

UNSEEN = [code for code in UNCOVERED if code != "gun_thomas"]  # Which has no training file.
FEW = ["got_proiel", "oc_ttb", "hbo_ptnk", "hu_szeged", "bg_btb"]
DRAWS = 3
SIZES = [20, 100, 500]


class Treebank:
    def __init__(self, treebank, scratch):
        self.code, self.test = treebank.code, treebank.split("test")[0]
        self.file, self.out = scratch / f"{self.code}-train.conllu", scratch / self.code
        blocks = treebank.training_files[0].read_text("utf-8").split("\n\n")[:-1]
        self.sentences = [with_comment(f"{b}\n\n", "sent_id", str(n)) for n, b in enumerate(blocks)]
        random.Random(0).shuffle(self.sentences)

    def write(self, sentences):
        self.file.write_text("".join(sentences), "utf-8")
        return self.file

    def adapt(self, sentences):
        return phylodep.adapt(self.write(sentences), self.code, self.out, cross_validate=False)

    def arcs(self, model, *, retag=True):
        return Arcs.of(model, self.code, self.test, retag=retag)


def twenty(treebanks, options):
    """The whole command, with its cross-validation."""
    table = Table(["treebank", "seconds", "LAS before", "after", "cross-validated", "UDPipe"])
    for one in treebanks:
        file, started = one.write(one.sentences[:20]), time.perf_counter()
        arguments = ["adapt", file, "--lang", one.code, "--out", one.out]
        subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)
        seconds, adapted = time.perf_counter() - started, phylodep.load(one.out)
        expected = adapted.manifest.measured[adapted.route(one.code).node].las
        peer = UDPipe(*find_treebanks(file), options.cache)
        parsed = peer.from_words(one.test.read_text("utf-8"))
        theirs = phylodep.evaluate(one.test, one.write(parsed))
        scores = one.arcs(phylodep.load()).las, one.arcs(adapted).las, expected, theirs.las
        table.rows.append([one.code, seconds, *scores])
    return [with_mean(table)]


def few(treebanks, options):
    """The change in LAS after 1 to 3 sentences: the worst and the mean of some draws."""
    header = [f"{size}, {what}" for size in (1, 2, 3) for what in ("worst", "mean")]
    table = Table(["treebank", "language", "LAS before", *header])
    for treebank in (bank for bank in find_treebanks(options.ud) if bank.code in FEW):
        one, bundled = Treebank(treebank, treebanks[0].out.parent), phylodep.load()
        before = one.arcs(bundled).las
        row = [one.code, "new" if bundled.route(one.code).is_borrowed else "known", before]
        for size in (1, 2, 3):
            draws = (random.Random(seed).sample(one.sentences, size) for seed in range(DRAWS))
            changes = [one.arcs(one.adapt(draw)).las - before for draw in draws]
            row += [min(changes), statistics.fmean(changes)]
        table.rows.append(row)
    return [table]


def curve(treebanks, options):
    """LAS and calibration by the number of sentences, with gold tags and with the tagger's."""
    header = ["treebank", *(f"{n}{tags}" for tags in ("", ", gold tags") for n in [0, *SIZES])]
    scores, errors = Table(header), Table(header)
    for one in treebanks:
        models = (
            one.adapt(one.sentences[:size]) if size else phylodep.load() for size in [0, *SIZES]
        )
        own, given = zip(*([one.arcs(m), one.arcs(m, retag=False)] for m in models), strict=True)
        scores.rows.append([one.code, *(arcs.las for arcs in own + given)])
        errors.rows.append([one.code, *(100 * arcs.error for arcs in own + given)])
    return [with_mean(scores), with_mean(errors)]


def main():
    parts = {part.__name__: part for part in (twenty, few, curve)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="for UDPipe's models")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        found = {treebank.code: treebank for treebank in find_treebanks(options.ud)}
        treebanks = [Treebank(found[code], Path(scratch)) for code in UNSEEN]
        for part in map(parts.get, options.parts):
            print(f"## {part.__doc__}\n", flush=True)
            for table in part(treebanks, options):
                print(table.render("markdown"), flush=True)


if __name__ == "__main__":
    main()
