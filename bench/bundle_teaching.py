"""Gives the small model a leaf for each language of NTREX that has little annotation or none."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import phylodep
from phylodep.errors import UnsplittableError
from phylodep.phylogeny.languages import language_of
from phylodep.treebanks.discovery import find_treebanks
from study import write

# As its card lists them, but for its `ku`, which is Kurmanji. Dari is written as Persian is.
_XLM_R = """af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu
ha he hi hr hu hy id is it ja jv ka kk km kmr kn ko ky la lo lt lv mg mk ml mn mr ms my ne nl no om
or pa pl prs ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"""
ENCODER_KNOWS = _XLM_R.split()
TAUGHT_BELOW = 5000  # Annotated words.


def texts_in(ntrex):
    """By language. Of several, as for two spellings, the first."""
    paths = sorted(ntrex.glob("*-ref.*.txt"), reverse=True)
    return {language_of(path.name.split(".")[1]): path for path in paths}


def teach(base, teacher, data, ntrex, out):
    """Adds one language after another, each in a new folder of `out`. Returns the last."""
    words = {one.code: one.words for one in phylodep.load(base).languages()}
    annotated = defaultdict(list)
    for bank in find_treebanks(data.train):
        annotated[language_of(bank.code)] += bank.files
    latest = base
    for lang, path in sorted(texts_in(ntrex).items()):
        is_taught = lang in ENCODER_KNOWS and words[lang] < TAUGHT_BELOW
        if (words[lang] and not is_taught) or not data.has(lang):
            continue
        try:
            if not (out / lang / "manifest.json").exists():
                _add(latest, lang, annotated[lang], path, is_taught and teacher, out / lang)
            latest = out / lang
        except UnsplittableError:
            print(f"{lang} is left out, as no tokeniser knows its script")
    return latest


def code_of(lang):
    return f"{lang}_ntrex"


def _add(model, lang, annotated, path, teacher, out):
    """With no teacher, the leaf only learns how the text uses each form."""
    print(f"adding {lang}", flush=True)
    out.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        # Each line becomes a paragraph, as many are headlines with no full stop.
        text = write(Path(scratch, f"{lang}.txt"), path.read_text("utf-8").replace("\n", "\n\n"))
        adapted = Path(scratch, "adapted")
        phylodep.adapt(
            annotated, lang, adapted, model=model, raw=text, teacher=teacher, cross_validate=False
        )
        _credit_ntrex(phylodep.load(adapted).stored, lang)
        phylodep.pack(adapted, out)


def _credit_ntrex(stored, lang):
    """Names the new data. Its annotated sentences are already counted under their treebanks."""
    manifest, folder, old, new = stored.manifest, stored.folder, f"{lang}_adapted", code_of(lang)
    record = manifest.data[new] = manifest.data.pop(old)
    record.sentences = record.words = 0
    hashes, signatures = dict(stored.sentence_hashes), dict(stored.signatures)
    hashes[new], signatures[new] = hashes.pop(old)[:0], signatures.pop(old)
    manifest.sentence_hashes = folder.write_arrays(hashes)
    manifest.signatures = folder.write_arrays(signatures)
    folder.commit(manifest)
