"""UDPipe 1 (Straka & Straková 2017), trained with its defaults, and cached."""

import hashlib
import json
import time

from ufal import udpipe

EPOCHS = 10  # Its default.
DEFAULT, NONE = udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE
PARTS = {"tokeniser": "", "tagger": "", "parser": "use_gold_tags=1"}


class UDPipe:
    """Each part is trained when it is first asked for. The parser learns from gold tags."""

    def __init__(self, treebank, cache):
        self._code, self._cache, self._models = treebank.code, cache, {}
        self._texts = [
            "".join(p.read_text("utf-8") for p in treebank.split(s)) for s in ("train", "dev")
        ]
        self.training_seconds = {}

    def parser(self, options=DEFAULT):
        """A function from CoNLL-U text to CoNLL-U text."""
        return udpipe.Pipeline(self.model("parser"), "conllu", NONE, options, "conllu").process

    def tagger(self):
        """A function from CoNLL-U text to the same with its own tags and lemmas."""
        return udpipe.Pipeline(self.model("tagger"), "conllu", DEFAULT, NONE, "conllu").process

    def tokeniser(self):
        """A function from plain text to CoNLL-U text."""
        return udpipe.Pipeline(self.model("tokeniser"), "tokenize", NONE, NONE, "conllu").process

    def pipeline(self):
        """A function from plain text to trees, which passes sentences on as UDPipe's own does."""
        reader = self.model("tokeniser").newTokenizer(DEFAULT)
        writer = udpipe.OutputFormat.newConlluOutputFormat()
        tagger, parser = self.model("tagger"), self.model("parser")

        def process(text):
            reader.setText(text)
            written = []
            while reader.nextSentence(sentence := udpipe.Sentence()):
                tagger.tag(sentence, DEFAULT)
                parser.parse(sentence, DEFAULT)
                written.append(writer.writeSentence(sentence))
            return "".join(written)

        return process

    def from_words(self, text):
        """CoNLL-U text with its own tags and trees."""
        pipeline = udpipe.Pipeline(self.model("words"), "conllu", DEFAULT, DEFAULT, "conllu")
        return pipeline.process(text)

    def model(self, part):
        if part not in self._models:
            key = hashlib.sha256("\0".join([udpipe.__version__, *self._texts]).encode()).hexdigest()
            path = self._cache / f"{self._code}-{key[:12]}-{part}.udpipe"
            timing = path.with_suffix(".json")
            if not timing.exists():
                self._cache.mkdir(parents=True, exist_ok=True)
                started = time.process_time()
                path.write_bytes(self._train(part))
                timing.write_text(json.dumps(time.process_time() - started))
            self.training_seconds[part] = json.loads(timing.read_text())
            self._models[part] = udpipe.Model.load(str(path))
        return self._models[part]

    def _train(self, part):
        options = [settings if name == part else "none" for name, settings in PARTS.items()]
        if part == "words":  # In one go, so that its parser learns from guessed tags.
            options = ["none", "", ""]
        data, error = map(_sentences, self._texts), udpipe.ProcessingError()
        model = udpipe.Trainer.train("morphodita_parsito", *data, *options, error)
        if error.occurred():
            raise RuntimeError(error.message)
        return model


def _sentences(text):
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(text)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    return sentences
