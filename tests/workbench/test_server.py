import json
import shutil
import signal
import socket

import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.results import open_results
from idiom_spark.store.published import open_release
from idiom_spark.workbench import answers, sorting
from idiom_spark.workbench.answers import ListQuery, Workbench
from tests.workbench.sample import HERZ, RANKINGS, SEARCHES, publish, review
from tests.workbench.served import served

JSON = {"Content-Type": "application/json"}
REJECTION = json.dumps(HERZ | {"values": {"status": "rejected"}})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("out [1]'s"))


@pytest.fixture(scope="module")
def server(out):
    with served(out) as server:
        yield server


def test_the_server_searches_as_python_does(server, out):
    results = open_results(out)
    for typed, _, _ in SEARCHES:
        rows = pd.DataFrame(server.get("entries", search=typed)["rows"])
        assert (
            rows[["lemmas", "match"]].to_numpy().tolist()
            == results.search(typed)[["lemmas", "match"]].to_numpy().tolist()
        )


def test_no_filter_hides_an_exact_match(server):
    filters = {"kind": "svc", "patterns": "A-N", "least": 500, "review": "accepted"}
    assert [row["lemmas"] for row in server.get("entries", search="liegt am Herzen", **filters)["rows"]] == [
        HERZ["lemmas"]
    ]
    assert server.get("entries", search="trinken", **filters).items() >= {"total": 0, "hidden": 2}.items()


def test_the_concordance_is_paged(server):
    second = server.get("uses", **HERZ, language="en", translation="care about", page=2)
    assert (second["total"], [row["line"] for row in second["rows"]]) == (24, [120, 121, 122, 123])
    assert [row["target"] for row in server.get("uses", **HERZ, language="en", untranslated=1)["rows"]] == [
        "What matters."
    ]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "workbench.example"}, 403),
        ({"Host": "127.0.0.1.example:80"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://other.example/"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": "2000000"}, 413),
    ],
)
def test_only_its_own_page_is_answered(server, out, headers, status):
    assert server.request("POST", "/api/review", REJECTION, JSON | headers)[0] == status
    assert server.request("GET", "/", headers={name: value for name, value in headers.items() if status == 403})[0] == (
        403 if status == 403 else 200
    )
    assert not (out / "review.sqlite").exists()


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("entry?lemmas=none", None, 404),
        ("entries?sort=x%22", None, 400),
        ("entries?after=-1", None, 400),
        ("entries?kind=word", None, 400),
        ("uses?lemmas=a&page=0", None, 400),
        ("review", "{", 400),
        ("review", '{"lemmas": "\\ud800", "values": {}}', 400),
        ("review", REJECTION.replace("rejected", "odd"), 400),
    ],
)
def test_a_wrong_request_gets_a_message(server, path, body, status):
    found, answer = server.request("POST" if body else "GET", f"/api/{path}", body, JSON)
    assert (found, list(answer)) == (status, ["error"])


def test_reviews_outlive_a_rerun_under_the_server_and_a_kill(tmp_path):
    with served(publish(tmp_path)) as server:
        status, saved = server.post("review", **HERZ, values={"status": "rejected"})
        assert (status, saved["progress"]["rejected"]) == (200, 1)
        assert server.post("review", **HERZ, values={"status": "accepted"})[0] == 409
        publish(tmp_path, {"rankings": RANKINGS.head(2)})
        shutil.rmtree(min(tmp_path.glob("rank/releases/*")))
        listed = server.get("entries")
        assert ([row["lemmas"] for row in listed["rows"]], listed["release"][:8]) == (["zu Schluss kommen"], "20200102")
        assert server.post("review", **HERZ, values={"note": "last"})[0] == 200
    assert open_results(tmp_path).entries(review="rejected")["note"].tolist() == ["last"]


def test_reviewing_shifts_no_later_page(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "PAGE", 2)
    workbench = Workbench(open_release(publish(tmp_path)), annotator_of=None)
    first = workbench.entries(ListQuery(review="unreviewed"))
    review(tmp_path, "Weiche stellen", "NP-V", status="accepted")
    workbench.catalogue.refresh()
    assert (
        workbench.entries(ListQuery(review="unreviewed", after=first["after"]))["rows"][0]["lemmas"] == HERZ["lemmas"]
    )


def test_sorted_copies_give_the_same_entry(tmp_path, monkeypatch):
    monkeypatch.setattr(sorting, "MIN_ROWS", 1)
    release = open_release(publish(tmp_path))
    before = open_results(tmp_path).entry("am Herzen liegen").to_dict()
    for name in sorting.unsorted_tables(release):
        sorting.sort_table(release, name)
    assert not list(sorting.unsorted_tables(release))
    pd.read_parquet(release.folder / "examples").head(0).to_parquet(release.folder / "examples/part-0.parquet")
    assert open_results(tmp_path).entry("am Herzen liegen").to_dict() == before


def test_a_port_in_use_is_named(out, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", str(out), "--port", str(taken.getsockname()[1])]) == 1
    assert "Choose another with --port" in capsys.readouterr().err


@pytest.mark.slow
def test_ctrl_c_ends_the_server_quietly(out, capfd):
    with served(out) as server:
        server.get("entries", search="Herz")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) in (130, -signal.SIGINT)
    assert "Traceback" not in capfd.readouterr().err
