"""`show`, `report` and the page of `select`, as text and in a browser."""

import random
from xml.etree import ElementTree

import conllu
import numpy as np
import pytest

import phylodep
from phylodep.phylogeny.languages import language_names
from phylodep.store.folder import ModelFolder
from phylodep.store.manifest import Stage
from support import edit_word, invented_treebank, line, run, sentence, with_heads, write

MARKUP = '</text></svg><script>console.error(1)</script><img src="x">&amp;{{7*7}}'
HEBREW = sentence(
    line(1, "החתול", head=2, relation="nsubj"),
    line(2, "ישן", "VERB", head=0, relation="root"),
    line(3, ".", "PUNCT", head=2, relation="punct"),
)
HOSTILE = sentence(
    f"# sent_id = {MARKUP}",
    f"# text = {MARKUP}",
    line(1, MARKUP, MARKUP, MARKUP, 2, MARKUP),
    line(2, "a\x1b[2J\x01b", head=0, relation="root"),
)


def random_heads(length, seed=0):
    chance, heads = random.Random(seed), [0] * length
    order = chance.sample(range(1, length + 1), length)
    for number, word in enumerate(order[1:], start=1):
        heads[word - 1] = chance.choice(order[:number])
    return heads


def test_in_the_terminal(tmp_path):
    parsed = edit_word(with_heads(2, 0, 4, 2, "_"), 3, misc="ArcConfidence=0.310")
    gold = write(tmp_path / "gold", with_heads(0) + with_heads(4, 0, 4, 2, 2))
    assert run("show", "-", "--gold", gold, input=parsed.encode()).stdout.split("\n") == [
        "# line 1",
        "  ╭─●    1  dep   2  NOUN  gold: 4 dep   bala",
        "╶─●      2  root  0  NOUN                bala",
        "  │ ╭─●  3  dep   4  NOUN  doubtful 31%  bala",
        "  ╰─●    4  dep   2  NOUN                bala",
        "  ●      5  _        NOUN  gold: 2 dep   bala",
        "",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_each_branch_leads_to_its_head_even_where_arcs_cross(seed):
    heads = random_heads(12, seed)
    rows = [row.split("●")[0] for row in str(phylodep.show(with_heads(*heads))).split("\n")[1:-1]]
    for row, head in zip(rows, heads, strict=True):
        corners = [column for column, cell in enumerate(row) if cell in "╭╰├"]
        assert corners == ([len(rows[head - 1])] if head else [])


def test_text_stays_text(tmp_path):
    assert "\x1b" not in str(phylodep.show(HOSTILE))
    phylodep.show(HOSTILE).save(tmp_path / "a.svg")
    elements = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert sum(element.text == MARKUP for element in elements) == 4
    assert {e.tag.rpartition("}")[2] for e in elements} == {
        "svg",
        "rect",
        "g",
        "text",
        "path",
        "title",
    }


def test_takes_files_text_and_token_lists_and_shows_in_a_notebook(model, tmp_path, caplog):
    text = edit_word(invented_treebank(3), 1, misc="A=b|ArcConfidence=0.2")
    path = write(tmp_path / "a.conllu", text)
    (html,) = {
        phylodep.show(one)._repr_html_() for one in (text, path, str(path), conllu.parse(text))
    }
    assert html.count("<svg") == 3 and 'class="doubtful"' in html
    assert (
        len(phylodep.show(text, first=2).sentences) == 2 and "stops after sentence 2" in caplog.text
    )
    assert "Danish (da)" in model._repr_html_()
    assert (
        run("show", path, "-o", path).returncode
        == run("show", path, "-o", tmp_path / "a.png").returncode
        == 1
    )


def test_training_stores_what_the_report_shows(model, release, tmp_path):
    assessment = model.manifest.nodes["da"].assessment
    assert list(assessment.las) == ["World", "Mainland Scandinavian", "da"]
    dev = model.evaluate(release, split="dev")["da_toy"].scores
    assert (assessment.words, assessment.las["da"]) == (dev.words, round(dev.las, 2))
    for options, basis in [([], "dev set"), (["--data", release], "test set")]:
        assert run("report", model.path, "-o", tmp_path / "a.html", *options).returncode == 0
        assert f"<bdi>Danish (da)</bdi><td>{basis}" in (tmp_path / "a.html").read_text("utf-8")


@pytest.fixture
def visit(browser):
    """Opens a file, which must load nothing else and have the console say nothing."""
    page, requests, messages = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", messages.append)

    def visit(path):
        requests.clear()
        page.goto(path.as_uri())
        assert (requests, messages) == ([path.as_uri()], [])
        assert not page.locator("script, img, parsererror").count()
        return page

    yield visit
    page.context.close()


def test_the_browser_check_can_fail(visit, tmp_path):
    with pytest.raises(AssertionError, match="missing"):
        visit(write(tmp_path / "a.html", '<link rel="stylesheet" href="missing.css">'))


@pytest.mark.parametrize("name", ["parses.html", "parses.svg"])
def test_parses_in_a_browser(name, visit, tmp_path):
    long = with_heads(*random_heads(60))
    gold = edit_word(HEBREW, 3, head=1)
    phylodep.show(HEBREW + HOSTILE + long, gold=gold + HOSTILE + long).save(tmp_path / name)
    page = visit(tmp_path / name)
    boxes = page.evaluate(
        """[...document.querySelectorAll('text[font-size="15"]')].map(word => {
            const box = word.getBoundingClientRect();
            return [box.left, box.right];
        })"""
    )
    assert len(boxes) == 65
    for in_reading_order in (boxes[2::-1], boxes[3:5], boxes[5:]):
        assert np.all(np.diff(np.ravel(in_reading_order)) > 0)
    assert page.locator(".wrong").count() == page.locator(".gold").count() == 1


def test_reports_in_a_browser(model_copy, visit, tmp_path):
    folder = ModelFolder(model_copy)
    manifest = folder.read_manifest()
    stages = [Stage(9, 50.0, True), Stage(9, 40.0, False), Stage(9, None, False)]
    manifest.nodes["sv"].parts["parser"].history = stages
    folder.commit(manifest)
    data = write(tmp_path / "a.conllu", edit_word(invented_treebank(5), 1, relation=MARKUP))
    adapted = phylodep.adapt(
        data, MARKUP, tmp_path / "adapted", model=model_copy, under="da", scheme="own"
    )
    adapted.report(tmp_path / "model.html")
    page = visit(tmp_path / "model.html")
    assert page.get_by_role("img", name="Swedish (sv)").locator(".cross").count() == 2
    assert page.get_by_text(MARKUP, exact=True).count() > 3

    phylodep.load().report(tmp_path / "bundled.html")
    assert visit(tmp_path / "bundled.html").get_by_role("row", name="Upper Sorbian").count() == 1


def test_the_selection_of_70_languages_in_a_browser(visit, tmp_path):
    groups = np.arange(70) % 5
    uas = 30 + 40 * (groups[:, None] == groups) + np.random.default_rng(0).uniform(0, 20, (70, 70))
    languages = [*list(language_names())[:69], MARKUP]
    phylodep.select(phylodep.TransferMatrix(languages, uas), tmp_path)
    page = visit(tmp_path / "selection.html")
    assert page.get_by_role("img", name="network").locator("circle").count() == 70
    assert page.get_by_role("img", name="matrix").locator("rect > title").count() == 70 * 70
    assert page.locator(".ring").count() == 2
    assert page.locator("#strata").get_by_text("the most typical").count() == 9
    assert page.locator("#errors tr").count() == 1 + 20
