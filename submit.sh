#!/usr/bin/env bash
# ./submit.sh [SPARK-SUBMIT OPTIONS] JOB ARGS
# Ships the code and runs jobs/JOB.py under spark-submit. The first run sets up .venv unless a Python that has the
# dependencies is at hand. See docs/cluster.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
  echo "error: $1" >&2
  exit "${2:-1}"
}

spark_options=()
while [[ $# -gt 0 && $1 == -* && $1 != -h && $1 != --help ]]; do
  case $1 in
    --*=* | --verbose | -v | --supervise | --load-spark-defaults) spark_options+=("$1") && shift ;;
    *) [[ $# -ge 2 ]] || fail "$1 needs a value" 2; spark_options+=("$1" "$2") && shift 2 ;;
  esac
done
job=${1:-}
if [[ ! -f $root/jobs/$job.py ]]; then
  jobs=$(cd "$root/jobs" && echo *.py)
  usage="./submit.sh [SPARK-SUBMIT OPTIONS] JOB ARGS, where JOB is one of: ${jobs//.py/}"
  [[ $job == -h || $job == --help ]] && echo "usage: $usage" && exit
  fail "run $usage" 2
fi
shift

# A cluster's own spark-submit knows its master and its Java. One that pip installed does not count.
spark_submit=${SPARK_HOME:+$SPARK_HOME/bin/spark-submit}
spark_submit=${spark_submit:-$(command -v spark-submit || true)}
[[ -f $(dirname "$spark_submit")/find_spark_home.py ]] && spark_submit=
if [[ -z $spark_submit ]]; then
  java_version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.*version "\([0-9]*\).*/\1/p') || true
  [[ ${java_version:-0} -ge 17 ]] || fail 'Spark needs Java 17 or later. Install it with `sudo apt install default-jre-headless` or `brew install openjdk@17`.'
fi

python=${PYSPARK_DRIVER_PYTHON:-$("$root/setup.sh")}
if [[ -z $spark_submit ]]; then
  SPARK_HOME=$("$python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
  spark_submit=$SPARK_HOME/bin/spark-submit
  export SPARK_HOME SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-3g} PYSPARK_PYTHON=${PYSPARK_PYTHON:-$python}
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$root" && "$python" -m zipfile -c "$work/idiom_spark.zip" idiom_spark)

mkfifo "$work/stderr"
grep --line-buffered -v '^WARNING: Using incubator modules' <"$work/stderr" >&2 &
export IDIOM_SPARK_STDERR=$work/stderr PYSPARK_DRIVER_PYTHON=$python
export SPARK_SUBMIT_OPTS="\"-Dlog4j2.configurationFile=$root/idiom_spark/log4j2.properties\" ${SPARK_SUBMIT_OPTS:-}"
status=0
"$spark_submit" --py-files "$work/idiom_spark.zip" ${spark_options[@]+"${spark_options[@]}"} "$root/jobs/$job.py" "$@" \
  2>"$work/stderr" || status=$?
wait
exit "$status"
