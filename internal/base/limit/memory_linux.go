package limit

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

func machineMemory() int64 {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return assumedMemory
	}
	total := int64(info.Totalram) * int64(info.Unit)
	// A container may have less than its host.
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path)
		if quota, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			total = min(total, quota)
		}
	}
	return total
}
