"""`phylodep.download`: treebanks from the public repositories of Universal Dependencies."""

import filecmp
import hashlib
import logging
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs
import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from phylodep.errors import DownloadError, InputError
from phylodep.files import StrPath, atomic_write
from phylodep.treebanks.repositories import repositories_of

log = logging.getLogger(__name__)

_REPOSITORIES = "https://github.com/UniversalDependencies"

_NEWEST_SECONDS = 24 * 3600  # For so long, a cached copy of the newest release counts as that.
_MOST_BYTES = 4 << 30  # Unpacked. The largest treebanks take about a tenth of it.
_CHUNK = 1 << 16
_SILENT_SECONDS = 30
_RETRY = Retry(
    total=3,
    backoff_factor=0.5,
    status_forcelist=[429, 500, 502, 503, 504],
    respect_retry_after_header=False,  # A server could ask for any wait.
)

# Nothing else in an archive is unpacked, so no name in it can lead out of its folder.
_RELEASED = re.compile(
    r"(?P<folder>UD_[\w-]+?)-(?:master|r[\d.]+)/(?P<name>\w[\w.-]*\.(?:conllu|md|txt|xml))",
    re.ASCII,
)
_METADATA = re.compile(r"^(\w+):[ \t]*(.*\S)", re.MULTILINE)


class Download(NamedTuple):
    folder: Path
    licence: str


def download(
    treebanks: str | Iterable[str],
    out: StrPath,
    *,
    release: str | None = None,
    mirror: str | None = None,
    progress: bool = False,
) -> list[Download]:
    """Fetches treebanks into a folder, laid out as a UD release.

    Args:
        treebanks: Named as `UD_Faroese-OFT`, `Faroese-OFT` or `fo_oft`.
        out: The folder. A treebank that is there already must be the same.
        release: Such as "2.2". By default, the newest.
        mirror: Where the repositories are, if not on GitHub.
        progress: Show a bar on standard error.
    """
    wanted = list(map(repositories_of, [treebanks] if isinstance(treebanks, str) else treebanks))
    if release is not None and not re.fullmatch(r"[rv]?[0-9]+\.[0-9]+", release):
        raise InputError(f"a release is named as 2.2 is, and not {release!r}")
    version = "master" if release is None else "r" + release.lstrip("rv")
    host = (mirror or _REPOSITORIES).rstrip("/")
    Path(out).mkdir(parents=True, exist_ok=True)
    downloads = []
    for names in dict.fromkeys(wanted):
        urls = [f"{host}/{name}/archive/{version}.zip" for name in names]
        url, archive = _fetch_first(urls, can_change=release is None, progress=progress)
        try:
            folder = _unpack(archive, Path(out), url)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            archive.unlink()
            raise DownloadError(f"{url} is not an archive of a treebank ({error})") from None
        downloads.append(
            Download(folder, metadata_of(folder).get("License", "see its LICENSE.txt"))
        )
    return list(dict.fromkeys(downloads))


def metadata_of(folder: Path) -> dict[str, str]:
    """The fields that end a treebank's README."""
    readme = "".join(path.read_text("utf-8", "replace") for path in folder.glob("README.*"))
    return dict(_METADATA.findall(readme))


def _fetch_first(urls: list[str], *, can_change: bool, progress: bool) -> tuple[str, Path]:
    """The first of the addresses that has an archive, and its copy in the cache."""
    cache = platformdirs.user_cache_path("phylodep", ensure_exists=True)
    copies = {url: cache / f"{hashlib.sha256(url.encode()).hexdigest()}.zip" for url in urls}
    for url, copy in sorted(copies.items(), key=lambda pair: not pair[1].exists()):
        if copy.exists():
            is_stale = can_change and time.time() - copy.stat().st_mtime > _NEWEST_SECONDS
            if not is_stale:
                return url, copy
        try:
            if _fetch(url, copy, progress=progress):
                return url, copy
        except DownloadError as error:
            if not copy.exists():
                raise
            day = time.strftime("%Y-%m-%d", time.localtime(copy.stat().st_mtime))
            log.warning("%s; the copy of %s is used", error, day)
            return url, copy
    raise DownloadError(f"{urls[0]}: there is no such treebank in that release")


def _fetch(url: str, copy: Path, *, progress: bool) -> bool:
    """Whether the address exists. An earlier copy is replaced only by a whole archive."""
    try:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
            response = session.get(url, stream=True, timeout=_SILENT_SECONDS)
            if response.status_code == requests.codes.not_found:
                return False
            response.raise_for_status()
            bar = tqdm(unit="B", unit_scale=True, disable=not progress, leave=False)
            with bar, atomic_write(copy) as file:
                for chunk in response.iter_content(_CHUNK):
                    bar.update(file.write(chunk))
                file.flush()
                if not zipfile.is_zipfile(file.name):
                    raise DownloadError(f"{url} is not an archive of a treebank")
    except requests.RequestException as error:
        raise DownloadError(f"{url} could not be fetched: {error}") from None
    return True


def _unpack(archive: Path, out: Path, url: str) -> Path:
    with zipfile.ZipFile(archive) as zipped, TemporaryDirectory(prefix=".", dir=out) as scratch:
        members = {
            m: found for m in zipped.infolist() if (found := _RELEASED.fullmatch(m.filename))
        }
        if sum(member.file_size for member in members) > _MOST_BYTES:
            raise DownloadError(f"{url} would unpack to over {_MOST_BYTES >> 30} GB")
        folders = [
            found["folder"] for found in members.values() if found["name"].endswith(".conllu")
        ]
        if not folders:
            raise DownloadError(f"{url} has no CoNLL-U files: the treebank is not in that release")
        fresh, folder = Path(scratch, folders[0]), out / folders[0]
        fresh.mkdir()
        for member, found in members.items():
            with zipped.open(member) as packed, (fresh / found["name"]).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)

        names = [path.name for path in fresh.iterdir()]
        if not folder.exists():
            fresh.rename(folder)
        elif filecmp.cmpfiles(fresh, folder, names, shallow=False)[0] != names:
            raise InputError(
                f"{folder} holds another release, or has been edited: move it, or change --out"
            )
    return folder
