"""Lemma accuracy from gold words, beside UDPipe's tagger and beside looking the form up.

    python bench/lemmas.py ud-treebanks --out runs/lemmas --cache runs/udpipe

Words with no gold lemma are left out. The parsers are trained only briefly, as lemmas do not
depend on them. Needs the `peers` extra.
"""

import argparse
import logging
import random
import tempfile
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

import phylodep
from measure import with_mean
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from udpipe_peer import UDPipe

SCORED = ["hu_szeged", "wo_wtb", "sme_giella", "ug_udt", "cy_ccg"]
# For a model to adapt, which has seen none of those.
OTHERS = ["fi_tdt", "ga_idt", "tr_boun", "de_gsd", "ru_gsd", "id_gsd", "zh_gsd", "it_markit"]


def train(treebanks, codes, out):
    default = phylodep.RECIPES["default"]
    recipe = replace(default, budget=replace(default.budget, leaf=1, from_scratch=1, family=0.3))
    return phylodep.train([path for c in codes for path in treebanks[c].files], out, recipe=recipe)


def pairs(path):
    words = read_annotation([path])
    return list(zip(words.column("form").by_word(), words.column("lemma").by_word(), strict=True))


def accuracy(gold, lemmas):
    judged = [
        lemma == found for (_, lemma), found in zip(gold, lemmas, strict=True) if lemma != "_"
    ]
    return 100 * sum(judged) / len(judged)


def ours(model, code, path):
    (result,) = model.evaluate(path, start="words", lang=code).values()
    return result.scores.percent("lemmas")


def looked_up(known, gold):
    """A form's commonest lemma among the known pairs, or else the form itself."""
    table = dict(pair for pair, _ in reversed(Counter(known).most_common()) if pair[1] != "_")
    return accuracy(gold, [table.get(form, form) for form, _ in gold])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="for our two models")
    parser.add_argument("--cache", type=Path, required=True, help="for UDPipe's models")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    options = parser.parse_args()
    logging.disable()
    treebanks = {treebank.code: treebank for treebank in find_treebanks(options.ud)}
    trained = train(treebanks, SCORED, options.out / "scored")
    others = train(treebanks, OTHERS, options.out / "others")
    table = Table(["treebank", "trained", "UDPipe", "unseen", "copy"])
    table.header += ["20 sentences", "20, look up or copy"]
    for code in (code for code in SCORED if treebanks[code].split(options.split)):
        (path,), (training,) = treebanks[code].split(options.split), treebanks[code].training_files
        gold, peer = pairs(path), UDPipe(treebanks[code], options.cache)
        with tempfile.TemporaryDirectory() as scratch:
            theirs, twenty = Path(scratch, "theirs.conllu"), Path(scratch, "twenty.conllu")
            theirs.write_text(peer.tagger()(path.read_text("utf-8")), "utf-8")
            sentences = random.Random(0).sample(training.read_text("utf-8").split("\n\n")[:-1], 20)
            twenty.write_text("\n\n".join(sentences), "utf-8")
            row = [code, ours(trained, code, path)]
            row.append(accuracy(gold, [lemma for _, lemma in pairs(theirs)]))
            row += [ours(others, code, path), looked_up([], gold)]
            out = Path(scratch, "adapted")
            adapted = phylodep.adapt(twenty, code, out, model=others, cross_validate=False)
            row.append(ours(adapted, code, path))
            table.rows.append([*row, looked_up(pairs(twenty), gold)])
    print(with_mean(table).render("markdown"))


if __name__ == "__main__":
    main()
