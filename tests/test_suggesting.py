import re

import phylodep
from support import (
    arcs,
    checked,
    edit_word,
    invented_treebank,
    line,
    run,
    running_text,
    sentence,
    without_arcs,
    write,
    written_treebank,
)

EASY = invented_treebank(8, seed="easy")
ODD = sentence("# sent_id = odd", *(line(n, "=" * n, "X") for n in range(1, 7)))


def test_the_hardest_unannotated_sentence_comes_first(model, tmp_path):
    done = checked(model.parse(ODD.replace("=", "+").replace("+ odd", "= done"), "da"))
    source, output = write(tmp_path / "in", without_arcs(EASY) + done + ODD + ODD), tmp_path / "out"
    result = run("suggest", source, "--lang", "da", "--model", model.path, "--top", 3, "-o", output)
    found = model.suggest(source, "da", top=3)
    assert [one.sent_id for one in found] == [
        row.split()[0] for row in result.stdout.splitlines()[1:]
    ]
    assert found[0].sent_id == "odd" and len({one.sent_id for one in found} - {"done"}) == 3
    assert output.read_text("utf-8") == "".join(one.conllu for one in found)
    assert found[0].doubtful
    assert f"# highlight deprels = {' '.join(map(str, found[0].doubtful))}\n1\t" in found[0].conllu
    adapted = phylodep.adapt(output, "fo", tmp_path / "model", model=model)
    assert not adapted.manifest.nodes["fo"].parts["parser"].history


def test_a_sentence_that_was_trained_on_is_not_suggested(model, release, tmp_path):
    trained_on = (release / "UD_Danish-Toy/da_toy-ud-train.conllu").read_text("utf-8")
    source = write(tmp_path / "in", without_arcs(trained_on) + ODD)
    assert [one.sent_id for one in model.suggest(source, "da")] == ["odd"]


def test_from_plain_text(text_model, tmp_path):
    source = write(tmp_path / "in", running_text(written_treebank(5, "new")))
    found = text_model.suggest(source, "da", layout="text", top=2)
    assert len(found) == 2 and all(one.text in source.read_text("utf-8") for one in found)


def test_doubts_find_planted_errors_and_mark_nothing_else(model, tmp_path):
    blocks = [block + "\n\n" for block in EASY.split("\n\n")[:-1]]
    blocks[2] = edit_word(blocks[2], 1, relation="punct")
    blocks[5] = "# highlight deprels = 10\n" + edit_word(blocks[5], 1, head=len(arcs(blocks[5])[0]))
    text = "".join(blocks) + model.parse(ODD, "tr") + "# the end\n"
    source, output = write(tmp_path / "in", text), tmp_path / "out"
    found = model.doubts(source, "da")
    assert sorted((one.sent_id, one.word) for one in found) == [("2", 1), ("5", 1)]
    for one in found:
        assert (str(one.likelier_head), one.likelier_relation) == arcs(EASY)[int(one.sent_id)][0]
        assert text.split("\n")[one.line - 1].split("\t")[1] == one.form

    result = run("suggest", source, "--doubts", "--lang", "da", "--model", model.path, "-o", output)
    assert len(result.stdout.splitlines()) == 3
    marks = re.compile("# highlight deprels = (.*)\n")
    assert marks.findall(output.read_text("utf-8")) == ["1", "1 10"]
    assert marks.sub("", output.read_text("utf-8")) == marks.sub("", text)
