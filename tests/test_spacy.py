"""The component for spaCy."""

import random

import pytest
import spacy
from spacy import displacy

import phylodep
from support import running_text, written_treebank

TEXT = running_text(written_treebank(8, "spacy"))


def nlp_with(model=None, lang="da", **config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("phylodep", config={"lang": lang, "model": model and str(model.path)} | config)
    return nlp


def trees_of_doc(doc):
    trees = []
    for sentence in doc.sents:
        tokens = [token for token in sentence if not token.is_space]
        numbers = {token.i: number for number, token in enumerate(tokens, start=1)}
        heads = [0 if token.dep_ == "ROOT" else numbers[token.head.i] for token in tokens]
        trees.append(
            [
                (t.text, t.lemma_, t.pos_, t.morph.to_dict(), t.dep_.lower(), head)
                for t, head in zip(tokens, heads, strict=True)
            ]
        )
    return trees


def trees_of(document):
    return [
        [(w.form, w.lemma or "", w.upos, w.feats, w.deprel, w.head) for w in sentence.words]
        for sentence in document.sentences
    ]


def test_spacys_own_tokens_get_the_trees_of_analyse(lemma_model):
    doc = nlp_with(lemma_model)(TEXT)
    words = [[token.text for token in one if not token.is_space] for one in doc.sents]
    assert [one.text.strip() for one in doc.sents] == [
        one.text for one in lemma_model.analyse(TEXT, "da").sentences
    ]
    assert trees_of_doc(doc) == trees_of(lemma_model.analyse(words, "da"))
    assert "nsubj" in displacy.render(doc)


def test_our_tokens_get_the_trees_of_analyse():
    text = "  The old baker's dog doesn't bark.\n\nTwo  children waited."
    doc = nlp_with(lang="en", tokenise=True)(text)
    assert trees_of_doc(doc) == trees_of(phylodep.load().analyse(text, "en"))


def test_a_multiword_token_is_one_token_with_the_arc_of_its_highest_word():
    text = "Ela gosta da casa."
    token = nlp_with(lang="pt", tokenise=True)(text)[2]
    assert [word["form"] for word in token._.ud_words] == ["de", "a"]
    assert (token.text, token.pos_, token.dep_, token.head.text) == ("da", "ADP", "case", "casa")


def test_given_sentence_boundaries_are_kept(text_model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("phylodep", config={"lang": "da", "model": str(text_model.path)})
    assert [one.text for one in nlp("Ab cd. Ef; gh ij").sents] == ["Ab cd. Ef;", "gh ij"]


@pytest.mark.parametrize("tokenise", [False, True])
def test_any_text_stays_as_it_is_and_a_batch_changes_nothing(tokenise):
    chance = random.Random(0)
    pieces = [*" \n\t\u00a0\u200b\ufeff#.,'", "\r\n", "\n\n", "da", "à", "a\u0300", "Casa", "🍕"]
    texts = ["", " ", *("".join(chance.choices(pieces, k=12)) for _ in range(60))]
    nlp = nlp_with(lang="pt", tokenise=tokenise)
    pairs = list(nlp.pipe(((text, text) for text in texts), as_tuples=True, batch_size=25))
    assert [(doc.text, context) for doc, context in pairs] == [(text, text) for text in texts]
    assert [doc.to_json() for doc, _ in pairs] == [nlp(text).to_json() for text in texts]


def test_a_pipeline_can_be_saved_and_loaded(text_model, tmp_path):
    nlp = nlp_with(text_model)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT).to_json() == nlp(TEXT).to_json()


def test_an_unknown_language_is_refused_at_once():
    with pytest.raises(phylodep.InputError, match="no place in the tree"):
        nlp_with(lang="Klingon")
