"""Runs UD's validator."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def validator_errors(conllu, language):
    """The sentence and the cause of each, at all five levels."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "parsed.conllu")
        file.write_text(conllu, "utf-8")
        program = Path(sys.executable).with_name("udvalidate")
        command = [program, "--lang", language, "--max-err", "0", file]
        said = subprocess.run(command, capture_output=True, text=True, check=False)
    assert re.search("PASSED|FAILED", said.stderr + said.stdout), said.stderr
    pattern = r"Sent (\S+?)[\] ].*?\[L\d (?!WARNING)\w+ ([\w-]+)\]"
    return re.findall(pattern, said.stderr + said.stdout)
