"""People's decisions, in SQLite. Changes are only ever added, so the file is its own history.

A review is the fields that someone has set for one expression: `status`, `kind`, `expression`, `note`, and one for each
translation or example that they kept, struck or wrote. An action sets some fields at once, and is what undo takes back.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from idiom_spark.errors import BusyError, IdiomSparkError, InputError
from idiom_spark.store.published import Release
from idiom_spark.workbench.places import job_of, name_of, reviews_file

FORMAT = 1
WAIT_SECONDS = 10
ACCEPTED, REJECTED = "accepted", "rejected"
_TABLES = (
    """reviews (id INTEGER PRIMARY KEY, job TEXT NOT NULL, language TEXT NOT NULL, pattern TEXT NOT NULL,
        lemmas TEXT NOT NULL, expression TEXT NOT NULL, frequency INTEGER, UNIQUE (job, language, pattern, lemmas))""",
    "actions (id INTEGER PRIMARY KEY, time TEXT NOT NULL, source TEXT NOT NULL, undoes INTEGER REFERENCES actions)",
    """changes (id INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions,
        review INTEGER NOT NULL REFERENCES reviews, field TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL)""",
    # The expressions of the releases that were last reviewed, which tell what is new after those are pruned.
    "rankings (job TEXT, language TEXT, release TEXT, created TEXT, hashes BLOB, UNIQUE (job, language, release))",
)
_OURS = "job = :job AND language = :language"

Fields = dict[str, Any]


class ConflictError(IdiomSparkError):
    """A field has changed since it was read, as in another tab. Nothing was saved."""


@dataclass
class Review:
    """The names are those that the expression had when it was last reviewed. `id` is None until it is saved."""

    pattern: str
    lemmas: str
    expression: str
    frequency: int | None = None
    id: int | None = None
    fields: Fields = field(default_factory=dict)

    @property
    def headword(self) -> str:
        return self.fields.get("expression", self.expression)


@dataclass(frozen=True)
class Edit:
    """New values of a review's fields, where None unsets one. They are saved only if those fields are as `seen`."""

    review: Review
    values: Mapping[str, Any]
    seen: Mapping[str, Any]


class ReviewFile:
    """The reviews of one job and language. Reading never creates the file."""

    def __init__(self, release: Release) -> None:
        self.path = reviews_file(release)
        self._scope = {"job": job_of(release), "language": release.language}
        self._scope |= {"release": name_of(release), "created": release.manifest.get("created", "")}

    def changed_since(self, change: int) -> tuple[list[Review], int]:
        """The reviews with a later change than this one, the last changed first, and the number of the last change."""
        rows = self._rows(
            f"""SELECT changes.id, review, pattern, lemmas, expression, frequency, field, after
            FROM changes JOIN reviews ON review = reviews.id
            WHERE {_OURS} AND review IN (SELECT review FROM changes WHERE id > :change) ORDER BY changes.id""",
            change=change,
        )
        reviews: dict[int, Review] = {}
        for _, number, pattern, lemmas, expression, frequency, name, value in rows:
            review = reviews.pop(number, None) or Review(pattern, lemmas, expression, frequency, number)
            reviews[number] = review
            review.fields[name] = json.loads(value)
            if value == "null":
                del review.fields[name]
        return [*reversed(reviews.values())], rows[-1][0] if rows else change

    def save(self, edits: Iterable[Edit], source: str, ranking: Callable[[], bytes]) -> int | None:
        """Save all of the edits or none. Gives the action's number, or None if they change nothing."""
        with self._open(to_write=True) as database:
            action = self._act(database, edits, source)
            if not database.execute(
                f"SELECT 1 FROM rankings WHERE {_OURS} AND release = :release", self._scope
            ).fetchone():
                database.execute(
                    f"""DELETE FROM rankings WHERE {_OURS}
                    AND created < (SELECT max(created) FROM rankings WHERE {_OURS} AND created < :created)""",
                    self._scope,
                )
                values = self._scope | {"hashes": ranking()}
                database.execute("INSERT INTO rankings VALUES (:job, :language, :release, :created, :hashes)", values)
            return action

    def undo(self, action: int) -> tuple[int | None, int]:
        """Take an action back, as an action of its own. Gives that one's number, and the first review concerned."""
        with self._open(to_write=True) as database:
            rows = database.execute(
                f"""SELECT pattern, lemmas, expression, frequency, review, field, before, after
                FROM changes JOIN reviews ON review = reviews.id WHERE {_OURS} AND action = :action""",
                self._scope | {"action": action},
            ).fetchall()
            if not rows:
                raise ConflictError(f"there is no change number {action} to undo.")
            edits = [
                Edit(Review(*names), {name: json.loads(before)}, {name: json.loads(after)})
                for *names, name, before, after in rows
            ]
            return self._act(database, edits, "undo", undoes=action), rows[0][4]

    def history(self, review: int | None = None, before: int | None = None, limit: int = 50) -> list[dict[str, Any]]:
        """The latest actions, of one review or of all. One that set many reviews shows only its first's changes."""
        actions = self._rows(
            f"""SELECT action, time, source, undoes, count(DISTINCT review), min(review),
                EXISTS (SELECT 1 FROM actions AS later WHERE later.undoes = action)
            FROM changes JOIN reviews ON review = reviews.id JOIN actions ON action = actions.id
            WHERE {_OURS} {"AND review = :review" if review else ""} {"AND action < :before" if before else ""}
            GROUP BY action ORDER BY action DESC LIMIT :limit""",
            review=review,
            before=before,
            limit=limit,
        )
        names = ("action", "time", "source", "undoes", "expressions", "review", "undone")
        found = [dict(zip(names, row, strict=True)) for row in actions]
        for each in found:
            rows = self._rows(
                "SELECT field, before, after FROM changes WHERE action = :action AND review = :review", **each
            )
            each["changes"] = [{"field": name, "before": json.loads(a), "after": json.loads(b)} for name, a, b in rows]
        return found

    def earlier_ranking(self) -> tuple[str, bytes] | None:
        """The time and the hashes of the newest earlier release that someone has reviewed."""
        sql = f"SELECT created, hashes FROM rankings WHERE {_OURS} AND created < :created ORDER BY created DESC LIMIT 1"
        return next(iter(self._rows(sql)), None)

    def _act(
        self, database: sqlite3.Connection, edits: Iterable[Edit], source: str, undoes: int | None = None
    ) -> int | None:
        changes = []
        for edit in edits:
            number = self._stored(database, edit.review)
            now = dict(database.execute("SELECT field, after FROM changes WHERE review = ? ORDER BY id", [number]))
            for name, value in edit.values.items():
                if (before := json.loads(now.get(name, "null"))) == value:
                    continue
                if before != edit.seen.get(name):
                    part = {"expression": "headword"}.get(name, name.partition(":")[0])
                    raise ConflictError(f"the {part} of “{edit.review.headword}” has been changed in the meantime.")
                changes.append((number, name, *(json.dumps(each, ensure_ascii=False) for each in (before, value))))
        if not changes:
            return None
        time = datetime.now(UTC).isoformat(timespec="seconds")
        action = database.execute("INSERT INTO actions VALUES (NULL, ?, ?, ?)", [time, source, undoes]).lastrowid
        database.executemany("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", [(action, *each) for each in changes])
        return action

    def _stored(self, database: sqlite3.Connection, review: Review) -> int:
        """The review's number. One that has followed its expression takes the new names."""
        values = self._scope | vars(review)
        if review.id:
            names = "pattern = :pattern, lemmas = :lemmas, expression = :expression, frequency = :frequency"
            database.execute(f"UPDATE OR IGNORE reviews SET {names} WHERE id = :id", values)
            return review.id
        row = "NULL, :job, :language, :pattern, :lemmas, :expression, :frequency"
        database.execute(f"INSERT OR IGNORE INTO reviews VALUES ({row})", values)
        sql = f"SELECT id FROM reviews WHERE {_OURS} AND pattern = :pattern AND lemmas = :lemmas"
        return database.execute(sql, values).fetchone()[0]

    def _rows(self, sql: str, **values: Any) -> list[Any]:
        if not self.path.exists():
            return []
        with self._open() as database:
            return database.execute(sql, self._scope | values).fetchall() if _format(database) else []

    @contextmanager
    def _open(self, to_write: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Once it has ended, what it wrote is on the disk."""
        try:
            with closing(sqlite3.connect(self.path, WAIT_SECONDS, isolation_level=None)) as database, database:
                database.execute("BEGIN IMMEDIATE" if to_write else "BEGIN")
                if _format(database) > FORMAT:
                    raise InputError(f"{self.path} was written by a later version. Upgrade idiom-spark.")
                if to_write and not _format(database):
                    for table in _TABLES:
                        database.execute(f"CREATE TABLE {table}")
                    for table, column in ("changes", "review"), ("changes", "action"), ("actions", "undoes"):
                        database.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
                    database.execute(f"PRAGMA user_version = {FORMAT}")
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise BusyError(f"another program is writing to {self.path}. Close it, and try again.") from error
            if error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise InputError(
                    f"{self.path} is damaged: {error}. Restore it from a copy, or move it away."
                ) from error
            raise IdiomSparkError(f"{self.path} cannot be {'written' if to_write else 'read'}: {error}.") from error


def _format(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
