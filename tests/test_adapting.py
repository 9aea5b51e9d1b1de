import re
from functools import partial

import pytest

import phylodep
from phylodep.documents.document import Document
from phylodep.training.adapting.folds import CrossValidation
from phylodep.training.adapting.leaf import leaf_jobs
from phylodep.training.adapting.origin import Origin
from phylodep.training.data import TrainingSet
from support import (
    CASES,
    arcs,
    contents,
    document_of,
    edit_column,
    edit_word,
    invented_treebank,
    run,
    running_text,
    with_heads,
    without_arcs,
    word_rows,
    write,
    written_treebank,
)

PROBE = invented_treebank(15, seed="probe")
SUD = {"nsubj": "subj", "obj": "comp:obj", "amod": "mod", "nmod": "udep", "nmod:poss": "mod@poss"}


def in_sud(text):
    return edit_column(text, 7, lambda relation: SUD.get(relation, relation))


@pytest.fixture
def adapt(model, tmp_path):
    def adapt(text, lang="fo", out="out", **options):
        options = {"model": model, "cross_validate": False} | options
        return phylodep.adapt(
            write(tmp_path / "mine.conllu", text), lang, tmp_path / out, **options
        )

    return adapt


@pytest.fixture
def las(tmp_path):
    def las(model, lang, text):
        (result,) = model.evaluate(write(tmp_path / "gold.conllu", text), lang=lang).values()
        return result.scores.las_with_subtypes

    return las


def test_the_command_adds_a_leaf_scores_it_and_changes_nothing_else(model, las, tmp_path):
    before, out = contents(model.path), tmp_path / "out"
    data = write(tmp_path / "mine.conllu", in_sud(invented_treebank(20)))
    result = run(
        "adapt", data, "--lang", "Faroese", "--scheme", "sud", "--model", model.path, "--out", out
    )
    assert "Added the leaf fo, starting from North Germanic" in result.stdout
    *_, was, now = result.stdout.split()
    adapted = phylodep.load(out)
    assert float(was) < 60 < 90 < float(now)
    assert las(adapted, "fo", in_sud(PROBE)) > 90
    assert not {"nsubj", "obj"} & set(adapted.manifest.vocabulary_of("fo")["labels"])
    assert contents(model.path) == before
    for lang in ("da", "sv", "is", "World"):
        assert adapted.parse(PROBE, lang) == model.parse(PROBE, lang)


def test_cross_validation_scores_only_what_was_held_out(adapt):
    """Each sentence has a relation of its own, and stands twice."""
    blocks = invented_treebank(10).split("\n\n")[:-1]
    own = [
        edit_column(b, 7, lambda r, n=n: r if r == "root" else f"r{n}")
        for n, b in enumerate(blocks)
    ]
    assessment = (
        adapt("\n\n".join(own + own), cross_validate=True, scheme="own")
        .manifest.nodes["fo"]
        .assessment
    )
    assert assessment.words == 2 * sum(map(len, word_rows(invented_treebank(10))))
    assert all(
        e.words == e.wrong_head + e.wrong_label for r, e in assessment.errors.items() if r != "root"
    )


def test_a_language_with_no_code_takes_any_name_and_no_relatives_subtypes(adapt, tmp_path):
    text, name = invented_treebank(20, subtype="own"), "../my_<dialect>"
    with pytest.raises(phylodep.InputError, match="add --under"):
        adapt(text, "Elfdalian")
    adapted = adapt(text, name, under="sv")
    assert adapted.manifest.tree[name] == adapted.manifest.tree["sv"]
    relations = {relation for tree in arcs(adapted.parse(PROBE, name)) for _, relation in tree}
    assert "nmod:own" in relations and "nmod:gen" not in relations
    assert (
        adapt(text, "my_dialect", "other", under="World").route("my_dialect").node == "my_dialect"
    )
    assert {path.name for path in tmp_path.iterdir()} == {"mine.conllu", "out", "other"}


def test_replacing_a_leaf_keeps_what_its_relatives_borrow(adapt, model, las):
    text = in_sud(invented_treebank(20, verb_last=True))
    adapted = adapt(text, "tr", scheme="sud")
    assert adapted.manifest.nodes["tr"].adaptation.replaced
    assert las(adapted, "tr", in_sud(invented_treebank(9, 1, verb_last=True))) > 90
    assert model.route("kk").node == "tr"
    assert adapted.parse(PROBE, "kk") == model.parse(PROBE, "kk")


def test_the_loop_gives_the_same_leaf_from_either_model(adapt):
    first, more = invented_treebank(6), invented_treebank(12)
    earlier = adapt(first)
    chained = adapt(more, out="chained", model=earlier)
    again = adapt(more, jobs=1)
    assert again.manifest.nodes["fo"].parts == chained.manifest.nodes["fo"].parts
    assert again.manifest.data == chained.manifest.data
    assert len(contents(again.path)) == len(contents(chained.path))

    continued = adapt(invented_treebank(6, "new"), out="continued", model=chained)
    assert continued.manifest.nodes["fo"].adaptation.start == "fo"
    assert (
        len(continued.stored.training_hashes("fo")) == len(chained.stored.training_hashes("fo")) + 6
    )


def test_nothing_else_is_overwritten(adapt, model_copy, tmp_path):
    text = invented_treebank(3)
    adapt(text)
    write(tmp_path / "notes" / "a.txt", "mine")
    for out, options, message in [
        ("out", {"lang": "is"}, "would be lost"),
        ("out", {"model": tmp_path / "out"}, "is the model to adapt"),
        (model_copy, {}, "would be lost"),
        ("notes", {}, "is not a model"),
    ]:
        before = contents(tmp_path / out)
        with pytest.raises(phylodep.ModelError, match=message):
            adapt(text, out=out, **options)
        assert contents(tmp_path / out) == before


def test_learns_from_partial_annotation_and_not_from_guesses(adapt, model, las, caplog):
    gold = in_sud(invented_treebank(30))
    partial = edit_word(edit_word(gold, 2, head="_", relation="_"), 3, relation="_")
    pile = model.parse(invented_treebank(50, 2), "tr")
    adapted = adapt(partial + pile, cross_validate=True, scheme="sud")
    assert "50 left as guesses" in caplog.text
    assert len(adapted.stored.sentence_hashes["fo_adapted"]) == 30
    assert adapted.manifest.nodes["fo"].assessment.words == sum(map(len, word_rows(gold))) - 30
    assert las(adapted, "fo", in_sud(PROBE)) > 85


def test_heads_without_relations_teach_the_heads(adapt, model, tmp_path):
    def upside_down(text):
        rows = word_rows(text)
        return "".join(
            "".join(
                f"{r[0]}\t{r[1]}\t_\t{r[3]}\t_\t{r[5]}\t{n}\t_\t_\t_\n" for n, r in enumerate(words)
            )
            + "\n"
            for words in rows
        )

    parsed = adapt(upside_down(invented_treebank(50))).parse(PROBE, "fo", unconstrained=True)
    heads = [[head for head, _ in tree] for tree in arcs(parsed)]
    assert heads == [[head for head, _ in tree] for tree in arcs(upside_down(PROBE))]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            edit_column(without_arcs(PROBE), 3, lambda _: "_"),
            {},
            "no UPOS|no sentences to train on",
        ),
        (with_heads(2, 1, 0), {}, r"mine\.conllu:1: a cycle"),
        (PROBE, {"lang": "Slavic"}, "is a family"),
        (PROBE, {"lang": "a\tb", "under": "World"}, "cannot be the name"),
        (PROBE, {"lang": "new", "under": "Slavik"}, "nearest names are Slavic"),
    ],
)
def test_refusals(text, options, message, adapt, tmp_path):
    with pytest.raises(phylodep.InputError, match=message):
        adapt(text, **options)
    assert not (tmp_path / "out").exists()


def test_a_mistyped_label_gets_its_line_and_the_likely_one(interface, tmp_path):
    typo, out = CASES / "typo.conllu", tmp_path / "out"
    misspelt = write(tmp_path / "a.conllu", typo.read_text().replace("dobj", "nsbj:pass"))
    for path, message in {
        typo: "typo.conllu:7: 'dobj' .* mean 'obj'",
        misspelt: "mean 'nsubj'",
    }.items():
        with pytest.raises(phylodep.InputError, match=f"(?s){message}.*--scheme"):
            interface(
                ["adapt", path, "--lang", "en", "--out", out],
                partial(phylodep.adapt, path, "en", out),
            )
    assert not out.exists()


def test_a_new_label_that_is_used_throughout_is_learned(adapt, las):
    def relabelled(text):
        return text.replace("\tobj\t", "\tclf\t")

    assert las(adapt(relabelled(invented_treebank(30))), "fo", relabelled(PROBE)) > 90


def test_a_glimpse_of_a_new_script_leaves_the_tagger_alone(adapt, text_model, caplog):
    def in_greek(text):
        return edit_column(text, 1, lambda form: "".join(chr(0x3B1 + ord(c) % 24) for c in form))

    probe = edit_column(in_greek(written_treebank(9, 1)), 3, lambda _: "_")
    adapted = adapt(in_greek(written_treebank(3)), model=text_model)
    assert "does not know this script" in caplog.text
    assert without_arcs(adapted.parse(probe, "fo")) == without_arcs(text_model.parse(probe, "fo"))
    assert (
        adapt(in_greek(written_treebank(30)), model=text_model)
        .manifest.nodes["fo"]
        .parts["tagger"]
        .history
    )


def test_capitals_and_rare_ud_labels_are_no_other_scheme(adapt, model, las):
    text = edit_column(invented_treebank(1).replace("\tobj\t", "\tclf\t"), 7, str.upper)
    adapted = adapt(text, "da")
    assert adapted.manifest.vocabulary_of("da")["labels"] == [
        *model.manifest.vocabulary["labels"],
        "clf",
    ]
    assert las(adapted, "da", PROBE) > las(model, "da", PROBE) - 2


def test_tags_that_are_not_uds_are_named(adapt, model, interface, tmp_path, caplog):
    text = invented_treebank(2).replace("\tNOUN\t", "\tn\t").replace("\tVERB\t", "\tv\t")
    path, line = write(tmp_path / "a.conllu", text), text[: text.index("\tn\t")].count("\n") + 1
    interface(
        ["parse", path, "--model", model.path, "--lang", "da"],
        lambda: model.parse_file(path, "-", "da"),
    )
    assert re.search(f"a.conllu:{line}: these tags are not UD's.*'n', 'v'", caplog.text)
    adapted = adapt(text)
    assert "are learned as new ones: 'n', 'v'" in caplog.text
    caplog.clear()
    adapted.parse(text, "fo")
    assert not caplog.text


def test_tags_without_trees_teach_the_tagger_and_the_tokeniser(text_model, interface, tmp_path):
    def respelled(text):
        return text.replace("\tADJ\t", "\tNUM\t").replace("zum", "zom")

    data, out = (
        write(tmp_path / "a.conllu", without_arcs(respelled(written_treebank(60)))),
        tmp_path / "out",
    )
    arguments = ["adapt", data, "--lang", "fo", "--model", text_model.path, "--out", out]
    interface(arguments, lambda: phylodep.adapt(data, "fo", out, model=text_model))
    gold, adapted = (
        write(tmp_path / "fo.conllu", respelled(written_treebank(15, 1))),
        phylodep.load(out),
    )
    before, after = (one.evaluate(gold, start="text")["fo"].scores for one in (text_model, adapted))
    assert before.percent("upos") < 85 < 95 < after.percent("upos")
    assert before.percent("word_f1") < 98 < after.percent("word_f1")
    assert not adapted.manifest.nodes["fo"].parts["parser"].history


def test_unchecked_tags_beside_checked_arcs_do_not_teach_the_tagger(adapt, text_model):
    parsed = text_model.parse(running_text(written_treebank(6, 3)), "da")
    parts = (
        adapt(edit_word(parsed, 1, relation="vocative"), model=text_model)
        .manifest.nodes["fo"]
        .parts
    )
    assert parts["parser"].history and not parts["tagger"].history


def test_the_folds_score_a_tagger_with_the_features_that_it_would_ship_with(text_model):
    data = TrainingSet(document_of(written_treebank(6).replace("Mood=Ind", "_")), Document.join([]))
    origin = Origin(text_model, "da", None, data, is_other_scheme=False)
    jobs = [
        *leaf_jobs("da", data, origin, 0, ["tagger"]).values(),
        *CrossValidation("da", data, origin, 0).jobs,
    ]
    tables = [job.part().table for job in jobs if job.component.name == "tagger"]
    assert len(tables) == 6 and all("Mood=Ind" in table.features for table in tables)


def test_new_characters_tags_and_features_are_learned_from_a_packed_model(
    adapt, text_model, tmp_path
):
    def foreign(text):
        text = edit_column(text, 1, lambda form: form.translate(str.maketrans("hjrz", "ξψλω")))
        return text.replace("Case=Acc", "Case=Odd").replace("\tADJ\t", "\tQUALITY\t")

    phylodep.pack(text_model.path, tmp_path / "small")
    adapted = adapt(foreign(written_treebank(40)), model=tmp_path / "small", cross_validate=True)
    gold = write(tmp_path / "fo.conllu", foreign(written_treebank(15, 1)))
    scores = adapted.evaluate(gold, start="text")["fo"].scores
    assert min(map(scores.percent, ["las", "upos", "features", "word_f1"])) > 85
    before, after = adapted.manifest.nodes["fo"].adaptation.las_from_words
    assert before < after
    text = running_text(written_treebank(5, 2))
    assert adapted.parse(text, "sv") == phylodep.load(tmp_path / "small").parse(text, "sv")


def test_sentences_with_no_tags_and_no_spacing_leave_those_parts_alone(adapt, text_model):
    text = written_treebank(10).replace("SpaceAfter=No", "_")
    adapted = adapt(
        edit_column(edit_column(text, 3, lambda _: "_"), 5, lambda _: "_"), "da", model=text_model
    )
    prose = running_text(written_treebank(5, 2))
    assert without_arcs(adapted.parse(prose, "da")) == without_arcs(text_model.parse(prose, "da"))


def test_multiword_tokens_are_learned_from_sentences_with_no_spacing(adapt, text_model, tmp_path):
    adapted = adapt(written_treebank(40).replace("SpaceAfter=No", "_"), model=text_model)
    gold = write(tmp_path / "fo.conllu", written_treebank(15, 1))
    assert adapted.evaluate(gold, start="text")["fo"].scores.percent("word_f1") > 95
