"""Analyses that obey UD's rules, as its own validator judges them."""

import itertools
import random

import numpy as np
import pytest
from msgspec.structs import replace

import phylodep
from phylodep._core import Arcs
from phylodep.components.component import Request
from phylodep.components.parser.component import Parser
from phylodep.documents.column import Column
from phylodep.documents.symbols import UD_LABELS, UD_TAGS
from support import (
    arcs,
    assert_parsed,
    document_of,
    edit_column,
    invented_treebank,
    line,
    random_part,
    run,
    sentence,
    small_recipe,
    small_recipe_for_text,
    validator_errors,
    word_rows,
    write,
    written_treebank,
)


def random_words(seed, sentences, longest):
    chance, blocks = random.Random(seed), []
    for number in range(sentences):
        tags = chance.choices([*sorted(UD_TAGS), "PUNCT", "PUNCT"], k=chance.randint(1, longest))
        tags[chance.randrange(len(tags))] = "VERB"
        rows = [
            line(n, "a", tag, chance.choice(["_", "Polarity=Neg"])) for n, tag in enumerate(tags, 1)
        ]
        blocks.append(
            sentence(f"# sent_id = {number}", f"# text = {' '.join('a' * len(tags))}", *rows)
        )
    return "".join(blocks)


@pytest.fixture(scope="module")
def untrained():
    """A function from CoNLL-U to trees, by a parser whose every choice is chance."""
    symbols = zip(itertools.cycle(sorted(UD_TAGS)), sorted(UD_LABELS))
    rows = [line(n, tag=tag, relation=label) for n, (tag, label) in enumerate(symbols, 1)]
    part = random_part(
        Parser(small_recipe()),
        document_of(sentence(*rows), Arcs.IGNORED).with_columns(
            {"deprel": Column.of(sorted(UD_LABELS))}
        ),
        1,
    )
    predictor = part.predictor()

    def parse(text, *, is_constrained=True):
        document = document_of(text, Arcs.PARTIAL)
        wanted = {name: document.is_missing("head") for name in ("head", "deprel")}
        wanted["feats"] = np.ones(document.word_count, dtype=bool)
        parsed = predictor(document, Request(wanted=wanted, is_constrained=is_constrained))
        return str(document.with_guesses(parsed, wanted))

    return parse


def faulty(output, tmp_path):
    errors = validator_errors(write(tmp_path / "out.conllu", output), level=3)
    return {int(error.split("Sent ")[1].split("]")[0].split()[0]): error for error in errors}


def test_the_worst_parser_gives_valid_trees_and_keeps_those_that_were(untrained, tmp_path):
    words = random_words(0, 300, 25) + random_words(1, 600, 4).replace(
        "sent_id = ", "sent_id = 1000"
    )
    free, valid = untrained(words, is_constrained=False), untrained(words)
    assert_parsed(valid)
    assert not faulty(valid, tmp_path)

    numbers = [int(row[12:]) for row in words.split("\n") if row.startswith("# sent_id")]
    were_faulty = faulty(free, tmp_path)
    kept = [
        before == after
        for number, before, after, rows in zip(
            numbers, arcs(free), arcs(valid), word_rows(words), strict=True
        )
        if number not in were_faulty and all(row[3] != "PUNCT" for row in rows)
    ]
    assert len(were_faulty) > 300 and len(kept) > 100 and all(kept)


def test_kept_arcs_win_against_the_rules(untrained):
    given = [("2", "det"), ("0", "root"), ("4", "conj"), ("2", "punct"), ("_", "_")]
    rows = [line(n, "a", "VERB", "_", *arc) for n, arc in enumerate(given, 1)]
    (tree,) = arcs(untrained(sentence(*rows)))
    assert tree[:4] == given[:4] and tree[4][0] not in ("0", "4")


def test_the_head_of_a_fixed_expression_gets_the_tag_that_it_acts_as(untrained):
    given = [("ADP", 3, "advmod"), ("NOUN", 1, "fixed"), ("VERB", 0, "root")]
    rows = [line(n, "a", tag, "_", *arc) for n, (tag, *arc) in enumerate(given, 1)]
    assert [row[5] for row in word_rows(untrained(sentence(*rows)))[0]] == ["ExtPos=ADV", "_", "_"]


# Its determiners are tagged as adjectives, which UD forbids.
UNRULY = edit_column(invented_treebank(60), 3, lambda tag: tag.replace("DET", "ADJ"))


def dets(output):
    return sum(relation == "det" for tree in arcs(output) for _, relation in tree)


def test_the_rules_can_be_turned_off(tmp_path):
    source = write(tmp_path / "da.conllu", UNRULY)
    brief = replace(small_recipe().budget, leaf=60)  # So that it is not sure of every arc.
    model = phylodep.train(source, tmp_path / "m", recipe=small_recipe(budget=brief))
    held, free = (dets(model.parse(UNRULY, "da", unconstrained=off)) for off in (False, True))
    assert 0 < held < free  # A parser that learned to break them is followed where it is sure.
    arguments = "parse", source, "--lang", "da", "--model", model.path, "--unconstrained"
    assert dets(run(*arguments).stdout) == free
    other = phylodep.adapt(source, "da", tmp_path / "other", model=model.path, scheme="mine")
    assert dets(other.parse(UNRULY, "da")) == dets(other.parse(UNRULY, "da", unconstrained=True))


@pytest.mark.parametrize(
    ("text", "constrained"),
    [(UNRULY, phylodep.RECIPES["paper"].constrained), (UNRULY.replace("\tobj", "\tdobj"), True)],
    ids=["paper", "other labels"],
)
def test_the_papers_recipe_and_other_schemes_are_left_alone(text, constrained, tmp_path):
    source, recipe = write(tmp_path / "da.conllu", text), small_recipe(constrained=constrained)
    assert dets(phylodep.train(source, tmp_path / "m", recipe=recipe).parse(text, "da"))


def test_features_fit_the_tag_as_in_the_training_data(text_model):
    fitting = {
        (row[3], f)
        for rows in word_rows(written_treebank(150))
        for row in rows
        for f in row[5].split("|")
    }
    given = edit_column(edit_column(written_treebank(9, 1), 5, lambda _: "_"), 3, lambda _: "VERB")

    def misfits(**options):
        rows = itertools.chain(*word_rows(text_model.parse(given, "da", fill="feats", **options)))
        return {(row[3], f) for row in rows for f in row[5].split("|") if f != "_"} - fitting

    assert misfits(unconstrained=True) and not misfits()


def test_auxiliaries_and_copulas_are_those_of_the_language(tmp_path):
    def clause(form, lemma, relation):
        rows = [line(1, form, "AUX", "_", 2, relation), line(2, "bala", "NOUN", "_", 0, "root")]
        return sentence(
            rows[0].replace("\t_", f"\t{lemma}", 1), rows[1].replace("\t_", "\tbala", 1)
        )

    source = write(
        tmp_path / "da.conllu", clause("era", "er", "cop") * 60 + clause("vilo", "vil", "aux")
    )
    model = phylodep.train(source, tmp_path / "m", recipe=small_recipe_for_text())

    def first_word(text, **options):
        return word_rows(model.parse(text, "da", **options))[0][0]

    assert first_word(clause("era", "vil", "_"), unconstrained=True)[7] == "cop"
    assert first_word(clause("era", "vil", "_"))[7] != "cop"
    assert first_word(clause("erra", "_", "_"), fill="lemma", unconstrained=True)[2] != "er"
    assert first_word(clause("erra", "_", "_"), fill="lemma")[2] == "er"
