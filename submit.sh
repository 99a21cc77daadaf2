#!/usr/bin/env bash
# ./submit.sh JOB ARGS, with spark-submit's own options anywhere among them.
# Ships the code and runs jobs/JOB.py under spark-submit. See docs/cluster.md.
set -euo pipefail
trap 'exit 130' INT

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
  echo "error: $1" >&2
  exit "${2:-1}"
}

# In the POSIX locale, which is cron's, the JVM garbles arguments and skips files whose names go beyond ASCII.
case $(locale charmap 2>&1) in
  *ANSI_X3* | *ASCII* | *locale*) export LC_ALL=C.UTF-8 ;;
esac

spark_options=() arguments=() confs=() properties="" extra_properties=() load_defaults=""
py_files="" archives="" environment="" deploy_mode="" master=""
while [[ $# -gt 0 ]]; do
  option=${1%%=*}
  case $option in
    --verbose | -v | --supervise) spark_options+=("$1") ;;
    --load-spark-defaults) spark_options+=("$1") load_defaults=yes ;;
    --remote) fail "Spark Connect cannot run these jobs. Name the cluster with --master." 2 ;;
    --kill | --status) fail "$option is about a job that is running. Give it to spark-submit itself." 2 ;;
    --master | --deploy-mode | --conf | -c | --properties-file | --extra-properties-file | --name | --queue | --class | \
      --files | --archives | --py-files | --jars | --packages | --exclude-packages | --repositories | --driver-* | \
      --executor-* | --num-executors | --total-executor-cores | --principal | --keytab | --proxy-user | --environment)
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
      case $option in
        --master) master=$value ;;
        --deploy-mode) deploy_mode=$value ;;
        --conf | -c) confs+=("$value") ;;
        --properties-file) properties=$value ;;
        --extra-properties-file) extra_properties+=("$value") ;;
      esac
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
# Only .venv is ours to install into. Where a download fails, the job says what it lacks.
if [[ $python == "$root/.venv/bin/python" && ${arguments[0]:-} =~ ^(prepare|annotate|attest)$ ]]; then
  for need in $(PYTHONPATH=$root "$python" -m idiom_spark.cli.needs "${arguments[@]}" | tr ' ' :); do
    case $need in
      extra:*) "$root/setup.sh" "${need#*:}" >/dev/null ;;
      model:*) "$python" -m spacy download "${need#*:}" >&2 2>/dev/null || true ;;
    esac
  done
fi
job=$root/jobs/${arguments[0]:-}.py
if [[ ! -f $job ]]; then
  # The other commands read published tables, and need no Spark.
  PYTHONPATH=$root exec "$python" -m idiom_spark ${arguments[@]+"${arguments[@]}"}
fi

if [[ -z $spark_submit ]]; then
  default_master=local
  SPARK_HOME=$(trap '' INT && "$python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
  spark_submit=$SPARK_HOME/bin/spark-submit
  export SPARK_HOME PYSPARK_PYTHON=${PYSPARK_PYTHON:-$python}
  [[ "${SPARK_SUBMIT_OPTS:-} ${spark_options[*]:-}" == *GC* ]] || SPARK_SUBMIT_OPTS="-XX:+UseParallelGC ${SPARK_SUBMIT_OPTS:-}"
  own=$root/idiom_spark/execution
  [[ ${SPARK_SUBMIT_OPTS:-} == *VMOptionsFile* ]] || # the JVM refuses a second one
    SPARK_SUBMIT_OPTS="\"-XX:VMOptionsFile=$own/jvm.options\" \"-XX:CompilerDirectivesFile=$own/compiler.json\" ${SPARK_SUBMIT_OPTS:-}"
  # setup.sh makes the archive. A JVM that it does not fit passes over it, and need not say so.
  archive=${python%/*}/../spark-classes.jsa
  [[ ! -f $archive ]] || SPARK_SUBMIT_OPTS="\"-XX:SharedArchiveFile=$archive\" -Xlog:cds*=off ${SPARK_SUBMIT_OPTS:-}"
fi

# A Spark setting as spark-submit will find it: in --conf, or else in the properties files. The last one counts.
setting() {
  local file defaults=${SPARK_CONF_DIR:-${SPARK_HOME:-${spark_submit%/*}/..}/conf}/spark-defaults.conf
  [[ -z $properties || -n $load_defaults ]] || defaults=""
  {
    for file in "$defaults" "$properties" ${extra_properties[@]+"${extra_properties[@]}"}; do
      [[ ! -f $file ]] || { cat "$file" && echo; }
    done
    printf '%s\n' ${confs[@]+"${confs[@]}"}
  } | sed -nE "s/[[:space:]]+$//; s/^[[:space:]]*$1[[:space:]=:]+//p" | tail -n 1
}
master=${master:-$(setting spark.master)}
master=${master:-${MASTER:-${default_master:-}}}
deploy_mode=${deploy_mode:-$(setting spark.submit.deployMode)}
deploy_mode=${deploy_mode:-${DEPLOY_MODE:-client}}
# The --py-files and --archives of this script would displace the settings of the same meaning.
[[ -n $py_files ]] || py_files=,$(setting spark.submit.pyFiles)
py_files=${py_files%,}

export SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-3g}
if [[ -n $environment && $master != local && $master != local\[* ]]; then
  [[ -n $archives ]] || archives=,$(setting spark.archives)
  archives=${archives%,},$environment#environment
  export PYSPARK_PYTHON=./environment/bin/python
  spark_options+=(--conf "spark.pyspark.python=$PYSPARK_PYTHON")
fi
if [[ $deploy_mode == client ]]; then
  export PYSPARK_DRIVER_PYTHON=$python
  spark_options+=(--conf "spark.pyspark.driver.python=$python")
  export SPARK_SUBMIT_OPTS="\"-Dlog4j2.configurationFile=$root/idiom_spark/execution/log4j2.properties\" ${SPARK_SUBMIT_OPTS:-}"
else
  unset PYSPARK_DRIVER_PYTHON
  spark_options=(--conf spark.yarn.appMasterEnv.LC_ALL=C.UTF-8 --conf spark.kubernetes.driverEnv.LC_ALL=C.UTF-8
    ${spark_options[@]+"${spark_options[@]}"})
fi
[[ -z $archives ]] || spark_options+=(--archives "${archives#,}")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(trap '' INT && cd "$root" && "$python" -m zipfile -c "$work/idiom_spark.zip" idiom_spark)

# spark-submit would mix the job's standard error into its standard output, so the job writes it to this pipe.
export IDIOM_SPARK_STDERR=$work/stderr
mkfifo "$IDIOM_SPARK_STDERR"
grep --line-buffered -vE '^WARNING: Using incubator modules|compiler directives added$' <"$IDIOM_SPARK_STDERR" >&2 &
filter=$!
"$spark_submit" --py-files "$work/idiom_spark.zip$py_files" ${spark_options[@]+"${spark_options[@]}"} "$job" "${arguments[@]:1}" \
  2>"$IDIOM_SPARK_STDERR" &
submitted=$!

# The job's Python leaves its process id once it can stop in good order, and its JVM ends with it.
stop() {
  trap '' INT TERM
  kill "$filter" 2>/dev/null || true # Spark's workers print stack traces as they go
  if [[ -s $work/pid ]]; then kill -INT "$(<"$work/pid")"; else kill "$submitted"; fi 2>/dev/null || true
  wait
  exit "$1"
}
trap 'stop 130' INT
trap 'stop 143' TERM
status=0
wait "$submitted" || status=$?
wait
exit "$status"
