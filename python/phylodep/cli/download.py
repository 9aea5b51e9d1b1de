"""Fetch treebanks from the public repositories of Universal Dependencies."""

import sys
from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import keywords
from phylodep.report.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("treebanks", nargs="+", metavar="TREEBANK", help="such as Faroese-OFT or fo_oft")
    add("--out", required=True, metavar="FOLDER", help="each treebank gets a folder in it")
    add("--release", metavar="2.2", help="default: the newest")
    add("--mirror", metavar="URL", help="default: UD's own repositories on GitHub")


def run(options: Namespace) -> None:
    downloads = phylodep.download(**keywords(options), progress=sys.stderr.isatty())
    table = Table(["treebank", "licence"], [[str(one.folder), one.licence] for one in downloads])
    print(table.render(), end="")
