"""UDPipe 1 (Straka & Straková 2017), trained with its defaults on gold tags, and cached."""

import hashlib
import json
import time

from ufal import udpipe

EPOCHS = 10  # Its default.


class UDPipe:
    def __init__(self, treebank, cache):
        train, dev = (
            "".join(p.read_text("utf-8") for p in treebank.split(s)) for s in ("train", "dev")
        )
        key = hashlib.sha256(f"{udpipe.__version__}\0{train}\0{dev}".encode()).hexdigest()[:12]
        path = cache / f"{treebank.code}-{key}.udpipe"
        timing = path.with_suffix(".json")
        if not timing.exists():
            started, error = time.process_time(), udpipe.ProcessingError()
            data = _sentences(train), _sentences(dev)
            model = udpipe.Trainer.train(
                "morphodita_parsito", *data, "none", "none", "use_gold_tags=1", error
            )
            if error.occurred():
                raise RuntimeError(error.message)
            cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(model)
            timing.write_text(json.dumps(time.process_time() - started))
        self.training_seconds = json.loads(timing.read_text())
        self._model = udpipe.Model.load(str(path))

    def parser(self, options=udpipe.Pipeline.DEFAULT):
        """A function from CoNLL-U text to CoNLL-U text."""
        return udpipe.Pipeline(
            self._model, "conllu", udpipe.Pipeline.NONE, options, "conllu"
        ).process


def _sentences(text):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(text)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    return sentences
