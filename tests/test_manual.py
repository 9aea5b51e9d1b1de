"""Runs the manual's examples on invented data, and checks that it names all there is."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import phylodep
from fieldwork import saved
from phylodep.cli import argument_parser, main
from support import checked, invented_treebank, running_text, write, written_treebank

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "python/phylodep/bundled/README.md",
]
BLOCK = re.compile(r"(<!-- not run.*?-->\n)?```(sh|python)\n(.*?)```", re.DOTALL)
# These train for long, or reach the network. Their options are still checked.
NOT_RUN = re.compile(
    r"ud-treebanks-v\d|runs/|phylodep (download|demo|serve)|--(scheduler|large|teacher)"
)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Models stay from page to page, and so train once."""
    return furnished(tmp_path_factory.mktemp("desk"))


def furnished(folder):
    """With the files that the examples speak of."""
    for name in ["hsb_ufal-ud-train", "hsb_ufal-ud-test", "kk_ktb-ud-train", "fo_oft-ud-test"]:
        write(folder / "ud-treebanks" / f"{name}.conllu", written_treebank(3, name))
    write(folder / "story.txt", running_text(written_treebank(4, "story")))
    write(folder / "more.txt", running_text(written_treebank(1, "more")))
    for name in ("tagged", "gold", "mine"):
        write(folder / f"{name}.conllu", invented_treebank(3))
    write(folder / "scores.tsv", "hsb\t70\nkk\t60\n")
    saved(folder, "story.flextext")
    return folder


def run_commands(script):
    for line in script.replace("\\\n", "").splitlines():
        if corrected := re.match(r"# Correct (\S+\.conllu)", line):
            path = Path(corrected[1])
            write(path, checked(path.read_text("utf-8")))
        elif corrected := re.match(r"# Correct the tags of (\S+)", line):
            path = Path(corrected[1])
            write(path, checked(path.read_text("utf-8")).replace("= yes", "= tags lemmas"))
        elif corrected := re.match(r"# Correct (\S+\.tsv)", line):
            write(Path(corrected[1]), Path(corrected[1]).read_bytes().replace(b"?\t", b"\t"))
        elif line.startswith("phylodep "):
            arguments = shlex.split(line, comments=True)[1:]
            argument_parser().parse_args(arguments)
            assert NOT_RUN.search(line) or main(arguments) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run_and_links_lead_somewhere(page, desk, tmp_path, monkeypatch):
    is_tutorial = page.parent.name == "tutorials"  # Which must need no other page.
    monkeypatch.chdir(furnished(tmp_path) if is_tutorial else desk)
    text, names = page.read_text("utf-8"), {"phylodep": phylodep}
    for is_excused, language, code in BLOCK.findall(text):
        if language == "sh":
            run_commands(code)
        elif not is_excused:
            exec(code, names)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        titles = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in {
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
        }


def test_the_reference_names_every_command_option_and_function():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    (commands,) = argument_parser()._subparsers._group_actions
    for name, command in commands.choices.items():
        (usage,) = re.findall(rf"^phylodep {name}\b.*(?:\n .*)*", reference, re.MULTILINE)
        for action in command._actions[1:]:
            assert not action.option_strings or action.option_strings[0] in usage, name
    assert not [
        name for name in phylodep.__all__ if not re.search(rf"`(phylodep\.)?{name}\b", reference)
    ]


@pytest.mark.parametrize(
    "code", ["import phylodep", "import phylodep; phylodep.load().parse('Hello.', 'en')"]
)
def test_importing_and_parsing_load_neither_dynet_nor_an_extra(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "phylodep" in loaded
    assert not loaded & {"dynet", "distributed", "infomap", "ufal", "psutil", "jinja2", "requests"}
    assert not loaded & {"ctranslate2", "huggingface_hub", "tokenizers"}
