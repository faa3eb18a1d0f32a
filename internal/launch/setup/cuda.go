package setup

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// systemDirs are the places searched for NVIDIA's software, after those that the environment names.
type systemDirs struct {
	ldconfig []string // programs that list the loader's cache
	drivers  []string
	toolkits []string // glob patterns
}

var standardDirs = systemDirs{
	ldconfig: []string{"ldconfig", "/sbin/ldconfig"},
	drivers:  []string{"/usr/local/nvidia/lib64", "/usr/lib/wsl/lib", "/run/opengl-driver/lib"},
	toolkits: []string{"/usr/local/cuda", "/usr/local/cuda-12*", "/opt/cuda", "/usr"},
}

// An early CUDA 12, since a driver rejects PTX from a toolkit newer than itself.
var cudaPackages = packages{
	title: "CUDA 12.4's headers and NVRTC",
	pip:   []string{"nvidia-cuda-runtime-cu12==12.4.127", "nvidia-cuda-nvrtc-cu12==12.4.127"},
	conda: []string{"cuda-version=12.4", "cuda-cudart-dev=12.4.127", "cuda-nvrtc-dev=12.4.127"},
}

const driverName = "libcuda.so.1"

var cachedDriver = regexp.MustCompile(`(?m)^\s*libcuda\.so\.1 \(.*64.*\) => (.*)/libcuda\.so\.1$`)

// findDriver returns the NVIDIA driver's library, or "".
func (s *Site) findDriver(ctx context.Context) string {
	if runtime.GOOS != "linux" {
		return ""
	}
	dirs := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	if ldconfig, err := firstOnPath(s.system.ldconfig); err == nil {
		cache, _ := output(command(ctx, nil, ldconfig, "-p"))
		for _, match := range cachedDriver.FindAllStringSubmatch(cache, -1) {
			dirs = append(dirs, match[1])
		}
	}
	for _, dir := range slices.Concat(dirs, s.system.drivers) {
		if path := filepath.Join(dir, driverName); filepath.IsAbs(dir) && exists(path) {
			return path
		}
	}
	return ""
}

// A toolkit is the part of CUDA 12 that the cuda build tag needs.
type toolkit struct {
	include string // the folder of cuda.h and nvrtc.h
	nvrtc   string // the library, with links resolved
}

// gorgonia.org/cu does not compile against CUDA 13's headers.
var cuda12 = regexp.MustCompile(`(?m)^#define CUDA_VERSION 12\d\d\d\b`)

// toolkitIn recognises the layouts of NVIDIA's installer, conda, Debian and PPOLY_HOME.
func toolkitIn(root string) (toolkit, bool) {
	header := firstMatch(root, "include/cuda.h", "targets/*/include/cuda.h")
	text, err := os.ReadFile(header)
	if err != nil || !cuda12.Match(text) {
		return toolkit{}, false
	}
	include := filepath.Dir(header)
	nvrtc := firstMatch(filepath.Dir(include), "lib64/libnvrtc.so*", "lib/libnvrtc.so*", "lib/*-linux-gnu/libnvrtc.so*")
	if nvrtc == "" || !exists(filepath.Join(include, "nvrtc.h")) {
		return toolkit{}, false
	}
	nvrtc, err = filepath.EvalSymlinks(nvrtc)
	return toolkit{include, nvrtc}, err == nil
}

// findToolkit prefers the private toolkit, which is there only if the system's is missing or does not work.
func (s *Site) findToolkit() (toolkit, bool) {
	roots := []string{s.shared("cuda"), os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("CONDA_PREFIX")}
	for _, pattern := range s.system.toolkits {
		matches, _ := filepath.Glob(pattern)
		roots = append(roots, matches...)
	}
	for _, root := range roots {
		if found, ok := toolkitIn(root); ok && filepath.IsAbs(root) {
			return found, true
		}
	}
	return toolkit{}, false
}

// installToolkit gathers two headers and NVRTC from the pinned packages, and renames them into place.
func (s *Site) installToolkit(ctx context.Context) error {
	return s.locked(ctx, "cuda", func() error {
		if _, ok := toolkitIn(s.shared("cuda")); ok {
			return nil
		}
		staging := s.shared("cuda-staging")
		defer os.RemoveAll(staging)
		if err := s.installPackages(ctx, staging, cudaPackages); err != nil {
			return err
		}
		gathered := filepath.Join(staging, "gathered")
		for _, file := range []string{"include/cuda.h", "include/nvrtc.h", "lib/libnvrtc.so.12", "lib/libnvrtc-builtins.so.12.4"} {
			source := firstMatch(staging, "lib/*/site-packages/nvidia/*/"+file, "targets/*/"+file)
			if source == "" {
				return fmt.Errorf("the packages of %s lack %s", cudaPackages.title, file)
			}
			if err := copyFile(filepath.Join(gathered, file), source); err != nil {
				return err
			}
		}
		if err := os.RemoveAll(s.shared("cuda")); err != nil {
			return err
		}
		return os.Rename(gathered, s.shared("cuda"))
	})
}

// cgoFlags returns what the compiler and the linker need to build against a toolkit. Go's build cache is keyed by these
// flags, so they name the driver through a symbolic link: packages compiled with no driver then work with any.
func (s *Site) cgoFlags(kit toolkit) (cflags, ldflags string, err error) {
	// The linker wants unversioned names, which containers' drivers and NVIDIA's wheels lack.
	links := s.shared("links", digest(kit.nvrtc))
	if err := os.MkdirAll(links, 0o777); err != nil {
		return "", "", err
	}
	for name, target := range map[string]string{"libcuda.so": filepath.Join(s.driverLink(), driverName), "libnvrtc.so": kit.nvrtc} {
		if err := os.Symlink(target, filepath.Join(links, name)); err != nil && !os.IsExist(err) {
			return "", "", err
		}
	}
	// Old-style RPATH also serves the libraries that NVRTC and the driver open by themselves.
	rpath := "-rpath=" + filepath.Dir(kit.nvrtc) + ":" + s.driverLink()
	return goWords("-I" + kit.include), goWords("-L"+links, "-Wl,--disable-new-dtags", "-Xlinker", rpath), nil
}

func (s *Site) driverLink() string { return s.shared("links", "driver") }

// linkDriver points driverLink at the driver's folder, in one step, as running kernels may be using it.
func (s *Site) linkDriver(driver string) error {
	if target, _ := os.Readlink(s.driverLink()); target == filepath.Dir(driver) {
		return nil
	}
	fresh := s.driverLink() + "-" + rand.Text()
	if err := os.Symlink(filepath.Dir(driver), fresh); err != nil {
		return err
	}
	return os.Rename(fresh, s.driverLink())
}

// goWords joins words as the go command splits CGO_CFLAGS: by spaces, with quotes but no escapes.
func goWords(words ...string) string {
	for i, word := range words {
		if strings.Contains(word, `"`) {
			words[i] = "'" + word + "'"
		} else if strings.ContainsAny(word, " \t'") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}
