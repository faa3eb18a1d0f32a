package limit_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// The caps leave this much beyond what a new process has mapped.
const headroom = 512 << 20

func TestACappedProcessGetsAnErrorAndNoCrash(t *testing.T) {
	if flag := os.Getenv("PPOLY_TEST_CAP"); flag != "" {
		workUnderCap(t, flag)
		return
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector maps a multiple of each array")
	}
	for _, flag := range []string{"-v", "-d"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		// A GPU's driver, and each thread of a C library, would map memory of their own.
		child.Env = append(os.Environ(), "PPOLY_TEST_CAP="+flag, "PPOLY_DEVICE=cpu", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("under ulimit %s: %v\n%.600s", flag, err, out)
		}
	}
}

func workUnderCap(t *testing.T, flag string) {
	resource, field := syscall.RLIMIT_AS, "VmSize:"
	if flag == "-d" {
		resource, field = syscall.RLIMIT_DATA, "VmData:"
	}
	_, status, _ := strings.Cut(string(ppoly.Must(os.ReadFile("/proc/self/status"))), field)
	var mappedKiB uint64
	ppoly.Must(fmt.Sscan(status, &mappedKiB))
	size := mappedKiB<<10 + headroom
	if err := syscall.Setrlimit(resource, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
		t.Fatal(err)
	}
	wantRefusal := func(what string, f func()) {
		if err := ppoly.Try(f); !errors.Is(err, ppoly.ErrTooLarge) || !strings.Contains(err.Error(), "ulimit "+flag) {
			t.Errorf("%s: got %v", what, err)
		}
	}
	// A cubic B-spline takes 128 bytes, and each level doubles that.
	wantRefusal("one array of the whole headroom", func() { ppoly.BSpline(4).Upscale(22) })
	for _, levels := range []int{18, 15} {
		var kept []ppoly.Poly
		wantRefusal("arrays that each fit", func() {
			for {
				kept = append(kept, ppoly.BSpline(4).Upscale(levels))
			}
		})
		// The second round has only the room that the first one's garbage leaves.
		if held := len(kept) * 128 << levels; held < headroom/3 {
			t.Errorf("refused with only %d MiB held", held>>20)
		}
		runtime.KeepAlive(kept)
	}
}
