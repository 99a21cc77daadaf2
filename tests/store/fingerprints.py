"""The fingerprint of each stage's code. Run `python -m tests.store.fingerprints` to record them in stages.toml."""

import ast
import re
from functools import cache
from pathlib import Path

from idiom_spark.store.keys import key_of, stages

PACKAGE = Path(__file__).parents[2] / "idiom_spark"
# These decide where rows are kept and how a failure reads, but never what a row holds.
NO_BEARING = r"errors|store\.(?!sheet_).*|execution\.(settings|session|shipping)"


def path_of(module, package):
    path = package.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def code_of(source):
    """The source without its comments, docstrings and layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return re.sub("['\"]", "", ast.unparse(tree))  # Python's versions differ in the quotes that they choose


@cache
def names_imported(source):
    imports = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom))
    return [f"{node.module}.{each.name}" for node in imports for each in node.names]


def imported(module, package):
    for name in names_imported(path_of(module, package).read_text(encoding="utf-8")):
        if name.startswith("idiom_spark."):
            inner = name.removeprefix("idiom_spark.")
            yield inner if path_of(inner, package).is_file() else inner.rpartition(".")[0]


def fingerprint(stage, package=PACKAGE):
    modules = list(stage["code"])
    for module in modules:
        modules += {each for each in imported(module, package) if not re.fullmatch(NO_BEARING, each)} - set(modules)
    modules += [f"pipelines.{name}" for name in stage.get("pipelines", ())]
    return key_of({each: code_of(path_of(each, package).read_text(encoding="utf-8")) for each in modules})[:16]


if __name__ == "__main__":
    file, prints = PACKAGE / "store" / "stages.toml", map(fingerprint, stages().values())
    file.write_text(re.sub(r'(?m)^fingerprint = ".*"', lambda _: f'fingerprint = "{next(prints)}"', file.read_text()))
