//go:build unix

package setup

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A machine is a pretend computer whose PATH holds only the scripts that a test puts there.
// Nothing on it can reach a network.
type machine struct {
	t    *testing.T
	root string
	log  transcript
}

type transcript struct {
	sync.Mutex
	bytes.Buffer
}

func (w *transcript) Write(p []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	return w.Buffer.Write(p)
}

// mockGo installs and builds scripts. Its probe succeeds unless its headers' folder holds a file named too-new.
const mockGo = `
case $1 in
env) echo '{"CC": "gcc", "GOVERSION": "go1.26.0", "GOFLAGS": "-mod=mod -tags=mine,cuda -p=3", "CGO_CFLAGS": "-O2", "CGO_LDFLAGS": "-g"}' ;;
install)
	name=${2%@*}; name=${name##*/}
	[ ! -e "$ROOT/refuse-$name" ] || { printf 'go: %s:\n\t403 Forbidden\n' "$2" >&2; exit 1; }
	printf '#!/bin/sh\necho -go_work\n' >"$GOBIN/$name"; chmod +x "$GOBIN/$name" ;;
build)
	[ "$2" = -o ] || exit 0
	mkdir -p "$(dirname "$3")"
	cat >"$3" <<-'END'
	#!/bin/sh
	eval "set -- $CGO_CFLAGS"
	[ ! -e "${1#-I}/too-new" ] || { echo UnsupportedPtxVersion >&2; exit 1; }
	[ "$PPOLY_DEVICE" = cuda ] && echo Mock H100
	END
	chmod +x "$3" ;;
esac`

// mockPython makes environments whose pip lays out NVIDIA's wheels.
const mockPython = `
case $2 in
venv) mkdir -p "$3/bin"; cp "$0" "$3/bin/python" ;;
pip)
	[ ! -e "$ROOT/refuse-pip" ] || { echo no index >&2; exit 1; }
	dir=${0%/bin/python}/lib/python3.12/site-packages/nvidia/all
	mkdir -p "$dir/include" "$dir/lib"; cd "$dir"
	echo '#define CUDA_VERSION 12040' >include/cuda.h
	touch include/nvrtc.h lib/libnvrtc.so.12 lib/libnvrtc-builtins.so.12.4 ;;
esac`

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, root: filepath.Join(t.TempDir(), "it's a [machine]")}
	for _, name := range []string{"PPOLY_KERNEL", "PPOLY_DEVICE", "LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"} {
		t.Setenv(name, "")
	}
	t.Setenv("REAL_PATH", os.Getenv("PATH"))
	t.Setenv("ROOT", m.root)
	t.Setenv("PATH", m.path("bin"))
	t.Setenv("PPOLY_HOME", m.path("home"))
	m.write("library/go.mod", "module "+modulePath)
	m.script("go", mockGo)
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, content string) {
	m.t.Helper()
	must(m.t, writeProgram(m.path(name), []byte(content)))
}

func (m *machine) script(name, body string) {
	m.write("bin/"+name, "#!/bin/sh\nPATH=$REAL_PATH\necho "+name+` "$*" >>"$ROOT/calls"`+"\n"+body+"\n")
}

// calls counts the runs of scripts whose command line holds text.
func (m *machine) calls(text string) int {
	calls, _ := os.ReadFile(m.path("calls"))
	return strings.Count(string(calls), text)
}

func (m *machine) site() *Site {
	m.t.Helper()
	s, err := Open(Paths{Library: m.path("library")}, nil, &m.log)
	must(m.t, err)
	s.system = systemDirs{ldconfig: []string{"ldconfig"}, drivers: []string{m.path("driver")}}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is missing from:\n%v", part, got)
		}
	}
}
