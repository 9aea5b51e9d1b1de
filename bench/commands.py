"""Times every command as a whole process, on a small input and a large one.

    python bench/commands.py ud-treebanks-v2.2 --model runs/default-0 \\
        --matrix runs/select/matrix.tsv

`train` and `download` are left out: docs/figures/papers.md times the first.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from measure import watch
from phylodep.documents.surface import Tokens
from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation


def cases(options, scratch):
    """For each command, its small and its large input, with the arguments."""
    (large,) = options.ud.glob("*/en_ewt-ud-train.conllu")
    (unseen,) = options.ud.glob("*/fro_srcmf-ud-train.conllu")
    files = {name: scratch / name for name in ("small", "small.txt", "large.txt", "twenty")}
    files["small"].write_text(large.read_text("utf-8").partition("\n\n")[0], "utf-8")
    files["twenty"].write_text("\n\n".join(unseen.read_text("utf-8").split("\n\n")[:20]), "utf-8")
    for name, path in {"small.txt": files["small"], "large.txt": large}.items():
        files[name].write_text(Tokens(read_annotation([path])).text(), "utf-8")
    english = {"a sentence": files["small"], "205,000 words": large}
    texts = dict(zip(english, [files["small.txt"], files["large.txt"]], strict=True))
    out, lang = scratch / "out", ["--lang", "en"]

    for command, more in {
        "parse": [*lang, "-o", out],
        "parse --keep-arcs --confidence": [*lang, "-o", out],
        "suggest --doubts": [*lang, "-o", out],
        "evaluate --bundled": lang,
        "place": [],
        "show": [],
        "show --first 0": ["-o", scratch / "out.html"],
    }.items():
        yield command, {size: [path, *more] for size, path in english.items()}
    for command in ("parse --text", "suggest --text", "suggest --text --vocabulary"):
        yield command, {size: [path, *lang, "-o", out] for size, path in texts.items()}
    yield "parse --text --lang auto", {size: [path, "-o", out] for size, path in texts.items()}
    yield "merge", {size: [path, path, "-o", out] for size, path in english.items()}
    yield "evaluate", {size: [path, path] for size, path in english.items()}
    sizes = {"20 sentences": files["twenty"], "1,565 sentences": unseen}
    yield "adapt", {size: [path, "--lang", "fro", "--out", out] for size, path in sizes.items()}
    yield "report", {"bundled": ["-o", out], "95 nodes": [options.model, "-o", out]}
    yield "pack", {"95 nodes": [options.model, "--out", out]}
    yield "select --matrix", {"59 languages": [options.matrix, "--out", out]}
    yield "languages", {"bundled": []}
    yield "demo", {"": []}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--matrix", type=Path, required=True)
    options = parser.parse_args()
    table = Table(["command", *["input", "seconds", "peak MB"] * 2])
    with tempfile.TemporaryDirectory() as scratch:
        for command, inputs in cases(options, Path(scratch)):
            row = [command]
            for size, arguments in inputs.items():
                seconds, peak, _ = watch(*command.split(), *arguments)
                row += [size, seconds, round(peak)]
                if (out := Path(scratch, "out")).exists():
                    (shutil.rmtree if out.is_dir() else os.remove)(out)
            table.rows.append(row + [None] * (len(table.header) - len(row)))
    print(table.render("markdown"), end="")


if __name__ == "__main__":
    main()
