"""Seeded fuzzing of the readers, the model loader and the bindings.

The tests run a few hundred cases. For longer, on a sanitizer build: .ci/sanitize SECONDS
"""

import copy
import faulthandler
import hashlib
import itertools
import json
import logging
import random
import shutil
import sys
import tempfile
import time
import xml.etree.ElementTree as ET
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import safetensors.numpy

import phylodep
from fieldwork import LEXICONS, TEXTS, saved
from phylodep import _core
from phylodep.components.parser.predictor import SCORER_ARRAYS
from phylodep.components.parser.relations import Relations
from phylodep.documents.interlinear.formats import format_of
from phylodep.documents.source import Leniency
from phylodep.inputs.lstm import bilstm_weights
from phylodep.store.compression import packed
from phylodep.store.folder import ModelFolder
from phylodep.treebanks.annotation import read_annotation
from support import (
    VERSION_2,
    assert_parsed,
    document_of,
    lemmatised,
    line,
    running_text,
    sentence,
    small_recipe_for_text,
    words_for,
    write,
    written_treebank,
)

TEXT = written_treebank(3) + sentence(line("1-2"), line(1, head=0, relation="root"), line("1.1"))
OLD_PARSE = (VERSION_2 / "suggested.conllu").read_text("utf-8")
PROSE = running_text(written_treebank(5))
PIECES = [
    *(
        character.encode()
        for character in '\t\n\r\0 #_-.01"|=[]{},é\u0301\u200d語\ufeff\u2028\U0010ffff'
    ),
    *[b"\n\n", b"-1", b'","', b"\xff", b"\xc3", b"\xed\xa0\x80", b"null", b"1e999"],
    *[b"2147483647", b"9" * 30, b"x" * 300],
]
NUMBERS = [0, 1, -1, 2, 17, 2001, 2**31 - 1, -(2**31)]
REALS = [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e-44, 0]


def mutate_bytes(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 8])):
        start, other = (chance.randrange(len(content) + 1) for _ in range(2))
        content[start : start + chance.choice([0, 1, 1, 3, 40, 10**6])] = chance.choice(
            [chance.choice(PIECES), b"", chance.randbytes(1), content[other : other + 60]]
        )
    return bytes(content)


def mutate_markup(content, chance):
    """It stays well-formed, so that the damage reaches the reader."""
    root = ET.fromstring(content)
    for _ in range(chance.choice([1, 2, 8])):
        one, other = chance.choices(list(root.iter()), k=2)
        pool = ["", " ", "-", "a b", "a\tb|c\n\n#", "_", *other.attrib.values()]
        if (kind := chance.randrange(4)) == 0 and len(one):
            one.remove(chance.choice(list(one)))
        elif kind == 1:
            one.append(copy.deepcopy(other))
        elif kind == 2 and one.attrib:
            one.set(chance.choice(list(one.attrib)), chance.choice(pool))
        else:
            one.text = chance.choice(pool)
    return ET.tostring(root, xml_declaration=True)


def mutate(value, chance):
    """Changes one part of nested lists, dictionaries and arrays."""
    if isinstance(value, np.ndarray):
        changed = value.copy()
        if changed.size and chance.random() < 0.6:
            pool = {"f": REALS, "u": [0, 16, 255]}.get(value.dtype.kind, NUMBERS)
            changed.flat[chance.sample(range(value.size), min(value.size, 2))] = chance.choice(pool)
            return changed
        shifted = np.frombuffer(b"." + value.tobytes(), value.dtype, offset=1).reshape(value.shape)
        forms = [value[1:], value[..., :-1], value[:0], value[::-1], value.T, value[None], shifted]
        return chance.choice([*forms, np.ones(value.shape, "f8"), np.ones(value.shape, "i8"), None])
    if isinstance(value, list | tuple | dict) and value and chance.random() < 0.95:
        changed = dict(value) if isinstance(value, dict) else list(value)
        key = chance.choice(list(changed) if isinstance(changed, dict) else range(len(changed)))
        if chance.random() < 0.05:
            del changed[key]
        else:
            changed[key] = mutate(changed[key], chance)
        return changed
    if isinstance(value, str) and chance.random() < 0.8:
        return chance.choice(["", "da", "World", "root", "a:b", "a\tb", "\0", "..", "0" * 64])
    return chance.choice([*NUMBERS, None, True, 0.5, "", [], {}])


class Targets:
    """Each takes one case, and may raise only the errors that it is documented to."""

    def __init__(self, model, scratch):
        self.model, self.scratch = model, scratch
        self.folder = ModelFolder(shutil.copytree(model.path, scratch / "model"))
        shutil.copytree(VERSION_2 / "model", self.folder.path, dirs_exist_ok=True)
        self.parts = {name: model.stored.part("da", name) for name in model.stored.components}
        self.parsed = model.parse(PROSE, "da", confidence=True)
        self.manifest = (model.path / "manifest.json").read_bytes()
        self.words = words_for(self.parts["parser"], document_of(TEXT))

    def reader(self, chance):
        layout = chance.choice(["conllu"] * 5 + ["text", "lines", "words"])
        text = chance.choice([TEXT, self.parsed, OLD_PARSE]) if layout == "conllu" else PROSE
        content = mutate_bytes(text.encode(), chance)
        source, output = write(self.scratch / "da.conllu", content), self.scratch / "out.conllu"
        with suppress(phylodep.InputError):
            phylodep.evaluate(source, write(output, TEXT))
        with suppress(phylodep.InputError):
            self.model.evaluate(source, start="text", accept=True)
        self.model.parse_file(
            source, output, "da", layout=layout, skip_bad=True, retag=True, force=True
        )
        self.model.suggest(source, "da", layout=layout, skip_bad=True)
        if layout == "conllu":
            self.model.doubts(source, "da", output=write(output, ""), skip_bad=True)
            phylodep.show(source).save(self.scratch / chance.choice(["a.txt", "a.svg"]))
        options = {name: chance.random() < 0.5 for name in ("keep_arcs", "confidence")}
        self.model.parse_file(source, output, "da", layout=layout, **options)
        if output.stat().st_size:
            assert len(read_annotation([output], Leniency(accept=True))), (
                "the output must read back as trees"
            )

    def fieldwork(self, chance):
        name = chance.choice([*TEXTS, *LEXICONS])
        source, output = saved(self.scratch, name), self.scratch / "out.conllu"
        content = source.read_bytes()
        if name.endswith("json") and chance.random() < 0.8:
            write(source, json.dumps(mutate(json.loads(content), chance)))
        elif content.startswith(b"<") and chance.random() < 0.8:
            write(source, mutate_markup(content, chance))
        else:
            write(source, mutate_bytes(content, chance))
        if name in LEXICONS:
            assert_parsed(self.model.parse("Kúma taka.", "da", lexicon=source))
        elif format_of(source):
            self.model.parse_file(source, output, "da", force=True)
            read_annotation([output], Leniency(accept=True))

    def loader(self, chance):
        kind, part, digest = chance.randrange(4), chance.choice(list(self.parts)), None
        is_old = kind == 1 and chance.random() < 0.3
        file = json.loads(
            (VERSION_2 / "model/manifest.json").read_bytes() if is_old else self.manifest
        )
        if kind == 0:
            content = mutate_bytes(self.manifest, chance)
        else:  # With a true checksum, so that the damage gets past it.
            if kind == 1:
                file["model"] = mutate(file["model"], chance)
            else:
                training = file["model"]["nodes"]["da"]["parts"][part]
                field = chance.choice(["weights", "weights", "table", "rows"])
                digest = self._damaged(self._arrays(part, field, chance), kind == 2, chance)
                training[field] = [digest] if field == "rows" else digest
            file["checksum"] = hashlib.sha256(msgspec.json.encode(file["model"])).hexdigest()
            content = msgspec.json.encode(file)
        write(self.folder.manifest_path, content)
        try:
            model = phylodep.load(self.folder.path, precision=chance.choice(["float32", "int8"]))
            assert_parsed(model.parse(PROSE, chance.choice(["da", "da", "fo"])))
            model.report(self.scratch / "page.html")
            model.evaluate(write(self.scratch / "da.conllu", TEXT))
        finally:
            if digest and digest not in self.model.manifest.digests:
                self.folder.arrays_path(digest).unlink()

    def _arrays(self, part, field, chance):
        training = self.model.manifest.nodes["da"].parts[part]
        if field == "table":
            table = mutate(msgspec.to_builtins(self.parts[part].table), chance)
            return {"table": np.frombuffer(zlib.compress(msgspec.json.encode(table)), np.uint8)}
        digest = training.rows[-1] if field == "rows" and training.rows else training.weights
        arrays = self.model.stored.folder.read_arrays(digest, "")
        return packed(arrays, dict.fromkeys(arrays, 0.05)) if chance.random() < 0.3 else arrays

    def _damaged(self, weights, as_bytes, chance):
        weights = weights | {"extra": np.zeros(1)} if as_bytes else mutate(weights, chance)
        arrays = weights.items() if isinstance(weights, dict) else []
        content = safetensors.numpy.save(
            {k: v.copy() for k, v in arrays if isinstance(v, np.ndarray)}, {"a": "b"}
        )
        if as_bytes:  # The header is where the structure is.
            content = mutate_bytes(content[:3000], chance) + content[3000:]
        digest = hashlib.sha256(content).hexdigest()
        write(self.folder.arrays_path(digest), content)
        return digest

    def bindings(self, chance):
        _core.select_instruction_set(chance.choice(_core.instruction_sets()))
        calls = self._valid_calls(chance)
        function, arguments = chance.choice(calls)
        try:
            function(*(arguments if chance.random() < 0.1 else _as_list(mutate(arguments, chance))))
        except (ValueError, TypeError) as error:
            raise phylodep.InputError from error
        finally:
            _core.select_instruction_set(_core.instruction_sets()[0])

    def _valid_calls(self, chance):
        weights, network = (
            self.parts["parser"].weights,
            self.parts["parser"].component.recipe.network,
        )
        precision = chance.choice(list(_core.Precision))
        decoder, loss, scheme = (
            chance.choice(list(e)) for e in (_core.Decoder, _core.Loss, _core.Scheme)
        )
        n, numbers = chance.choice([1, 2, 7, 17, 40]), np.random.default_rng(chance.getrandbits(32))
        scores = numbers.normal(size=(n + 1, n + 1, 3)).astype(np.float32)
        vectors = list(numbers.normal(size=(2, n, network.scorer_width)).astype(np.float32))
        heads, labels = np.arange(n, dtype=np.int32), np.ones(n, dtype=np.int32)
        scorer = [weights[name] for name in SCORER_ARRAYS[: 4 + n % 2]]

        plan = self.parts["parser"].component.encoder
        tables = [weights[f"embedding.{name}"] for name in ("tags", "features", "characters")]
        stacks = [[bilstm_weights(name, weights) for name in stack] for stack in plan.stacks]
        encoder = [*tables, bilstm_weights("spelling", weights), stacks]
        encoder.append([weights[name] for name in plan.projections])
        subtypes = [weights["subtypes"], np.int32([1, 2]), np.int32([1, 1])]

        def encoder_of(tags, features, characters, spelling, stacks, projections):
            layers = _core.InputLayer
            inputs = [
                layers.index(tags),
                layers.bag(features),
                layers.sequence(characters, spelling, precision),
            ]
            return _core.Encoder(inputs, stacks, projections, precision)

        def project(width, projection, words):
            _core.Encoder([_core.InputLayer.dense(width)], [[]], [projection]).encode(
                words, states=True
            )

        def parse(encoder, scorer, subtypes, words, given, names, kinds):
            parts = encoder_of(*encoder), _core.EdgeScorer(*scorer, precision=precision)
            parts[0].encode(words, 2)
            parser = _core.Parser(*parts, decoder, *subtypes, _core.Grammar(names, len(scorer[3])))
            parser.parse(words, 2, given=given if n % 2 else None, kinds=kinds, confidences=True)

        def split(table, text, words, gold, order, rates):
            lexicon = _core.Lexicon(*words) if n % 2 else None
            scores = _core.boundary_scores(table, text, lexicon, gold)
            _core.best_boundaries(scores, gold, gold[::-1].copy())
            _core.trained_boundaries(table, text, lexicon, gold, order, rates, 0.2)

        def learn(scorer, *batch):
            _core.EdgeScorer(*scorer).loss(loss, *batch)
            _core.EdgeScorer(*scorer, precision=precision).arc_scores(*batch[1:3])

        def lemmatise(edits, cases, forms, words, vectors):
            choices = _core.LemmaChoices([("", "")], [("", ""), *edits], cases, forms)
            choices.fitting(forms)
            choices.best(forms, words, vectors)

        def sample(parents, sizes, node):
            _core.TreeSampler(parents, sizes, scheme, 0).draw(node, 9)

        def rewrite(text, first_line, guessed, columns, heads, chances):
            page = _core.Page(text, first_line, chance.choice(list(_core.Arcs)))
            assert len(page.comments) <= len(page.column("Gloss")[1])
            page.review(["nsubj", "dep"])
            page.write(guessed, columns, heads, chances, page.comments)

        zeros = self.words.evidence[0].of_word * 0
        given = [np.int32(numbers.integers(-1, 1, len(zeros))) for _ in range(2)]
        names = ["lemma", "upos", "xpos", "feats", "head", "deprel", "Gloss"]
        guessed = {name: numbers.random(len(zeros)) < 0.5 for name in names}
        annotation = [
            guessed,
            {name: [["é"], zeros] for name in [*names, "form", "multiword", "token_misc"]},
            zeros,
            np.float32(zeros),
        ]

        relations = Relations(self.parts["parser"].vocabulary).names
        kinds = np.int32(numbers.integers(0, 2 * _core.NO_COPULA, len(zeros)))
        text = [heads % 3, heads % 13, heads % 2]
        lexicon = [heads % 3, np.int32([0, n]), labels[:1], np.bool_([True])]
        steps = [np.int32(3 - heads % 4), labels[:1] - 1, np.float32([0.1])]

        return [
            *[(split, [np.ones((8, 4), np.float32), text, lexicon, *steps])] * 2,
            (_core.eisner, [scores[..., 0]]),
            (_core.spanning_tree, [scores[..., 0]]),
            (_core.margins, [scores, heads, labels]),
            (_core.hinge_loss, [scores, heads, labels]),
            (_core.floats, [[1.0, 2.0]]),
            *[(parse, [encoder, scorer, subtypes, list(self.words), given, relations, kinds])] * 5,
            (project, [3, scores[0].T.copy(), [np.int32([0, n]), [[heads, scores[0]]]]]),
            (_core.write_words, [self.words.starts, np.uint8(given[0] + 2), *annotation, []]),
            *[(learn, [scorer, np.int32([0, n]), *vectors, heads, labels])] * 2,
            (lemmatise, [[("é", "a")], 1, ["é", "aé"], np.ones((2, 3), "f"), np.ones((4, 3), "f")]),
            (
                _core.best_bundles,
                [scores[1:, 0].copy(), np.int32([0, 0]), np.eye(2) > 0, heads % 2],
            ),
            (sample, [[-1, 0, 1, 1, 0], [0, 0, 3, 0, 5], 0]),
            (rewrite, [mutate_bytes(TEXT.encode(), chance), 1, *annotation]),
        ]


def _as_list(arguments):
    return arguments if isinstance(arguments, list) else [arguments]


TARGETS = ("reader", "fieldwork", "loader", "bindings")


def fuzz(target, model, scratch, seeds):
    """Returns how many cases were accepted and refused."""
    attempt, outcomes = getattr(Targets(model, scratch), target), Counter()
    for seed in seeds:
        try:
            attempt(random.Random(seed))
            outcomes["accepted"] += 1
        except phylodep.PhylodepError:
            outcomes["refused"] += 1
        except BaseException as error:
            error.add_note(f"fuzzing {target} with seed {seed}")
            raise
    return outcomes


def prepare(model):
    """Trains the model to fuzz with."""
    with tempfile.TemporaryDirectory() as data:
        for language in ("da", "sv"):
            write(Path(data, f"{language}.conllu"), written_treebank(20, language))
        write(Path(data, "da_more.conllu"), lemmatised(written_treebank(20)))
        phylodep.train(data, model, recipe=small_recipe_for_text())


def run(model, seconds, *targets):
    """Gives each target that much processor time. A case that takes a minute counts as a hang."""
    logging.disable()

    def seeds():
        end = time.process_time() + float(seconds)
        for seed in itertools.takewhile(lambda _: time.process_time() < end, itertools.count()):
            faulthandler.dump_traceback_later(60, exit=True)
            yield seed

    for target in targets or TARGETS:
        with tempfile.TemporaryDirectory() as scratch:
            outcomes = fuzz(target, phylodep.load(model), Path(scratch), seeds())
        print(
            f"{target}: {outcomes['accepted']} accepted, {outcomes['refused']} refused", flush=True
        )


if __name__ == "__main__":
    {"prepare": prepare, "run": run}[sys.argv[1]](*sys.argv[2:])
