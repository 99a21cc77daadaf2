"""The figures of docs/workbench.md. Run it from the project's root, on Linux:

python -m benchmarks.workbench grow OUT BIG    # scale a real release up, without Spark
python -m benchmarks.workbench measure BIG     # time a server on any release; it leaves the reviews alone
"""

import argparse
import json
import random
import time
from pathlib import Path

import duckdb
import numpy as np
import pyarrow.parquet as pq

from idiom_spark.store.published import open_release
from idiom_spark.workbench.rows import literal, parts_of, query, scan
from idiom_spark.workbench.sorting import unsorted_tables
from tests.workbench.served import Server, served

SAMPLES, SEED = 40, 18
PARTS = 8
LEXICON_COPIES = 12


def grow(arguments: argparse.Namespace) -> None:
    """Each expression's copies have a further word of the corpus, and their uses lie in random copies of its text."""
    release = open_release(arguments.out)
    folder = arguments.big / "rank" / "releases" / release.folder.name
    database = duckdb.connect(config={"memory_limit": "3GB", "threads": 1, "temp_directory": ""})
    for name in release.manifest["tables"]:
        database.execute(f"CREATE TABLE {name} AS FROM {scan(release, name)}")

    def count(rows: str) -> int:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0]

    def write(name: str, rows: str, part: int = 0) -> None:
        """The two sorted tables keep the size of their row groups, and the others get large ones, as from Spark."""
        first = max(map(pq.read_metadata, parts_of(release, name)), key=lambda each: each.num_rows)
        size = first.row_group(0).num_rows if name in ("occurrences", "sentences") else 120_000
        (folder / name).mkdir(parents=True, exist_ok=True)
        target = literal(folder / name / f"part-{part:05}.parquet")
        database.execute(f"COPY ({rows}) TO {target} (COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {size})")

    copies = -(-arguments.expressions // count("rankings"))
    texts = -(-arguments.pairs // count(f"sentences WHERE language = {literal(release.language)}"))
    repeats = -(-arguments.uses // (copies * count("occurrences")))
    words = count("(SELECT DISTINCT lemma FROM link_lexicon)")
    database.execute(
        f"""CREATE TABLE words AS SELECT lemma, row_number() OVER (ORDER BY lemma) - 1 AS number
            FROM (SELECT DISTINCT lemma FROM link_lexicon);
        CREATE TABLE picks AS SELECT pattern, lemmas, copy,
            ((hash(lemmas) >> 9)::BIGINT + copy * 101) % {words} AS number
            FROM rankings, range({copies}) AS each(copy);
        CREATE TABLE copies AS SELECT pattern, lemmas, copy, if(copy = 0, '', ' ' || lemma) AS more
            FROM picks JOIN words USING (number)"""
    )
    for name in {*release.manifest["tables"]} - {
        "occurrences",
        "sentences",
        "link_lexicon",
        "set_aside",
        "changes",
        "alignment_scores",
    }:
        changed = "lemmas || more AS lemmas"
        if name == "rankings":
            changed += ", expression || more AS expression, idiom_score - copy / 40 AS idiom_score"
        covered = 20_000 / count("rankings") if name in ("translations", "examples") else copies
        joined = f"{name} JOIN (FROM copies WHERE copy < {covered}) USING (pattern, lemmas)"
        write(name, f"SELECT {name}.* REPLACE ({changed}) FROM {joined}")
    write(
        "link_lexicon",
        f"""SELECT link_lexicon.* REPLACE (translation || if(copy = 0, '', copy::TEXT) AS translation,
            rank + 1000 * copy AS rank) FROM link_lexicon, range({LEXICON_COPIES}) AS each(copy)""",
    )
    for text in range(texts):
        write("sentences", f"SELECT * REPLACE (id + {text << 48} AS id) FROM sentences ORDER BY id", text)
    for part in range(PARTS):
        write(
            "occurrences",
            f"""SELECT * EXCLUDE (shift) REPLACE (sentence + shift AS sentence, pair + shift AS pair) FROM (
                SELECT occurrences.* REPLACE (lemmas || more AS lemmas), ((hash(sentence, copy) % {texts})::BIGINT
                    + unnest(range(if(copy = 0, {texts}, {repeats})))) % {texts} << 48 AS shift
                FROM occurrences JOIN (FROM copies WHERE hash(lemmas, copy) % {PARTS} = {part}) USING (pattern, lemmas)
            ) ORDER BY lemmas, pattern, sentence""",
            part,
        )
    manifest = {name: value for name, value in release.manifest.items() if name not in ("files", "tables")}
    (folder / "_manifest.json").write_text(json.dumps(manifest))
    (arguments.big / "rank" / "latest").symlink_to(folder.resolve())
    print({table.name: count(f"'{table}/*.parquet'") for table in folder.iterdir() if table.is_dir()})


def cpu_seconds(server: Server) -> float:
    return time.clock_gettime((~server.process.pid << 3) | 2)  # Linux's clock for another process's CPU time


def memory(server: Server) -> str:
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    sizes = {line.split(":")[0]: int(line.split()[1]) // 1024 for line in lines if line.startswith("Vm")}
    return f"{sizes['VmRSS']} MB now, {sizes['VmHWM']} MB at most"


def timed(server: Server, title: str, name: str, requests: list[dict]) -> None:
    times = []
    for values in requests:
        cpu, start = cpu_seconds(server), time.perf_counter()
        server.get(name, **values)
        times.append((time.perf_counter() - start, cpu_seconds(server) - cpu))
    wall, cpu = (
        " / ".join(f"{each:4.0f}" for each in np.percentile(own, [50, 95, 100])) for own in 1000 * np.array(times).T
    )
    print(f"{title:24} wall {wall}   CPU {cpu}", flush=True)


def measure(arguments: argparse.Namespace) -> None:
    release, chance = open_release(arguments.out), random.Random(SEED)
    language = release.manifest["settings"]["alignments"][0]["language"]

    def some(table: str, columns: str, order: str, among: int) -> list[dict]:
        rows = query(f"SELECT {columns} FROM {scan(release, table)} ORDER BY {order} LIMIT {among}").to_pylist()
        return chance.sample(rows, SAMPLES // 2)

    names = "pattern, lemmas, expression"
    rows = some("rankings", names, "idiom_score DESC", 20_000) + some("rankings", names, "frequency DESC", 2_000)
    keys = [{"pattern": row["pattern"], "lemmas": row["lemmas"]} for row in rows]
    headwords = [row["expression"] for row in rows]
    searches = {
        "the headword": headwords,
        "inflected": [text.replace(" ", "s ", 1) for text in headwords],
        "mistyped": [text[:-3] + text[-2] + text[-3] + text[-1] for text in headwords],
        "one word": [chance.choice(text.split()) for text in headwords],
        "unfinished": [text[: chance.randrange(1, len(text))] for text in headwords],
        "a translation": [row["translation"] for row in some("translations", "translation", "count DESC", 5_000)],
    }
    start = time.perf_counter()
    with served(arguments.out) as server:
        server.request("GET", "/")
        server.get("entries", language=language)
        print(f"First list {time.perf_counter() - start:.1f} s after the command, {cpu_seconds(server):.1f} s of CPU")
        print("Milliseconds: the median, the 95th percentile and the worst")
        timed(server, "first search", "entries", [{"search": "first search"}])
        if list(unsorted_tables(release)):
            timed(server, "entry, while sorting", "entry", keys[:3])
        # The server is idle once it has sorted all that it can.
        spent = 0.0
        while spent + 0.05 < (spent := cpu_seconds(server)):
            time.sleep(3)
        print(f"Ready after {spent:.0f} s of CPU; unsorted: {list(unsorted_tables(release))}; {memory(server)}")
        for title, texts in searches.items():
            timed(server, f"search: {title}", "entries", [{"search": text, "language": language} for text in texts])
        timed(
            server, "list", "entries", [{"kind": "idiom", "after": 1000 * n, "language": language} for n in range(20)]
        )
        timed(server, "entry", "entry", keys)
        timed(server, "concordance", "uses", [key | {"language": language} for key in keys])
        timed(server, "why it is missing", "miss", [{"search": text} for text in searches["mistyped"][:2]])
        print(memory(server))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    growing, measuring = commands.add_parser("grow"), commands.add_parser("measure")
    for command, run in (growing, grow), (measuring, measure):
        command.add_argument("out", type=Path)
        command.set_defaults(run=run)
    growing.add_argument("big", type=Path)
    growing.add_argument("--expressions", type=int, default=1_000_000)
    growing.add_argument("--pairs", type=int, default=2_000_000)
    growing.add_argument("--uses", type=int, default=25_000_000)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
