"""Counts the instructions that each of Arm's kernels takes to parse a file, under emulation.

.ci/arm runs/arm
python bench/arm.py runs/arm/python runs/default-0 ta_ttb-ud-test.conllu ta
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from phylodep.report.table import Table
from phylodep.treebanks.annotation import read_annotation

PROGRAM = """
import pathlib, sys, phylodep
from phylodep import _core
model, path, lang, kernels, times = sys.argv[1:]
_core.select_instruction_set(kernels)
model = phylodep.load(model)
for _ in range(int(times)):
    model.parse(pathlib.Path(path).read_text("utf-8"), lang)
"""


def main():
    python, model, path, lang = sys.argv[1:]
    words = read_annotation([Path(path)]).word_count
    table = Table(["kernels", "instructions for a word", "to the baseline's"])
    with tempfile.TemporaryDirectory() as scratch:
        source, plugin = Path(__file__).with_name("instructions.cpp"), f"{scratch}/count.so"
        subprocess.run(["c++", "-shared", "-fPIC", source, "-o", plugin], check=True)

        def count(kernels, times):
            command = [python, "-c", PROGRAM, model, path, lang, kernels, str(times)]
            environment = os.environ | {"QEMU_PLUGIN": plugin, "OPENBLAS_NUM_THREADS": "1"}
            result = subprocess.run(command, env=environment, capture_output=True, check=True)
            return int(result.stderr.split()[-1])

        # The difference leaves out all that a run does only once.
        names = ["baseline", "neon", "neon_dotprod"]
        counts = {name: (count(name, 2) - count(name, 1)) // words for name in names}
    table.rows += ([name, f"{n:,}", n / counts["baseline"]] for name, n in counts.items())
    print(table.render("markdown"), end="")


if __name__ == "__main__":
    main()
