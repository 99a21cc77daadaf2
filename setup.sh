#!/usr/bin/env bash
# ./setup.sh [EXTRA]
# Prints the path of a Python that has idiom-spark's dependencies: the active virtual environment's if it has
# idiom-spark, or else that of .venv, which is made and kept up to date as needed.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
extra=${1:-}

if [[ -z $extra ]] && installed=$(command -v idiom-spark) && [[ -x ${installed%/*}/python && ! ${installed%/*} -ef $root/.venv/bin ]]; then
  echo "${installed%/*}/python"
  exit
fi

# With an archive of Spark's classes, the JVM starts in half the time. Without one, all else works the same.
archive_classes() {
  local archive=$root/.venv/spark-classes.jsa work
  echo "Running the example once, so that Spark starts faster from now on" >&2
  work=$(mktemp -d)
  rm -f "$archive"
  if SPARK_SUBMIT_OPTS="\"-XX:ArchiveClassesAtExit=$work/classes.jsa\"" PYSPARK_DRIVER_PYTHON=$root/.venv/bin/python \
    "$root/submit.sh" rank "$root/conf/example.toml" --master 'local[1]' \
    --out "file:$work/out" >/dev/null 2>&1 && [[ -f $work/classes.jsa ]]; then
    # Half an archive crashes the JVM, and a move between disks is a copy.
    mv "$work/classes.jsa" "$archive.$$"
    mv "$archive.$$" "$archive"
  fi
  rm -rf "$work"
}

stamp=$root/.venv/installed-${extra:-core}.toml
if ! cmp -s "$root/pyproject.toml" "$stamp"; then
  if [[ ! -x $root/.venv/bin/pip ]]; then
    for python in python3 python3.14 python3.13 python3.12 python3.11 none; do
      "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    [[ $python != none ]] || { echo "error: idiom-spark needs Python 3.11 or later." >&2 && exit 1; }
    "$python" -m venv "$root/.venv" >&2
  fi
  echo "Installing idiom-spark and its dependencies in $root/.venv" >&2
  "$root/.venv/bin/python" -m pip install --quiet --editable "$root${extra:+[$extra]}" >&2
  [[ -n ${SPARK_HOME:-} ]] || cmp -s "$root/pyproject.toml" "$root/.venv/installed-core.toml" || archive_classes
  cp "$root/pyproject.toml" "$stamp"
  cp "$root/pyproject.toml" "$root/.venv/installed-core.toml"
fi
echo "$root/.venv/bin/python"
