"""`phylodep serve`, as a process on loopback."""

import http.client
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests
import udapi
from udapi.block.udpipe.base import Base as UdpipeBlock
from udapi.tool.udpipeonline import UDPipeOnline

from support import COMMAND, arcs, edit_column, run, running_text, word_rows, written_treebank

GOLD = written_treebank(6, "served")
TEXT = running_text(GOLD)
ALL_STEPS = {"tokenizer": "", "tagger": "", "parser": ""}
MARKUP = "</textarea><script>alert(1)</script><img/src=x>"


@contextmanager
def serving(model, *options):
    command = [*COMMAND, "serve", "--model", model.path, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.address = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            yield process
        finally:
            process.send_signal(signal.SIGINT)


@pytest.fixture(scope="module")
def address(text_model):
    with serving(text_model, "--megabytes", "1", "--allow-origin", "https://friend.example") as one:
        yield one.address


def post(address, **fields):
    return requests.post(f"{address}/process", {"model": "da"} | fields)


def result(address, **fields):
    response = post(address, **fields)
    assert response.status_code == 200, response.text
    assert response.content.isascii()
    return response.json()["result"]


def columns(conllu, *numbers):
    return [[row[number] for number in numbers] for rows in word_rows(conllu) for row in rows]


def test_all_three_steps_give_what_parse_gives_however_they_are_sent(address, text_model):
    expected, fields = text_model.parse(TEXT, "da"), {"model": "da", **ALL_STEPS}
    responses = [
        post(address, data=TEXT, **ALL_STEPS),
        requests.get(f"{address}/process", {"data": TEXT, **fields}),
        requests.post(f"{address}/process", fields, files={"data": ("a.txt", TEXT.encode())}),
    ]
    assert [response.json()["result"] for response in responses] == [expected] * 3


def test_udapis_client_gets_the_trees_of_parse(address, text_model):
    client, document = UDPipeOnline("danish-ddt-ud-2.17-251125", address), udapi.Document()
    assert "danish" in client.list_models()
    sentences = client.segment_text(TEXT)
    assert sentences == [one.text for one in text_model.analyse(TEXT, "da").sentences]
    for sentence in sentences:
        document.create_bundle().create_tree().text = sentence
    block = UdpipeBlock(model="danish", online=True)
    block._tool = client
    block.process_document(document)
    expected = text_model.parse("\n".join(sentences), "da", layout="lines")
    assert arcs(document.to_conllu_string()) == arcs(expected)
    in_multipart = client.perform_request({"model": "da", "data": sentences[0], **ALL_STEPS})
    assert arcs(in_multipart) == arcs(expected)[:1]


def test_each_step_fills_only_its_own_columns(address, text_model):
    split = result(address, data=TEXT, tokenizer="")
    assert {field for row in columns(split, 2, 3, 5, 6, 7) for field in row} == {"_"}
    tagged = result(address, data=split, tagger="")
    assert {field for row in columns(tagged, 6, 7) for field in row} == {"_"}
    parsed = result(address, data=tagged, parser="")
    assert columns(parsed, 1, 3, 6, 7) == columns(text_model.parse(TEXT, "da"), 1, 3, 6, 7)


def test_the_tagger_replaces_tags_and_the_parser_alone_keeps_them(address):
    nouns = edit_column(GOLD, 3, lambda _: "NOUN")
    assert columns(result(address, data=nouns, parser=""), 3) == columns(nouns, 3)
    retagged = result(address, data=nouns, tagger="")
    assert columns(retagged, 3, 6, 7) == columns(GOLD, 3, 6, 7)


@pytest.mark.parametrize(
    ("layout", "data"),
    [("horizontal", "a, b\u00a0c\r\n\r\n#  d\n"), ("vertical", "a,\tX\nb c\n\n\n#\nd\n")],
)
def test_given_words_are_kept(layout, data, address):
    parsed = result(address, data=data, input=layout, tagger="", parser="")
    assert columns(parsed, 0, 1) == [["1", "a,"], ["2", "b c"], ["1", "#"], ["2", "d"]]
    assert result(address, data=parsed, output="horizontal") == "a, b\u00a0c\n# d\n"
    assert result(address, data=parsed, output="vertical") == "a,\nb c\n\n#\nd\n\n"


def test_the_tokenisers_options(address):
    text = "ab  cd\nef"
    lines = result(address, data=text, tokenizer="presegmented;ranges")
    assert re.findall(r"TokenRange=(\S+?)\b(:\d+)", lines) == [
        ("0", ":2"),
        ("4", ":6"),
        ("7", ":9"),
    ]
    assert (lines.count("# text"), "SpacesAfter" in lines) == (2, True)
    assert columns(result(address, data=text, tokenizer="normalized_spaces"), 9) == [["_"]] * 3


@pytest.mark.parametrize("fields", [ALL_STEPS, {"parser": ""}, {"input": "vertical", "tagger": ""}])
def test_no_text_gives_no_sentences(fields, address):
    assert result(address, data="", **fields) == ""


@pytest.mark.parametrize(
    "name", ["da", "dan", "Danish", "danis", "danish-ddt", "da_ddt", "", "auto"]
)
def test_a_model_has_many_names_or_is_detected(name, address):
    assert post(address, model=name, data=TEXT, **ALL_STEPS).json()["model"] == "danish"


def test_the_language_of_conllu_is_detected_from_its_words(address):
    assert post(address, model="auto", data=GOLD, parser="").json()["model"] == "danish"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"colour": "red"}, "'colour' is no field"),
        ({"output": "epe"}, "'epe' is no output format"),
        ({"input": "generic_tokenizer"}, "is no input format"),
        ({"tokenizer": "joint_with_parsing"}, "no option of the tokenizer"),
        ({"tagger": "lexicon=words.tsv"}, "no option of the tagger"),
        ({"model": "../model"}, "has no place in the tree"),
        ({"data": None}, "'data' is missing"),
        ({"data": "1\ta\tb\n", "parser": ""}, ":1: "),
        ({"data": b"\xe6ble"}, "not in UTF-8"),
    ],
)
def test_what_it_lacks_gets_400_and_the_reason(fields, reason, address):
    response = post(address, **{"data": ""} | fields)
    assert (response.status_code, reason in response.text) == (400, True), response.text


def test_a_body_that_is_no_form_gets_400(address):
    assert requests.post(f"{address}/process", json={"data": "a"}).status_code == 400
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    assert requests.post(f"{address}/process", b"junk", headers=broken).status_code == 400


def test_a_request_past_the_limit_is_refused_before_it_is_sent(address):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=20)
    connection.request("POST", "/process", headers={"Content-Length": "1000001"})
    assert connection.getresponse().status == 413
    connection.close()


def test_other_sites_are_refused_unless_they_are_named(address):
    def from_site(**headers):
        return requests.get(f"{address}/models", headers=headers)

    assert from_site(Origin="https://other.example").status_code == 403
    assert from_site(Host="other.example").status_code == 400
    allowed = from_site(Origin="https://friend.example")
    assert allowed.headers["Access-Control-Allow-Origin"] == "https://friend.example"


def test_stalled_and_long_requests_do_not_hold_up_a_short_one(address):
    place = urlsplit(address)
    long = TEXT * (600_000 // len(TEXT))
    with socket.create_connection((place.hostname, place.port)) as stalled:
        stalled.sendall(b"POST /process HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nd")
        with ThreadPoolExecutor(4) as pool:
            waiting = [pool.submit(result, address, data=long, **ALL_STEPS) for _ in range(4)]
            assert result(address, data=TEXT, **ALL_STEPS)
            assert not all(one.done() for one in waiting)
            assert len({one.result() for one in waiting}) == 1


def test_nothing_of_a_request_is_logged(text_model):
    with serving(text_model) as process:
        odd_tags = edit_column(GOLD, 3, lambda _: "secret")
        requests.get(f"{process.address}/process", {"data": odd_tags, "parser": "", "model": "da"})
        post(process.address, data="secret\tsecret", parser="")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "phylodep: interrupted\n"


def test_a_port_in_use_gets_a_message(address, text_model):
    refused = run("serve", "--model", text_model.path, "--port", urlsplit(address).port)
    assert (refused.returncode, "in use" in refused.stderr) == (1, True)


def test_the_page_in_a_browser(address, browser, text_model):
    page, loaded, messages = browser.new_context().new_page(), [], []
    page.on("request", lambda request: loaded.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    text = f"\n{TEXT}\n\n{MARKUP}\tend"
    page.goto(address)
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Parse").click()
    expected = text_model.analyse(text, "da", confidence=True)
    page.get_by_role("heading", name="Parsed as Danish").wait_for()
    assert page.get_by_role("img").count() == len(expected)
    assert page.get_by_label("Text", exact=True).input_value() == text
    assert not page.locator("script, img").count()

    page.get_by_label("Language").select_option(label="Faroese")
    page.get_by_role("button", name="Parse").click()
    assert "fo has no training data" in page.get_by_role("note").first.inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text("utf-8") == text_model.parse(text, "fo", confidence=True)
    assert (set(loaded), messages) == ({f"{address}/", f"{address}/download"}, [])
    page.context.close()
