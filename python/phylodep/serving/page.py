"""The page at `/`. It is a plain form, with no script."""

from phylodep.errors import PhylodepError
from phylodep.report.diagram import lay_out
from phylodep.report.drawing import show
from phylodep.report.markup import render
from phylodep.serving.forms import Fields
from phylodep.serving.orders import Order
from phylodep.serving.service import Service

_DRAWN_SENTENCES = 50


def order_from_page(fields: Fields) -> Order:
    steps = {"tokenizer": [], "tagger": [], "parser": ["confidence"]}
    text = fields.get("data", "").replace("\r\n", "\n")  # A browser sends every line end so.
    return Order(text, fields.get("model", ""), steps, "conllu", "conllu")


def page_for(service: Service, fields: Fields) -> str:
    """With the trees of any text that the form has sent."""
    order, answer, drawn, problem = order_from_page(fields), None, [], ""
    if order.data.strip():
        try:
            answer = service.analyse(order)
            first = answer.document.part(0, min(len(answer.document), _DRAWN_SENTENCES))
            drawn = show(first).sentences
        except PhylodepError as error:
            problem = str(error)
    return render(
        "server.html",
        lines=order.data.split("\n"),
        chosen=order.model or service.default,
        can_detect=bool(service.model.stored.signatures),
        languages=service.languages,
        answer=answer,
        diagrams=list(map(lay_out, drawn)),
        problem=problem,
    )
