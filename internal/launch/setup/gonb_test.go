//go:build unix

package setup

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFullSetUpInstallsPinnedGoNBOnce(t *testing.T) {
	m := newMachine(t)
	for range 2 {
		must(t, m.site().PrepareFully(t.Context()))
	}
	for _, pin := range []string{"/gonb@v0.11.4", "/goimports@v0.53.0", "/gopls@v0.23.0"} {
		if n := m.calls(pin); n != 1 {
			t.Errorf("%s was installed %d times", pin, n)
		}
	}
	wantText(t, &m.log, "Cells run on GoNB", m.path("home/bin/gonb"))
}

func TestRefusedGoNBIsOneLineAndTheStandbyTakesOver(t *testing.T) {
	m := newMachine(t)
	m.write("refuse-gonb", "")
	must(t, m.site().PrepareFully(t.Context()))
	lines := strings.Split(strings.TrimSpace(m.log.String()), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasSuffix(line, "...") })
	if len(lines) != 2 {
		t.Fatalf("want the failure and the banner, got %q", lines)
	}
	wantText(t, lines[0], "could not install gonb v0.11.4", "403 Forbidden")
	wantText(t, lines[1], "standby kernel, because GoNB is not installed")

	t.Setenv("PPOLY_KERNEL", "gonb")
	wantText(t, m.site().PrepareFully(t.Context()), "PPOLY_KERNEL=gonb, but GoNB is not installed")
}

func TestOnlyAFullSetUpFetchesGoNB(t *testing.T) {
	for _, kernel := range []string{"auto", "gonb", "builtin"} {
		m := newMachine(t)
		t.Setenv("PPOLY_KERNEL", kernel)
		err := errors.Join(m.site().Prepare(t.Context()), m.site().Doctor(t.Context(), io.Discard))
		if (err != nil) != (kernel == "gonb") {
			t.Errorf("%s: the error is %v", kernel, err)
		}
		if kernel == "builtin" {
			must(t, m.site().PrepareFully(t.Context()))
		}
		if m.calls("go install") != 0 {
			t.Errorf("%s: something was installed", kernel)
		}
	}
}

func TestGoNBOnPath(t *testing.T) {
	m := newMachine(t)
	m.script("gonb", "echo -kernel")
	host, err := m.site().FindHost(t.Context())
	must(t, err)
	wantText(t, host, "standby", "older than GoNB v0.11.4")

	m.script("gonb", "echo -kernel -go_work")
	host, err = m.site().FindHost(t.Context())
	must(t, err)
	wantText(t, host, "standby", "goimports")

	must(t, m.site().Prepare(t.Context()))
	host, err = m.site().FindHost(t.Context())
	must(t, err)
	if host.GoNB != m.path("bin/gonb") || m.calls("go install") != 1 {
		t.Fatalf("got %v after %d installs, want the GoNB on PATH and only goimports installed", host, m.calls("go install"))
	}
	cmd, err := m.site().GoNBCommand(t.Context(), host, "c.json")
	must(t, err)
	if want := []string{host.GoNB, "--kernel", "c.json", "--raw_error", "--go_work=" + m.path("library")}; !slices.Equal(cmd.Args, want) {
		t.Errorf("GoNB starts as %q, want %q", cmd.Args, want)
	}

	t.Setenv("PPOLY_KERNEL", "builtin")
	host, err = m.site().FindHost(t.Context())
	must(t, err)
	wantText(t, host, "standby kernel, because PPOLY_KERNEL=builtin")
}

func TestGoNBsRecordedVersionDecides(t *testing.T) {
	goCommand, err := exec.LookPath("go")
	must(t, err)
	dir := t.TempDir()
	must(t, writeFile(dir+"/go.mod", []byte("module example.com/kernel\ngo 1.26\n")))
	must(t, writeFile(dir+"/main.go", []byte(`package main; func main() { println("-go_work") }`)))
	build := command(t.Context(), []string{"GOFLAGS=", "GOWORK=off"}, goCommand, "build", "-buildvcs=false", "-o", "built")
	build.Dir = dir
	must(t, run(build))
	built, err := os.ReadFile(dir + "/built")
	must(t, err)
	for version, want := range map[string]bool{"v0.11.3": false, "v0.11.4": true, "v0.12.0": true, "v0.9.99": false} {
		must(t, writeProgram(dir+"/gonb", bytes.ReplaceAll(built, []byte("\t(devel)\t"), []byte("\t"+version+"\t"))))
		if got, usable := gonbVersion(t.Context(), dir+"/gonb"); got != version || usable != want {
			t.Errorf("%s is taken for %s, usable: %t", version, got, usable)
		}
	}
}

// The real go command, with a proxy on loopback that has one module.
func TestGoWrapperFetchesOnlyMissingImports(t *testing.T) {
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	file, err := zipper.Create("example.com/extra@v1.0.0/extra.go")
	must(t, err)
	fmt.Fprintln(file, "package extra")
	must(t, zipper.Close())
	var requests transcript
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&requests, r.URL.Path)
		answer, ok := map[string]string{
			"list": "v1.0.0", "v1.0.0.info": `{"Version": "v1.0.0"}`, "v1.0.0.mod": "module example.com/extra", "v1.0.0.zip": archive.String(),
		}[strings.TrimPrefix(r.URL.Path, "/example.com/extra/@v/")]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, answer)
	}))
	defer proxy.Close()

	dir := t.TempDir()
	for name, content := range map[string]string{
		"library/go.mod": "module example.com/library\ngo 1.26\n", "library/l.go": "package library",
		"cell/go.mod": "module cell\ngo 1.26\n", "cell/go.work": "go 1.26\nuse .\nuse ../library\n",
	} {
		must(t, writeFile(filepath.Join(dir, name), []byte(content)))
	}
	site, err := Open(Paths{Home: filepath.Join(dir, "home")}, nil, io.Discard)
	must(t, err)
	wrapper, err := site.writeGoWrapper(t.Context())
	must(t, err)
	env := []string{"GOPROXY=" + proxy.URL, "GONOPROXY=none", "GOSUMDB=off", "GOWORK=auto", "GOFLAGS=-modcacherw", "GOMODCACHE=" + dir + "/cache"}
	cell := func(imports string) string {
		requests.Reset()
		must(t, writeFile(dir+"/cell/main.go", []byte("package main\nimport ("+imports+")\nfunc main() {}\n")))
		for _, args := range [][]string{{"get"}, {"get", "-t"}, {"list"}} {
			cmd := command(t.Context(), env, wrapper, args...)
			cmd.Dir = dir + "/cell"
			must(t, run(cmd))
		}
		return requests.String()
	}
	if asked := cell(`_ "fmt"; _ "example.com/library"`); asked != "" {
		t.Errorf("a cell with no new import asked for:\n%s", asked)
	}
	const both = `_ "example.com/library"; _ "example.com/extra"`
	if asked := cell(both); !strings.Contains(asked, "extra/@v/v1.0.0.zip") || strings.Contains(asked, "library") {
		t.Errorf("a cell with a new import asked for:\n%s", asked)
	}
	if asked := cell(both); asked != "" {
		t.Errorf("the same cell again asked for:\n%s", asked)
	}
}
