"""The speed of the server under load and of the spaCy component, each beside `analyse_many`.

python bench/integrations.py ud-treebanks
"""

import argparse
import http.client
import itertools
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import psutil
import spacy

import phylodep
from measure import COMMAND, race
from phylodep.report.table import Table
from phylodep.treebanks.discovery import find_treebanks
from study import language_of, sentences_in, words_in

LANGUAGES, CLIENTS, REQUEST_WORDS, TEXTS = 30, 16, 200, 20


def texts_by_language(ud, model):
    """Of the largest languages: some texts of about 200 words, each with its number of words."""
    tests = {language_of(one.code): one.split("test") for one in find_treebanks(ud)}
    own = [one for one in model.languages() if one.words and tests.get(one.code)]
    largest = sorted(own, key=lambda one: -one.words)[:LANGUAGES]
    return {
        one.code: list(itertools.islice(_texts(sentences_in(tests[one.code])), TEXTS))
        for one in largest
    }


def _texts(sentences):
    chosen = []
    for sentence in sentences:
        chosen.append(sentence)
        if words_in(chosen) >= REQUEST_WORDS:
            yield " ".join(re.findall("^# text = (.*)", "".join(chosen), re.M)), words_in(chosen)
            chosen = []


def python_rates(model, texts):
    def with_spacy(**config):
        pipelines = {lang: spacy.blank("xx") for lang in texts}
        for lang, nlp in pipelines.items():
            nlp.add_pipe("phylodep", config={"lang": lang, **config})
        return lambda: [list(pipelines[lang].pipe(plain[lang])) for lang in plain]

    plain = {lang: [text for text, _ in own] for lang, own in texts.items()}
    contenders = {
        "analyse_many": lambda: [list(model.analyse_many(plain[lang], lang)) for lang in plain],
        "spaCy, its own tokens": with_spacy(),
        "spaCy, our tokens": with_spacy(tokenise=True),
    }
    words = sum(count for own in texts.values() for _, count in own)
    return {name: words / timing.median for name, timing in race(contenders, rounds=3).items()}


def under_load(texts, seconds):
    """Words a second, the answers by status, and the server's megabytes at three moments."""
    steps = {"tokenizer": "", "tagger": "", "parser": ""}
    requests = [
        (urlencode({"data": text, "model": lang, **steps}), words)
        for turn in itertools.zip_longest(*texts.values())
        for lang, (text, words) in ((k, one) for k, one in zip(texts, turn, strict=True) if one)
    ]
    command = [*COMMAND, "serve", "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"http://(\S+)", server.stderr.readline())[1]
        _client(address, requests[: len(texts)], until=float("inf"))  # Loads every language.
        until, sizes = time.perf_counter() + seconds, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            turns = (itertools.cycle(requests[n::CLIENTS]) for n in range(CLIENTS))
            clients = [pool.submit(_client, address, own, until) for own in turns]
            for _ in range(3):
                time.sleep(seconds / 3)
                sizes.append(round(server.memory_info().rss / 1e6))
        server.terminate()
    answers = [answer for client in clients for answer in client.result()]
    rate = sum(words for _, words in answers) / seconds
    return rate, Counter(status for status, _ in answers), sizes


def _client(address, requests, until):
    connection, answers = http.client.HTTPConnection(address), []
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    for body, words in requests:
        if time.perf_counter() > until:
            break
        connection.request("POST", "/process", body.encode(), headers)
        response = connection.getresponse()
        response.read()
        answers.append((response.status, words))
    connection.close()
    return answers


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ud", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of load on the server")
    options = parser.parse_args()
    model = phylodep.load()
    texts = texts_by_language(options.ud, model)
    rates = python_rates(model, texts)
    rates["server"], statuses, sizes = under_load(texts, options.seconds)
    table = Table(["interface", "words/s", "share of analyse_many"])
    table.rows += (
        [name, round(rate), rate / rates["analyse_many"]] for name, rate in rates.items()
    )
    print(f"{table.render('markdown')}\nstatuses: {dict(statuses)}; server's MB: {sizes}")


if __name__ == "__main__":
    main()
