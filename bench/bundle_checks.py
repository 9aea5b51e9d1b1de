"""Measures the bundled model in ways that its card's scores do not show.

python bench/bundle_checks.py ud-treebanks --out runs/bundle
"""

import statistics
import tempfile
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

import phylodep
from bundle_data import BundleData
from calibration import Arcs
from measure import watch, with_mean
from phylodep.documents.surface import Tokens
from phylodep.report.table import Table
from phylodep.runtime.placement import rank_by_spelling
from phylodep.treebanks.annotation import read_annotation
from phylodep.treebanks.discovery import find_treebanks
from study import COVERED, UNCOVERED, Study, language_of, print_parts, study_options, write
from udpipe_peer import UDPipe
from validity import validator_errors

TEXT_WORDS, TEXTS = 200, 5
VALIDATED_LANGUAGES, VALIDATED_SENTENCES = 32, 50
FEW_WORDS = 500
BESIDE_UDPIPE = ["ta_mwtt", "sq_staf", "bho_bhtb", "hsb_ufal", "ka_gnc", "tr_framenet"]


class Checks(Study):
    @cached_property
    def model(self):
        return phylodep.load(self.options.model)

    @cached_property
    def held_out(self):
        """By treebank, of the languages that have a leaf."""
        files = BundleData(self.options.ud, self.out / "data").held_out()
        own = {one.code for one in self.model.languages() if one.words}
        return {code: paths for code, paths in files.items() if language_of(code) in own}

    def detection(self):
        """`--lang auto` on held-out texts of 200 words, each language weighing alike."""
        hits, mistakes = defaultdict(list), Counter()
        for code, paths in self.held_out.items():
            gold, language = read_annotation(paths), language_of(code)
            places = gold.starts[:-1] // TEXT_WORDS
            for number in range(min(TEXTS, gold.word_count // TEXT_WORDS)):
                text = Tokens(gold.where(places == number)).text()
                found = rank_by_spelling(self.model.stored, text)[0].name
                hits[language].append(found == language)
                mistakes[f"{code} as {found}"] += found != language
        right = 100 * statistics.fmean(map(statistics.fmean, hits.values()))
        worst = ", ".join(name for name, _ in (+mistakes).most_common(8))
        row = [len(hits), sum(map(len, hits.values())), right, worst]
        yield Table(["languages", "texts", "right, %", "commonest mistakes"], [row])

    def validity(self):
        """Sentences from raw text in which the validator finds an error at any level."""
        by_language = {language_of(code): paths for code, paths in self.held_out.items()}
        step, shares, causes = len(by_language) // VALIDATED_LANGUAGES or 1, {}, Counter()
        for language, paths in sorted(by_language.items())[::step]:
            gold = read_annotation(paths)
            text = Tokens(gold.part(0, min(len(gold), VALIDATED_SENTENCES))).text()
            parsed = self.model.analyse(text, language)
            errors = validator_errors(str(parsed), language)
            shares[language] = 100 * len({sentence for sentence, _ in errors}) / len(parsed)
            causes.update(cause for _, cause in errors)
        worst = ", ".join(f"{one} {shares[one]:.0f}" for one in sorted(shares, key=shares.get)[-4:])
        common = ", ".join(f"{cause} {count}" for cause, count in causes.most_common(5))
        row = [len(shares), statistics.fmean(shares.values()), worst, common]
        yield Table(["languages", "invalid, %", "worst", "causes"], [row])

    def calibration(self):
        """The expected calibration error on each test set of 2,000 words or more, in percent."""
        table = Table(["tags", "test sets", "mean error", "worst", "on"])
        for name, retag in {"own": True, "gold": False}.items():
            found = {
                code: Arcs.of(self.model, code, paths[0], retag=retag)
                for code, paths in self.held_out.items()
            }
            errors = {code: 100 * one.error for code, one in found.items() if one.is_enough}
            worst, mean = max(errors, key=errors.get), statistics.fmean(errors.values())
            table.rows.append([name, len(errors), mean, errors[worst], worst])
        yield table

    def smallest(self):
        """Languages with under 500 words, by their own leaves and by their parents, from words."""
        table, nodes = Table(["treebank", "own leaf", "borrowed"]), self.model.manifest.nodes
        few = {one.code for one in self.model.languages() if 0 < one.words < FEW_WORDS}
        for code, paths in self.held_out.items():
            if (language := language_of(code)) in few:
                results = (
                    self.model.evaluate({code: paths}, lang=lang, start="words")[code]
                    for lang in (language, nodes[language].parent)
                )
                table.rows.append([code, *(result.scores.las for result in results)])
        yield with_mean(table)

    def outside(self):
        """Languages that it was not trained on, from gold words."""
        for group in (COVERED, UNCOVERED):
            table = Table(["treebank", "no trees", "20 sentences"])
            for code in group:
                after, _ = self.after(self.model, code, 20, cross_validate=False)
                table.rows.append([code, self.las(self.model, code), after])
            yield with_mean(table)

    def udpipe(self):
        """Beside UDPipe 1.4, trained with its defaults on the same files and given gold words."""
        data = self.out / "data"
        table = Table(["treebank", "words", "from text", "from words", "UDPipe 1.4, from words"])
        banks = {bank.code: bank for bank in find_treebanks([data / "train", data / "dev"])}
        for code in BESIDE_UDPIPE:
            # `Model.evaluate` would leave out sentences that are also in the training file.
            (gold,) = self.held_out[code]
            words, text = gold.read_text("utf-8"), Tokens(read_annotation([gold])).text()
            parses = [
                self.model.parse(text, code, layout="text"),
                self.model.parse(words, code, retag=True),
                UDPipe(banks[code], self.out / "udpipe").from_words(words),
            ]
            files = (write(self.out / "parsed.conllu", parsed) for parsed in parses)
            scores = [phylodep.evaluate(gold, path).las for path in files]
            table.rows.append([code, self.model.manifest.data[code].words, *scores])
        yield with_mean(table)

    def start(self):
        """The whole command on one sentence, the best of five runs."""
        table = Table(["--lang", "seconds", "peak MB"])
        model = ["--model", self.options.model] if self.options.model else []
        with tempfile.TemporaryDirectory() as scratch:
            text = Path(scratch, "a.txt")
            text.write_text("The old baker opened her shop early in the morning.", "utf-8")
            for lang in ("en", "pt", "zh", "ca", "auto"):
                runs = [watch("parse", text, "--text", "--lang", lang, *model) for _ in range(5)]
                table.rows.append([lang, *min(runs)[:2]])
        yield table


if __name__ == "__main__":
    parts = [Checks.detection, Checks.validity, Checks.calibration, Checks.smallest]
    parser = study_options(__doc__, [*parts, Checks.outside, Checks.start, Checks.udpipe])
    parser.add_argument("--model", type=Path, help="default: the bundled one")
    print_parts(Checks(parser.parse_args()))
