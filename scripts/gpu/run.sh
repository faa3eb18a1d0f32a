#!/usr/bin/env bash
# Runs the checks in an unpacked bundle. Those that can share the GPU run at once; the rest follow one at a time.
set -euo pipefail
results=gpu-results only='' rows=GPU rehearse=false
all=(tests held sanitizer gonb-cuda gonb-auto builtin-cuda builtin-auto memory bench heldbench placement cells)
stages=()
while (($#)); do
	case $1 in
	-o) results=${2:?-o needs a folder} && shift ;;
	-notebooks) only=${2:?-notebooks needs a regular expression} && shift ;;
	-bench) rows=${2?-bench needs a regular expression} && shift ;;
	-rehearse) rehearse=true ;;
	*)
		[[ " ${all[*]} " == *" $1 "* ]] || { echo "gpu-checks: $1 is none of the stages: ${all[*]}" >&2; exit 2; }
		stages+=("$1")
		;;
	esac
	shift
done
mkdir -p "$results"
results=$(cd "$results" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(dirname "$PWD")
logs=$results/logs
rm -f "$logs"/*.log
mkdir -p "$logs"

export PATH=$work/go/bin:$PWD/scripts/gpu/bin:$work/tools/bin:$PATH:/usr/local/cuda/bin:/sbin
export GOENV=off GOPROXY=off GOSUMDB=off GOTOOLCHAIN=local GOFLAGS='-buildvcs=false -ldflags=-s' GOPATH=$work/gopath
export GOMODCACHE=$work/modules GOCACHE=$work/cache PPOLY_HOME=$work/home PPOLY_KERNEL=builtin
export PYTHONPATH=$work/tools/python JUPYTER_PATH=$work/tools/python/share/jupyter JUPYTER_RUNTIME_DIR=$work/runtime
unset GOROOT

if ((${#stages[@]} == 0)); then
	for name in "${all[@]}"; do
		if [[ $name == gonb-* ]] && ! command -v gonb >/dev/null; then
			echo "SKIP $name: gonb is neither in the bundle nor on PATH"
		else
			stages+=("$name")
		fi
	done
fi

fills_the_card='MemoryRunsOut|Beyond2To3|Beyond32Bit'
sanitized='^Example|Stack|Screen|Tensor(Calculus|Algebra|Large|Every|Many|Grid)|EveryOperation|EveryMesh|FFTConvolution|EveryWayOfEvaluating|OddPoints|MillionsOfPoints|EveryTier|Array(Interpolants|Errors)'
forced=cuda
if $rehearse; then forced=cpu; fi

# stage NAME COMMAND... logs a command, and says how it ended.
stage() {
	local start=$SECONDS verdict=PASS
	"${@:2}" >"$logs/$1.log" 2>&1 || verdict=FAIL
	echo "$verdict $1: $((SECONDS - start)) s, ending at $SECONDS s" | tee -a "$results/summary.txt"
	if [[ $verdict == FAIL ]]; then
		grep -vE '^\s*(=== |--- PASS)' "$logs/$1.log" | tail -n 25 | cut -c -200 | sed 's/^/    /' || true
	fi
}
show() { tee -a "$results/summary.txt" <"$logs/$1.log"; }
failed() { grep -q '^FAIL' "$results/summary.txt"; }
wanted() { [[ " ${stages[*]} " == *" $1 "* ]]; }

prepare() {
	gcc -shared -fPIC -o "$work/launches.so" scripts/gpu/launches.c -ldl || return
	go build -o "$work/ppoly" ./cmd/ppoly || return
	if ! $rehearse; then
		mkdir -p "$PPOLY_HOME/cuda/lib" && cp -R "$work/tools/include" "$PPOLY_HOME/cuda" || return
		ln -sf "$(ldconfig -p | awk '$1 ~ /^libnvrtc\.so/ && !seen++ { print $NF }')" "$PPOLY_HOME/cuda/lib/libnvrtc.so" || return
	fi
	go test -c -o "$work/notebooks.test" ./notebooks &
	local harness=$!
	go build ./... &
	local library=$!
	python3 -m compileall -q -j0 "$PYTHONPATH" >/dev/null &
	PPOLY_DEVICE=$forced "$work/ppoly" doctor | tee "$work/doctor" && wait $harness && wait $library
}

# through_holder runs a command whose on_gpu builds plain Go, which reaches the GPU as a cell does.
through_holder() (
	export PPOLY_HOLDER=$work/holder-$BASHPID
	if $rehearse; then "$@"; exit; fi
	# The holder ends with its standard input.
	coproc holder { exec "$PPOLY_HOME"/clones/*/gpuholder "$PPOLY_HOLDER"; }
	read -r -u "${holder[0]}" && "$@"
)

# on_gpu runs a command with the flags of a program that drives the GPU itself.
on_gpu() {
	local flags=()
	[[ -n ${PPOLY_HOLDER:-} ]] ||
		mapfile -t flags < <(sed -nE 's/^(\w+FLAGS) +/\1=/p' "$work/doctor")
	env "${flags[@]}" PPOLY_DEVICE=$forced "$@"
}

device_packages() {
	on_gpu go list -test -f '{{if eq .Name "main"}}{{.ImportPath}} {{join .Deps " "}} {{end}}' ./... |
		sed -nE 's,^(\S+)\.test .*/internal/device .*,\1,p'
}

# device_tests PATTERN FLAGS... fails if no test has passed, as a pattern may come to match none.
device_tests() {
	local output status=0
	output=$(mktemp -p "$work")
	on_gpu go test -count=1 -v -run "$@" "${packages[@]}" 2>&1 | tee "$output" || status=$?
	echo "What failed, if anything:"
	grep -E '^(\s*--- FAIL|FAIL|panic|=========)' "$output" | grep -v 'SUMMARY: 0 \|COMPUTE-SANITIZER'
	((status == 0)) && { $rehearse || grep -q '^--- PASS' "$output"; }
}

# notebooks KERNEL-DEVICE runs the notebooks' own tests. bin/jupyter records what each showed and launched.
notebooks() (
	export PPOLY_KERNEL=${1%-*} PPOLY_DEVICE=${1#*-} RECORD=$work/records/$1 LAUNCH_COUNTER=$work/launches.so
	[[ $PPOLY_DEVICE != cuda ]] || PPOLY_DEVICE=$forced
	mkdir -p "$RECORD" && cd notebooks && "$work/notebooks.test" -test.v -test.parallel "$share" -test.run "^TestNotebooks\$/($only)"
)

# cells times warm cells without the GPU and with it.
cells() (
	export RECORD=$work/timed LAUNCH_COUNTER=$work/launches.so
	if command -v gonb >/dev/null; then PPOLY_KERNEL=gonb; fi
	mkdir -p "$RECORD" && cd notebooks || return
	for device in cpu auto; do
		echo "PPOLY_KERNEL=$PPOLY_KERNEL PPOLY_DEVICE=$device"
		PPOLY_DEVICE=$device "$work/notebooks.test" -test.run '^$' -test.bench WarmCells || return
	done
)

: >"$results/summary.txt"
stage prepare prepare
failed && exit 1
grep -E '^(Go|NVRTC|Device) ' "$work/doctor" | tee -a "$results/summary.txt"
mapfile -t packages < <(device_packages)
((${#packages[@]})) || { echo "gpu-checks: no tested package reaches the device" >&2; exit 1; }
# Compiled once here, or every stage below would compile the same packages at the same time.
stage compile on_gpu go test -run '^$' -exec true "${packages[@]}"

runs=()
for name in "${stages[@]}"; do
	[[ $name != *-* ]] || runs+=("$name")
done
{
	if wanted tests; then stage tests device_tests . -skip "$fills_the_card"; fi
	if wanted held; then stage held through_holder device_tests . -skip "$fills_the_card"; fi
} &
if wanted sanitizer && ! $rehearse; then
	stage sanitizer device_tests "$sanitized" -exec 'compute-sanitizer --error-exitcode 1 --require-cuda-init no' &
fi
if ((${#runs[@]})); then
	share=$(($(nproc) * 3 / 2 / (${#runs[@]} + 1) + 1))
	running=()
	for name in builtin-cpu "${runs[@]}"; do
		stage "$name" notebooks "$name" &
		running+=($!)
	done
	wait "${running[@]}"
	stage agreement python3 scripts/gpu/compare.py "$work/records" builtin-cpu "$forced"
	show agreement
	tar -C "$work" -czf "$results/notebooks.tar.gz" --exclude '*.launches' records
fi
wait

if wanted memory; then
	mapfile -t packages < <(grep -rlE --include '*_test.go' "^func Test.*($fills_the_card)" . | xargs -n1 dirname | sort -u)
	stage memory device_tests "$fills_the_card" -p 1
fi
if wanted bench; then
	stage bench on_gpu env -u PYTHONPATH go run ./bench -run "$rows"
	sed -n '/^| work /,$p' "$logs/bench.log" | tee -a "$results/summary.txt"
fi
if wanted heldbench; then
	stage heldbench through_holder on_gpu go run ./bench -alone -run "$rows"
	sed -n '/^| work /,$p' "$logs/heldbench.log" | tee -a "$results/summary.txt"
fi
if wanted placement; then
	stage placement through_holder on_gpu go run ./bench -placement
	show placement
fi
if wanted cells; then
	stage cells cells
	grep -E '^(PPOLY_|Benchmark)' "$logs/cells.log" | tee -a "$results/summary.txt"
fi
! failed
