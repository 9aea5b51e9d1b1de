"""Prints what phylodep and the tests of its kernels need, for installing on another platform."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
print(*(one.partition(";")[0] for one in project["dependencies"]), "pytest")
