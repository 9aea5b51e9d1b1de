"""Gives the small model a leaf for each language of NTREX that has little annotation or none."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import phylodep
from bundle_recipes import TAUGHT_PACKING
from phylodep.errors import UnsplittableError
from phylodep.phylogeny.languages import language_of
from study import write

# As its card lists them, but for its `ku`, which is Kurmanji. Dari is written as Persian is.
_XLM_R = """af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu
ha he hi hr hu hy id is it ja jv ka kk km kmr kn ko ky la lo lt lv mg mk ml mn mr ms my ne nl no om
or pa pl prs ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"""
ENCODER_KNOWS = _XLM_R.split()
# Annotated words. On dev sets, two languages with fewer gain 6 and 10 LAS. Five with 12,000 to
# 20,000 gain 0.3 on average, and three of them lose.
TAUGHT_BELOW = 5000


def texts_in(ntrex):
    """By language. Of several, as for two spellings, the first."""
    paths = sorted(ntrex.glob("*-ref.*.txt"), reverse=True)
    return {language_of(path.name.split(".")[1]): path for path in paths}


def teach(base, teacher, data, ntrex, out):
    """Adds one language after another, each in a new folder of `out`. Returns the last, packed."""
    words = {one.code: one.words for one in phylodep.load(base).languages()}
    texts, latest = texts_in(ntrex), base
    for lang in sorted(filter(data.has, texts), key=lambda lang: (words[lang], lang)):
        is_taught = lang in ENCODER_KNOWS and words[lang] < TAUGHT_BELOW
        if words[lang] and not is_taught:
            continue
        try:
            if not (out / lang).exists():
                _add(latest, lang, texts[lang], is_taught and teacher, out / lang)
            latest = out / lang
        except UnsplittableError:
            print(f"{lang} is left out, as no tokeniser knows its script")
    return _packed(latest, base, out / "packed")


def _packed(model, base, out):
    """A language keeps its tokeniser, which split the text and so has nothing to learn from it."""
    stored, earlier = phylodep.load(model).stored, phylodep.load(base).stored
    for name, node in stored.manifest.nodes.items():
        if node.adaptation and node.adaptation.replaced:
            node.parts["tokeniser"] = earlier.manifest.nodes[name].parts["tokeniser"]
    stored.folder.copy_files(earlier.folder, stored.manifest.digests)
    for name, coarseness in TAUGHT_PACKING.items():
        stored.manifest.recipes[name]["packing"]["leaf"] = coarseness
    stored.folder.commit(stored.manifest)
    shutil.rmtree(out, ignore_errors=True)
    phylodep.pack(model, out)
    return out


def _add(model, lang, path, teacher, out):
    """With no teacher, the leaf only learns how the text uses each form."""
    print(f"adding {lang}", flush=True)
    out.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        # Each line becomes a paragraph, as many are headlines with no full stop.
        text = write(Path(scratch, f"{lang}.txt"), path.read_text("utf-8").replace("\n", "\n\n"))
        draft = Path(scratch, "adapted")
        adapted = phylodep.adapt([], lang, draft, model=model, raw=text, teacher=teacher)
        _credit_ntrex(adapted.stored, lang)
        draft.rename(out)


def _credit_ntrex(stored, lang):
    manifest, folder, old, new = stored.manifest, stored.folder, f"{lang}_adapted", f"{lang}_ntrex"
    hashes, signatures = dict(stored.sentence_hashes), dict(stored.signatures)
    for by_code in (manifest.data, hashes, signatures):
        by_code[new] = by_code.pop(old)
    manifest.sentence_hashes = folder.write_arrays(hashes)
    manifest.signatures = folder.write_arrays(signatures)
    folder.commit(manifest)
