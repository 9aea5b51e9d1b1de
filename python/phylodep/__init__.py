"""Dependency parsers trained down the family tree of the world's languages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phylodep.components.component import Component as Component
    from phylodep.components.options import ParseOptions as ParseOptions
    from phylodep.components.registry import register as register
    from phylodep.documents.document import Document as Document
    from phylodep.errors import DownloadError as DownloadError
    from phylodep.errors import InputError as InputError
    from phylodep.errors import ModelError as ModelError
    from phylodep.errors import PhylodepError as PhylodepError
    from phylodep.errors import TrainingError as TrainingError
    from phylodep.inputs.input import Input as Input
    from phylodep.kernels import eisner as eisner
    from phylodep.kernels import hinge_loss as hinge_loss
    from phylodep.kernels import margins as margins
    from phylodep.kernels import spanning_tree as spanning_tree
    from phylodep.model import Model as Model
    from phylodep.model import load as load
    from phylodep.phylogeny.sampler import TreeSampler as TreeSampler
    from phylodep.report.drawing import show as show
    from phylodep.similarity.clusters import cluster as cluster
    from phylodep.similarity.estimates import extrapolate as extrapolate
    from phylodep.similarity.learned_tree import learn_tree as learn_tree
    from phylodep.similarity.matrix import TransferMatrix as TransferMatrix
    from phylodep.similarity.run import select as select
    from phylodep.similarity.run import transfer_matrix as transfer_matrix
    from phylodep.tools.comparison import Comparison as Comparison
    from phylodep.tools.file_scores import evaluate as evaluate
    from phylodep.tools.merging import merge as merge
    from phylodep.tools.pack import pack as pack
    from phylodep.training.adapting.run import adapt as adapt
    from phylodep.training.recipes import RECIPES as RECIPES
    from phylodep.training.recipes import Recipe as Recipe
    from phylodep.training.run import train as train
    from phylodep.treebanks.download import download as download

__version__ = "0.2.0"

# Each name is imported when first used, so that parsing does not wait for what training needs.
_EXPORTS = {
    "components.component": ["Component"],
    "components.options": ["ParseOptions"],
    "components.registry": ["register"],
    "documents.document": ["Document"],
    "errors": ["DownloadError", "InputError", "ModelError", "PhylodepError", "TrainingError"],
    "inputs.input": ["Input"],
    "kernels": ["eisner", "hinge_loss", "margins", "spanning_tree"],
    "model": ["Model", "load"],
    "phylogeny.sampler": ["TreeSampler"],
    "report.drawing": ["show"],
    "similarity.clusters": ["cluster"],
    "similarity.estimates": ["extrapolate"],
    "similarity.learned_tree": ["learn_tree"],
    "similarity.matrix": ["TransferMatrix"],
    "similarity.run": ["select", "transfer_matrix"],
    "tools.comparison": ["Comparison"],
    "tools.file_scores": ["evaluate"],
    "tools.merging": ["merge"],
    "tools.pack": ["pack"],
    "training.adapting.run": ["adapt"],
    "training.recipes": ["RECIPES", "Recipe"],
    "training.run": ["train"],
    "treebanks.download": ["download"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
