"""Against a server of the test's own, laid out as GitHub's archives are."""

import io
import itertools
import os
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import phylodep
from phylodep.treebanks import download
from support import invented_treebank, run, write

NEWEST, OLD = "/UD_Upper_Sorbian-Toy/archive/master.zip", "/UD_Upper_Sorbian-Toy/archive/r2.2.zip"


def archive(version, seed=0, more=()):
    top, saved = f"UD_Upper_Sorbian-Toy-{version}", io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(f"{top}/hsb_toy-ud-train.conllu", invented_treebank(2, seed))
        zipped.writestr(f"{top}/README.md", "License: see below\r\n===\r\nLicense: CC BY 4.0\r\n")
        for name in more:
            zipped.writestr(name.format(top), "x")
    return saved.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "_RETRY", download._RETRY.new(backoff_factor=0))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            content = host.files.get(self.path, b"")
            self.send_response(next(host.failures, 200 if content else 404))
            self.send_header("Content-Length", len(content) + host.missing_bytes)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as host:
        host.files = {NEWEST: archive("master"), OLD: archive("r2.2", 1)}
        host.asked, host.missing_bytes, host.url = [], 0, f"http://127.0.0.1:{host.server_port}"
        host.failures = iter([])
        host.fetch = lambda name="Upper_Sorbian-Toy", out="ud", **options: phylodep.download(
            name, tmp_path / out, mirror=host.url, **options
        )
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield host
        host.shutdown()


def test_the_command_fetches_a_release_and_shows_its_licence(server, tmp_path):
    result = run(
        "download", "hsb_toy", "--release", "2.2", "--out", tmp_path / "ud", "--mirror", server.url
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("UD_Upper_Sorbian-Toy  CC BY 4.0\n")
    (path,) = (tmp_path / "ud").glob("*/*.conllu")
    assert path.read_text("utf-8") == invented_treebank(2, 1)


def test_any_name_gives_the_same_folder_and_the_cache_spares_the_server(server):
    names = ["UD_Upper_Sorbian-Toy", "Upper Sorbian-Toy", "Upper_Sorbian-Toy"]
    assert len({server.fetch(name, progress=True)[0] for name in names}) == 1
    assert server.asked == [NEWEST]
    assert server.fetch("hsb_toy") == server.fetch(names)


def test_the_newest_release_is_asked_for_again_after_a_day(server, tmp_path):
    for out in ("first", "second"):
        server.fetch(out=out), server.fetch(out=f"old {out}", release="2.2")
        for cached in (tmp_path / "cache").rglob("*.zip"):
            os.utime(cached, (0, 0))
    assert [path.rpartition("/")[2] for path in server.asked] == [
        "master.zip",
        "r2.2.zip",
        "master.zip",
    ]


def test_a_failing_server_is_tried_again_and_costs_no_cached_archive(
    server, interface, tmp_path, caplog
):
    def fetch(out):
        arguments = ["download", "hsb_toy", "--out", tmp_path / out, "--mirror", server.url]
        interface(arguments, lambda: server.fetch("hsb_toy", out))
        return next((tmp_path / out).glob("*/*.conllu")).read_text("utf-8")

    server.failures = iter([503, 503])
    assert fetch("first") == invented_treebank(2)
    (cached,) = (tmp_path / "cache").rglob("*.zip")
    os.utime(cached, (0, 0))
    server.failures = itertools.repeat(503)
    assert fetch("second") == invented_treebank(2)
    assert "could not be fetched" in caplog.text and "the copy of 19" in caplog.text
    server.failures, server.files[NEWEST] = iter([]), b"<html>Sign in to this network"
    assert fetch("third") == invented_treebank(2)


def test_a_silent_server_is_given_up_on(monkeypatch, server, tmp_path):
    monkeypatch.setattr(download, "_SILENT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        mirror = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(phylodep.DownloadError, match="timed out"):
            phylodep.download("hsb_toy", tmp_path / "ud", mirror=mirror)


@pytest.mark.parametrize(
    ("name", "repository"),
    [
        ("kmr_mg", "UD_Kurmanji-MG"),
        ("kmr_mg", "UD_Northern_Kurdish-Kurmanji"),
        ("kmr_kurmanji", "UD_Kurmanji-MG"),
        ("Swiss_German-UZH", "UD_Alemannic-UZH"),
        ("no_bokmaal", "UD_Norwegian-Bokmaal"),
        ("got_proiel", "UD_Gothic-PROIEL"),
        ("nl_lassysmall", "UD_Dutch-LassySmall"),
    ],
)
def test_repositories_are_found_under_their_real_names(
    name, repository, server, interface, tmp_path
):
    server.files = {f"/{repository}/archive/master.zip": archive("master")}
    arguments = ["download", name, "--out", tmp_path / "ud", "--mirror", server.url]
    interface(arguments, lambda: server.fetch(name))
    assert list((tmp_path / "ud").glob("*/*.conllu"))


def test_an_edited_treebank_is_not_overwritten(server):
    edited = write(server.fetch()[0].folder / "hsb_toy-ud-train.conllu", "mine")
    with pytest.raises(phylodep.InputError, match="has been edited"):
        server.fetch()
    assert edited.read_text() == "mine"


def test_only_released_files_are_unpacked(server, tmp_path):
    odd = [
        "../a.conllu",
        "{}/../../b.conllu",
        f"{tmp_path}/c.conllu",
        "{}/not-to-release/d.conllu",
        "{}/e.sh",
    ]
    server.files[NEWEST] = archive("master", more=odd)
    server.fetch(out="deep/ud")
    unpacked = {p.name for p in tmp_path.rglob("*") if p.is_file() and "cache" not in p.parts}
    assert unpacked == {"README.md", "hsb_toy-ud-train.conllu"}


def test_failures_get_a_message_and_leave_nothing(server, tmp_path, monkeypatch):
    def refused(message, *arguments, **options):
        with pytest.raises(phylodep.PhylodepError, match=message):
            server.fetch(*arguments, **options)
        assert not list((tmp_path / "ud").glob("*"))

    refused("does not name a treebank", "hsb")
    refused("does not name a treebank", "../x-y")
    refused("a release is named", release="../dev")
    assert not server.asked
    refused("no such treebank", release="1.0")
    server.missing_bytes = 9
    refused("could not be fetched")
    server.missing_bytes, server.files[NEWEST] = 0, b"<html>Sign in to this network"
    refused("is not an archive")
    server.files[NEWEST] = archive("master")
    with monkeypatch.context() as patch:
        patch.setattr(download, "_MOST_BYTES", 100)
        refused("would unpack to over")
    assert server.fetch()[0].licence == "CC BY 4.0"
