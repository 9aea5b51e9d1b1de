"""`Model.report`, and the picture that a notebook shows of a model."""

from phylodep.documents.source import STRICT
from phylodep.errors import InputError
from phylodep.files import StrPath
from phylodep.runtime.analyser import Analyser
from phylodep.tools.assessment import assess_path
from phylodep.tools.evaluation import gold_treebanks
from phylodep.treebanks.discovery import Data, files_of


def report(
    model: Analyser,
    output: StrPath,
    *,
    data: Data | None = None,
    split: str = "test",
    force: bool = False,
) -> None:
    """Writes a page of HTML with the model's tree, learning curves, gains and errors.

    Args:
        output: The file.
        data: Treebanks to score on, in place of the scores that training stored.
        split: Which of their files: "train", "dev" or "test".
        force: Replace an output that has been edited, or is not phylodep's.
    """
    from phylodep.report.model_page import model_page  # It is slow to import Jinja.

    (target,) = model.outputs([output], files_of(data) if data else [], force=force)
    treebanks = gold_treebanks(model, data, split, None, STRICT, start="tags") if data else ()
    scored = {
        route.node: assess_path(model.stored, model.precision, route.node, gold, f"{split} set")
        for code, gold in treebanks
        if not (route := model.route(code)).is_borrowed and model.serving(code) is model
    }
    if data and not scored:
        raise InputError("the model was trained on none of these languages")
    measures = {name: component.measure for name, component in model.stored.components.items()}
    target.write([model_page(model.path.name, model.manifest, measures, scored).encode()])


def tree_picture_of(model: Analyser) -> str:
    from phylodep.report.model_page import tree_picture  # It is slow to import Jinja.

    return tree_picture(model.manifest)
