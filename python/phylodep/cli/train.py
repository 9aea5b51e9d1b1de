"""Train a model down the family tree. Run it again to resume."""

from argparse import ArgumentParser, Namespace

import phylodep
from phylodep.cli.options import add_teaching, add_training, keywords
from phylodep.cli.progress import progress_display


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help="a UD release, treebank folders or CoNLL-U files")
    add("--out", required=True, metavar="MODEL", help="the model's folder")
    add("--only", metavar="hsb,kk", help="train just the nodes on the paths to these languages")
    add("--tree", metavar="FILE.nwk", help="a Newick tree in place of the built-in one")
    add(
        "--recipe",
        default="default",
        metavar="default|large|paper",
        help="the network and its training",
    )
    meaning = "train a large model, on a BERT or XLM-R; default: XLM-R base, from Hugging Face"
    add("--encoder", nargs="?", const=True, default=False, metavar="NAME_OR_FOLDER", help=meaning)
    add("--encoder-layer", type=int, metavar="N", help="whose states it reads; default: 7 of 12")
    add("--independent", action="store_true", help="train each treebank alone, from scratch")
    add("--parser-only", action="store_true", help="train no other component")
    add("--shards", type=int, metavar="N", help="train the root's parser on so many workers")
    add("--train-on-test", default="", metavar="CODES", help="test-only treebanks to train on")
    add("--apart", default="", metavar="CODES", help="treebanks for their own leaves alone")
    add("--keep-textless", action="store_true", help="use treebanks whose forms are all '_'")
    add("--partial", action="store_true", help="use the arcs of partly annotated sentences")
    add_teaching(parser, "text files named for their languages, as wo.txt, or a folder of them")
    add_training(parser)


def run(options: Namespace) -> None:
    with progress_display() as show:
        phylodep.train(**keywords(options), progress=show)
