#!/usr/bin/env bash
# ./submit.sh JOB ARGS, with spark-submit's own options anywhere among them.
# Ships the code and runs jobs/JOB.py under spark-submit. See docs/cluster.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
  echo "error: $1" >&2
  exit "${2:-1}"
}

spark_options=() arguments=() py_files="" archives="" environment="" deploy_mode=client master=${MASTER:-}
while [[ $# -gt 0 ]]; do
  option=${1%%=*}
  case $option in
    --verbose | --supervise | --load-spark-defaults) spark_options+=("$1") ;;
    --master | --deploy-mode | --conf | --properties-file | --name | --queue | --files | --archives | --py-files | \
      --jars | --packages | --exclude-packages | --repositories | --driver-* | --executor-* | --num-executors | \
      --total-executor-cores | --principal | --keytab | --proxy-user | --environment)
      if [[ $1 == *=* ]]; then value=${1#*=}; else
        [[ $# -ge 2 ]] || fail "$1 needs a value" 2
        value=$2 && shift
      fi
      case $option in
        --py-files) py_files+=,$value ;;
        --archives) archives+=,$value ;;
        --environment) environment=$value ;;
        *) spark_options+=("$option" "$value") ;;
      esac
      [[ $option == --master ]] && master=$value
      [[ $option == --deploy-mode ]] && deploy_mode=$value
      ;;
    *) arguments+=("$1") ;;
  esac
  shift
done

# A cluster's own spark-submit knows its master and its Java. One that pip put on the path does not count.
spark_submit=${SPARK_HOME:+$SPARK_HOME/bin/spark-submit}
if [[ -z $spark_submit ]] && spark_submit=$(command -v spark-submit); then
  [[ -f ${spark_submit%/*}/find_spark_home.py ]] && spark_submit=""
fi
if [[ -z $spark_submit ]]; then
  java_version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -n 's/.*version "\([0-9]*\).*/\1/p') || true
  [[ ${java_version:-0} -ge 17 ]] ||
    fail 'Spark needs Java 17 or later. Install it with `sudo apt install default-jre-headless` or `brew install openjdk@17`.'
fi

python=${PYSPARK_DRIVER_PYTHON:-$("$root/setup.sh")}
job=$root/jobs/${arguments[0]:-}.py
if [[ ! -f $job ]]; then
  # The other commands read published tables, and need no Spark.
  PYTHONPATH=$root exec "$python" -m idiom_spark ${arguments[@]+"${arguments[@]}"}
fi

if [[ -z $spark_submit ]]; then
  SPARK_HOME=$("$python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
  spark_submit=$SPARK_HOME/bin/spark-submit
  export SPARK_HOME PYSPARK_PYTHON=${PYSPARK_PYTHON:-$python}
  [[ "${SPARK_SUBMIT_OPTS:-} ${spark_options[*]:-}" == *GC* ]] || SPARK_SUBMIT_OPTS="-XX:+UseParallelGC ${SPARK_SUBMIT_OPTS:-}"
  # setup.sh makes the archive. A JVM that it does not fit passes over it, and need not say so.
  archive=${python%/*}/../spark-classes.jsa
  [[ ! -f $archive ]] || SPARK_SUBMIT_OPTS="\"-XX:SharedArchiveFile=$archive\" -Xlog:cds*=off ${SPARK_SUBMIT_OPTS:-}"
  # The JVM of rank mostly moves bytes. Its optimising compiler would take more time than it saves.
  [[ ${arguments[0]} != rank ]] || SPARK_SUBMIT_OPTS="-XX:TieredStopAtLevel=1 ${SPARK_SUBMIT_OPTS:-}"
fi
export SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-3g}
if [[ -n $environment && $master != local && $master != local\[* ]]; then
  archives+=,$environment#environment
  export PYSPARK_PYTHON=./environment/bin/python
  spark_options+=(--conf "spark.pyspark.python=$PYSPARK_PYTHON")
fi
if [[ $deploy_mode == client ]]; then
  export PYSPARK_DRIVER_PYTHON=$python
  spark_options+=(--conf "spark.pyspark.driver.python=$python")
  export SPARK_SUBMIT_OPTS="\"-Dlog4j2.configurationFile=$root/idiom_spark/execution/log4j2.properties\" ${SPARK_SUBMIT_OPTS:-}"
else
  unset PYSPARK_DRIVER_PYTHON
fi
[[ -z $archives ]] || spark_options+=(--archives "${archives#,}")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$root" && "$python" -m zipfile -c "$work/idiom_spark.zip" idiom_spark)

# spark-submit would mix the job's standard error into its standard output, so the job writes it to this pipe.
export IDIOM_SPARK_STDERR=$work/stderr
mkfifo "$IDIOM_SPARK_STDERR"
grep --line-buffered -v '^WARNING: Using incubator modules' <"$IDIOM_SPARK_STDERR" >&2 &
"$spark_submit" --py-files "$work/idiom_spark.zip$py_files" ${spark_options[@]+"${spark_options[@]}"} "$job" "${arguments[@]:1}" \
  2>"$IDIOM_SPARK_STDERR" &
submitted=$!
trap 'kill "$submitted" 2>/dev/null' INT TERM
status=0
wait "$submitted" || status=$?
wait
exit "$status"
