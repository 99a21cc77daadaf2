import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import openpyxl
import pytest

from idiom_spark.errors import ConfigError, IdiomSparkError, InputError
from idiom_spark.prepare import archives, opus, tmx
from tests.prepare.texts import CASES, PAIRS, needs, pairs_of, read

TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header/><body>
<tu><tuv xml:lang="EN-GB"><seg>Tom &amp; <bpt i="1">&lt;b&gt;</bpt>Ann<ept i="1">&lt;/b&gt;</ept></seg></tuv>
<tuv xml:lang="de-DE"><prop type="x">note</prop><seg>Tom
und <hi>Änne</hi></seg></tuv></tu>
<tu><tuv lang="fr"><seg>seul</seg></tuv><tuv lang="en"><seg>alone</seg></tuv></tu>
<tu><tuv lang="deu"><seg>allein</seg></tuv></tu>
</body></tmx>"""


@pytest.fixture
def sides(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out/source", tmp_path / "out/target"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


@needs("defusedxml")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx_gives_its_text_without_formatting_codes(sides, encoding):
    tmx.convert_tmx(io.BytesIO(TMX.format(encoding).encode(encoding)), "a.tmx", ("de", "en"), sides)
    assert [side.read_text("utf-8") for side in sides] == ["Tom und Änne\nallein\n", "Tom & Ann\n\n"]


@needs("defusedxml")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('SYSTEM "tmx14.dtd"', '[<!ENTITY e "text">]', "declares XML entities"),
        ('SYSTEM "tmx14.dtd"', '[<!ENTITY e SYSTEM "neighbour.txt">]', "declares XML entities"),
        ("</hi>", "", "line 6: this is not well-formed"),
        ("EN-GB", "nl", "Its languages are: de-DE, deu, en, fr, nl"),
    ],
)
def test_a_faulty_tmx_is_refused(sides, old, new, message):
    with pytest.raises(InputError, match=message):
        tmx.convert_tmx(io.BytesIO(TMX.format("utf-8").replace(old, new).encode()), "a.tmx", ("de", "en"), sides)


@needs("defusedxml")
@pytest.mark.parametrize("case", ["tmx-line-break", "tmx-control-character"])
def test_every_unit_of_the_cases_has_its_words_apart(sides, case):
    with (CASES / case / "memory.tmx").open("rb") as memory:
        tmx.convert_tmx(memory, "a.tmx", ("de", "en"), sides)
    assert [line.split()[-3:] for line in sides[0].read_text("utf-8").splitlines()] == [["auf", "Eis", "gelegt."]] * 3


@needs("defusedxml")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "segment",
    [
        "Mühe\x0bund&#12;&#x1F;Not\uffff",
        "M<ph>&amp;uuml;</ph>he<ph>{1}</ph>und<ph/>Not",
        "Mü<ph>\\-</ph>he<ut>{\\line}</ut>und N<ph>&lt;b&gt;</ph>ot",
        '<bpt i="1">{\\b </bpt>M<ept i="1">}</ept>ühe<ept>&lt;/p&gt;</ept>und<ph type="x-tab">\t</ph>Not',
        "&lt;b&gt;M&uuml;he&lt;/b&gt;&nbsp;und&lt;br&gt;<![CDATA[<i>Not</i>&nbsp;]]> {0}",
        "Mühe" + "&#xB;<ph/>" * 20_000 + "und Not",
    ],
    ids=["controls", "placeholders", "inside words", "paired", "escaped", "long"],
)
def test_a_memorys_codes_never_reach_the_words(sides, segment, encoding):
    variants = f'<tuv xml:lang="ger"><seg>{segment}</seg></tuv><tuv xml:lang="eng_US"><seg>AT&T</seg></tuv>'
    tmx.convert_tmx(io.BytesIO(f"<tmx><tu>{variants}</tu></tmx>".encode(encoding)), "a.tmx", ("de", "en"), sides)
    assert pairs_of(read(source=sides[0].read_bytes(), target=sides[1].read_bytes())) == [("Mühe und Not", "AT&T")]


def test_a_workbook_gives_its_pairs_by_their_rows(tmp_path, sides):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet, quoted = book.create_sheet(), ('"Ja"', '"Yes,\nI_x000D_do.')
    for row in [["My pairs"], [], [None, "English", "Deutsch"], *([7, en, de] for de, en in [*PAIRS, quoted])]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    archives.convert_workbook(tmp_path / "a.xlsx", "a.xlsx", sides[0])
    segments = read("table", text=sides[0].read_bytes())
    assert (pairs_of(segments), segments[-1]["line"]) == ([*PAIRS, ('"Ja"', '"Yes, I do.')], 8)


def test_a_zips_members_may_spell_their_languages_otherwise(tmp_path, sides):
    (tmp_path / "a.zip").write_bytes(zipped({"C.deu": "ja", "C.zh_TW": "對", "C.zh_CN": "对", "C.ids": ""}))
    archives.unzip(tmp_path / "a.zip", "a.zip", ("de", "zh-cn"), sides)
    assert [side.read_text("utf-8") for side in sides] == ["ja", "对"]


def test_a_zips_names_never_become_paths(tmp_path, sides):
    members = {"README": "", "../C.de-en.de": "ja\n", "x/C.de-en.en": "yes\n", "__MACOSX/._C.de-en.en": "", "C.xml": ""}
    (archive := tmp_path / "a.zip").write_bytes(zipped(members))
    archives.unzip(archive, "a.zip", ("de", "en"), sides)
    assert [side.read_text() for side in sides] == ["ja\n", "yes\n"]
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {archive, *sides}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"C.de": "", "C.fr": ""}), "must end in `.en`.* holds C.de, C.fr"),
        (zipped({"C.de": "a" * 10**6, "C.en": ""}), "would grow over 200-fold"),
        (zipped({"C.de": "", "C.en": ""})[:40], "no zip file"),
    ],
    ids=["languages", "bomb", "cut"],
)
def test_a_faulty_zip_is_refused(tmp_path, sides, monkeypatch, content, message):
    monkeypatch.setattr(archives, "ALWAYS_UNPACKED_BYTES", 1000)
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(InputError, match=message):
        archives.unzip(tmp_path / "a.zip", "a.zip", ("de", "en"), sides)


NAME = "OPUS-Europarl/v8/moses/de-en.txt.zip"
CONTENT = zipped({"Europarl.de-en.de": "ja\n" * 50, "Europarl.de-en.en": "yes\n" * 50})


class Mirror(BaseHTTPRequestHandler):
    """Serves the server's `content`, and breaks off after each of its `limits` in turn."""

    def do_GET(self):
        server = self.server
        server.ranges.append(self.headers["Range"])
        if server.busy:
            self.send_response(503)
            self.send_header("Retry-After", server.busy.pop(0))
            return self.end_headers()
        if self.path not in (f"/{NAME}", "/OPUS-Old/v1/moses/de-pt_br.txt.zip"):
            return self.send_error(404)
        tag = f'"{hash(server.content)}"'
        start = int(self.headers["Range"][6:-1]) if self.headers["If-Range"] == tag else 0
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", len(server.content) - start)
        self.end_headers()
        self.wfile.write(server.content[start:][: server.limits.pop(0) if server.limits else None])
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.content, server.limits, server.ranges = CONTENT, [], []
        server.busy, server.waits = [], []
        monkeypatch.setattr(opus, "time", SimpleNamespace(sleep=server.waits.append))
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_opus_names_its_languages_in_alphabetical_order():
    assert opus.archive_name("europarl", ("en", "de")) == NAME
    assert opus.archive_name("New/v2", ("pt-br", "de")) == "OPUS-New/v2/moses/de-pt_BR.txt.zip"
    assert opus.archive_name("New/v2", ("zh_cn", "deu")) == "OPUS-New/v2/moses/de-zh_CN.txt.zip"


def test_a_download_resumes_reports_its_progress_and_is_kept(mirror):
    mirror.limits, seen = [100, 50], []
    assert opus.download(mirror.url, NAME, lambda *state: seen.append(state)).read_bytes() == CONTENT
    assert opus.download(mirror.url, NAME).read_bytes() == CONTENT
    assert mirror.ranges == [None, "bytes=100-", "bytes=150-"]
    assert seen == [(done, len(CONTENT)) for done in (100, 150, len(CONTENT))]


@pytest.mark.parametrize("content", [CONTENT, zipped({"Changed.de": "nein\n"})], ids=["same", "changed"])
def test_the_next_run_goes_on_unless_the_file_has_changed(mirror, content):
    mirror.limits = [100, 0, 0, 0]
    with pytest.raises(IdiomSparkError, match="Run again to resume"):
        opus.download(mirror.url, NAME)
    mirror.content = content
    assert opus.download(mirror.url, NAME).read_bytes() == content
    assert mirror.ranges[-1] == "bytes=100-"


def test_a_download_waits_longer_each_time_and_as_long_as_the_server_asks(mirror):
    mirror.busy = ["", "", "30", "", "9999"]
    assert opus.download(mirror.url, NAME).read_bytes() == CONTENT
    assert mirror.waits == [1, 2, 30, 8, opus.MAX_WAIT_SECONDS]


def test_a_corpus_may_spell_its_regions_in_lowercase(mirror):
    assert opus.download(mirror.url, opus.archive_name("Old/v1", ("de", "pt-BR"))).read_bytes() == CONTENT


def test_a_damaged_download_is_fetched_again(mirror):
    opus.download(mirror.url, NAME).write_bytes(CONTENT[:100])
    assert opus.download(mirror.url, NAME).read_bytes() == CONTENT


def test_what_is_not_the_archive_is_not_kept(mirror):
    with pytest.raises(ConfigError, match=r"There is no .*de-xx"):
        opus.download(mirror.url, NAME.replace("de-en", "de-xx"))
    mirror.content = b"<html>Please log in</html>"
    with pytest.raises(IdiomSparkError, match="other than a zip file"):
        opus.download(mirror.url, NAME)
    mirror.content = CONTENT
    assert opus.download(mirror.url, NAME).read_bytes() == CONTENT
