"""Measures the splitting of real text and the validity of trees, for docs/figures/plain-text.md.

    python bench/plain_text.py ud-treebanks --ntrex NTREX --out runs/text --cache runs/udpipe

It first trains one model of `TRAINED`, or resumes it. Raw text is a test set's sentences as one
paragraph. Needs the `test` and `peers` extras.
"""

import argparse
import itertools
import logging
import sys
from collections import Counter
from pathlib import Path

import phylodep
from measure import with_mean
from phylodep.documents.surface import Tokens, visible
from phylodep.phylogeny.languages import language_names, language_of
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from phylodep.writing.plain import composed
from raw_text import official
from udpipe_peer import UDPipe
from validity import validator_errors

BESIDE_UDPIPE = [
    *["zh_gsd", "ja_gsd", "th_tud", "vi_vtb", "wo_wtb"],
    *["cy_ccg", "ug_udt", "sme_giella", "hy_armtdp", "de_gsd"],
]
VALIDATED = [
    *["en_ewt", "de_gsd", "nl_alpino", "fr_gsd", "pt_bosque"],
    *["ru_gsd", "sk_snk", "fi_tdt", "tr_boun", "zh_gsd"],
]
OTHERS = ["af_afribooms", "da_ddt", "el_gud", "he_iahltwiki", "ko_gsd", "mr_ufal"]
TRAINED = sorted({*BESIDE_UDPIPE, *VALIDATED, *OTHERS})
DEVELOPMENT_DOCUMENTS = 25  # Of NTREX. Faults were looked for in these, so they are not scored.
# NTREX names these by other codes than UD's.
NTREX_NAMES = {"zh": "zho-TW", "en": "eng-GB", "fr": "fra", "pt": "por"}


def splitting(model, treebanks, options):
    """F1 of words and sentences from raw text."""
    table = Table(["treebank", "words", "UDPipe's", "sentences", "UDPipe's"])
    for code in BESIDE_UDPIPE:
        gold, peer = treebanks[code].split("test")[0], UDPipe(treebanks[code], options.cache)
        tokenise, metrics = peer.tokeniser(), ["Words", "Sentences"]
        ours = official(gold, lambda text, code=code: model.parse(text, code), metrics)
        # The scorer needs trees, and they have no part in these two scores.
        theirs = official(gold, lambda text, f=tokenise: model.parse(f(text), "World"), metrics)
        table.rows.append([code, ours[0], theirs[0], ours[1], theirs[1]])
    return with_mean(table)


def news(model, treebanks, options):
    """F1 on NTREX, with each document's lines joined into a paragraph."""
    ids = (options.ntrex / "DOCUMENT_IDS.tsv").read_text("utf-8").split()
    table = Table(["language", "sentences", "their ends", "headlines apart", "all lines apart"])
    for language in sorted(set(map(language_of, TRAINED)) - {"th"}):  # Thai marks no ends.
        names = [NTREX_NAMES.get(language), *language_names()[language]]
        files = (options.ntrex / "NTREX-128" / f"newstest2019-ref.{name}.txt" for name in names)
        if (file := next(filter(Path.exists, files), None)) is None:
            continue
        lines = zip(ids, map(str.strip, file.read_text("utf-8").split("\n")), strict=False)
        groups = itertools.groupby(lines, lambda pair: pair[0])
        documents = [[line for _, line in group] for _, group in groups][DEVELOPMENT_DOCUMENTS:]
        headed = [part for lines in documents for part in (lines[:1], lines[1:])]
        apart = [[line] for lines in documents for line in lines]
        expected = _ends(itertools.chain(*documents))
        found = [_ends(_split(model, one, language)) for one in (documents, headed, apart)]
        joined, *others = (_f1(*map(itertools.pairwise, (expected, ends))) for ends in found)
        table.rows.append([language, joined, _f1(expected, found[0]), *others])
    return with_mean(table)


def _split(model, paragraphs, language):
    space = "" if language in ("zh", "ja") else " "
    text = "\n\n".join(map(space.join, paragraphs))
    return [sentence.text for sentence in model.analyse(text, language).sentences]


def _ends(sentences):
    return list(itertools.accumulate((len(visible(composed(one))) for one in sentences), initial=0))


def _f1(expected, found):
    expected, found = set(expected), set(found)
    return 200 * len(expected & found) / (len(expected) + len(found))


def validity(model, treebanks, options):
    """The share of sentences from raw text that the validator faults, and LAS."""
    table = Table(["treebank", "invalid, %", "unconstrained", "LAS", "unconstrained"])
    causes = Counter()
    for code in VALIDATED:
        gold, shares, scores = treebanks[code].split(options.split)[0], [], []
        text = Tokens(read_annotation([gold])).text()
        for unconstrained in (False, True):
            parsed = model.parse(text, code, unconstrained=unconstrained)
            errors = validator_errors(parsed, language_of(code))
            shares.append(100 * len(dict(errors)) / parsed.count("# sent_id"))
            scores += official(gold, lambda _, parsed=parsed: parsed, ["LAS"])
            causes.update(cause for _, cause in errors if not unconstrained)
        table.rows.append([code, *shares, *scores])
    print("Errors that remain:", causes.most_common(), file=sys.stderr)
    return with_mean(table)


def capitals(model, treebanks, options):
    """UPOS from gold words, as they are written and in capitals."""
    table = Table(["treebank", "as written", "in capitals", "loss"])
    for code in TRAINED:
        gold = read_annotation(treebanks[code].split(options.split))
        sentences = [[word.form for word in sentence.words] for sentence in gold.sentences]
        if sum(form != form.upper() for forms in sentences for form in forms) > gold.word_count / 2:
            shouted = [[form.upper() for form in forms] for forms in sentences]
            usual, loud = (_upos(model.analyse(one, code), gold) for one in (sentences, shouted))
            table.rows.append([code, usual, loud, usual - loud])
    return with_mean(table)


def _upos(tagged, gold):
    pairs = zip(*(one.column("upos").by_word() for one in (tagged, gold)), strict=True)
    return 100 * sum(ours == right for ours, right in pairs) / gold.word_count


def main():
    parts = {part.__name__: part for part in (splitting, news, validity, capitals)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--ntrex", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="for the model")
    parser.add_argument("--cache", type=Path, required=True, help="for UDPipe's models")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--split", default="test", help="of the last two parts")
    options = parser.parse_args()
    logging.disable()
    treebanks = {one.code: one for one in find_treebanks(options.ud)}
    model = phylodep.train(
        [path for code in TRAINED for path in treebanks[code].files], options.out
    )
    for part in map(parts.get, options.parts):
        print(
            f"## {part.__doc__}\n\n{part(model, treebanks, options).render('markdown')}", flush=True
        )


if __name__ == "__main__":
    main()
