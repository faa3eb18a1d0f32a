//go:build linux

package labtest

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// These JavaScript expressions name parts of the application and of the page.
const (
	panel     = "jupyterapp.shell.currentWidget"
	kernel    = panel + ".sessionContext.session.kernel"
	cell      = panel + ".content.activeCell"
	codeCells = panel + ".content.widgets.filter(cell => cell.model.type == 'code')"
	outputs   = "[...document.querySelectorAll('.jp-OutputArea-output')]"
	plots     = "[...document.querySelectorAll('.jp-OutputArea-output img')]"
)

func (p *page) choose(menu, item string) {
	p.t.Helper()
	p.click(".lm-MenuBar-item", menu)
	p.click(".lm-Menu-item:not(.lm-mod-disabled)", item)
}

func (p *page) waitForOutput(text string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf("the output %q", text), fmt.Sprintf("%s.some(out => out.textContent.includes(%q))", outputs, text))
}

// enter types a new cell below the active one, and runs it.
func (p *page) enter(source string) {
	p.t.Helper()
	p.click(`.jp-NotebookPanel-toolbar [data-command="notebook:insert-cell-below"]`, "")
	p.waitFor("an empty cell", cell+".editor && !"+cell+".model.sharedModel.source")
	p.value(cell + ".editor.focus()")
	p.waitFor("the cursor", cell+".editor.hasFocus()")
	p.typeText(source)
	p.waitFor("the typed text", cell+".model.sharedModel.source")
	p.pressShiftEnter()
}

// endless prints its process id, and then never yields.
const endless = "%%%%\nfmt.Println(\"%s\", os.Getpid())\nfor {\n}"

// spin starts an endless cell and returns the id of its process.
func (p *page) spin(label string) int {
	p.enter(fmt.Sprintf(endless, label))
	line := fmt.Sprintf(`%s.map(out => out.textContent).join().match(/%s (\d+)\n/)`, outputs, label)
	p.waitFor("the endless cell to start", line)
	pid, err := strconv.Atoi(p.value(line + "[1]").(string))
	must(p.t, err)
	return pid
}

func TestTourInJupyterLab(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the browser test, which needs Jupyter and Chromium")
	}
	t.Run("standby", func(t *testing.T) { testLab(t, "builtin") })
	t.Run("GoNB", func(t *testing.T) {
		for _, name := range []string{"gonb", "goimports", "gopls"} {
			if _, err := exec.LookPath(name); err != nil {
				t.Skipf("%s is not on PATH", name)
			}
		}
		testLab(t, "gonb")
	})
}

func testLab(t *testing.T, host string) {
	chromium := findChromium(t)
	lab := startLab(t, host)
	p := openPage(t, chromium, lab.url)
	p.waitFor("the tour and its kernel", fmt.Sprintf("%s.context.path == '01-tour.ipynb' && %s.status == 'idle'", panel, kernel))

	runTour(t, p)
	checkExport(t, p)
	const completer = `fetch('/lab/api/settings/@jupyterlab/completer-extension:manager').then(reply => reply.json())`
	if limit := p.value(completer + ".then(plugin => plugin.schema.properties.providerTimeout.default)"); limit != 30000.0 {
		t.Errorf("Lab waits %v ms for a completion", limit)
	}

	p.enter("%%\nfor i := 0; ; i++ {\nfmt.Println(i)\n}")
	p.waitForOutput("a cell prints at most")
	p.choose("Kernel", "Interrupt Kernel")
	p.waitForOutput("were left out")
	p.waitFor("an idle kernel", kernel+".status == 'idle'")

	pid := p.spin("first endless cell")
	if lab.descendants()[pid] == "" {
		t.Fatalf("the cell's process, %d, is not among %v", pid, lab.descendants())
	}
	p.choose("Kernel", "Interrupt Kernel")
	waitFor(t, "the interrupted cell to end", func() bool { return lab.descendants()[pid] == "" })
	p.waitFor("an idle kernel", kernel+".status == 'idle'")

	p.enter("%%\nfmt.Printf(\"afterwards %.4f\\n\", cubic.At(2))")
	p.waitForOutput("afterwards 0.6667")

	p.spin("second endless cell")
	p.choose("Kernel", "Shut Down Kernel")
	defer func() {
		if left := lab.descendants(); t.Failed() {
			t.Logf("still running: %v", left)
		}
	}()
	waitFor(t, "the kernel and its cell to end", func() bool { return len(lab.descendants()) == 0 })
}

func runTour(t *testing.T, p *page) {
	p.waitFor("the stored plots", plots+".length > 0")
	stored := p.value(plots + ".length")
	// Stored outputs must not pass for new ones.
	p.choose("Edit", "Clear Outputs of All Cells")
	p.waitFor("the outputs to go", outputs+".length == 0 && "+codeCells+".every(cell => !cell.model.executionCount)")

	p.choose("Run", "Run All Cells")
	errors := codeCells + ".flatMap(cell => cell.model.outputs.toJSON()).filter(out => out.output_type == 'error' || out.name == 'stderr')"
	p.waitFor("every cell to finish", fmt.Sprintf("%s.length > 0 || %s.every(cell => cell.model.executionCount) && %s.status == 'idle'", errors, codeCells, kernel))
	if failures := p.value("JSON.stringify(" + errors + ")"); failures != "[]" {
		t.Fatalf("a cell failed: %s", failures)
	}
	p.waitFor("the plots to load", plots+".every(img => img.complete)")
	if drawn := p.value(plots + ".filter(img => img.naturalWidth > 300 && img.width > 300).length"); drawn != stored {
		t.Errorf("%v plots are drawn, and the tour is stored with %v", drawn, stored)
	}
	tables := p.value("[...document.querySelectorAll('.jp-OutputArea-output table')].map(table => table.textContent).join()")
	for _, entry := range []string{"[0, 1]", "0.166667"} {
		if !strings.Contains(tables.(string), entry) {
			t.Errorf("no table holds %q: %s", entry, tables)
		}
	}
	p.waitFor("the typeset formula", "document.querySelector('.jp-OutputArea-output mjx-container mjx-mtable')")
	p.waitForOutput("of the square 0.479365079365")
}

// checkExport asks for the sanitized page that Lab's export gives by default.
func checkExport(t *testing.T, p *page) {
	p.enter("%%\ndisplay.Show(display.Markup{HTML: `<b onclick=x()>hostile</b><script>x()</script><a href=data:text/html,x>a</a>`})")
	p.waitForOutput("hostile")
	p.value(panel + ".context.save()")
	p.value(`fetch('/nbconvert/html/01-tour.ipynb?sanitize_html=true').then(reply => reply.text())
		.then(text => { window.exported = new DOMParser().parseFromString(text, 'text/html').querySelector('main') })`)
	count := func(selector string) any {
		return p.value(fmt.Sprintf("exported.querySelectorAll(%q).length", selector))
	}
	if got, want := count(`.jp-OutputArea-output img[src^="data:image"]`), p.value(plots+".length"); got != want {
		t.Errorf("the export has %v plots of %v", got, want)
	}
	if count("table th") == 0.0 || count("h1") == 0.0 || p.value(`/<(img|th|p)\b/.test(exported.textContent)`) == true {
		t.Error("the export lacks tables or headings, or shows tags as text")
	}
	if active := count(`.jp-OutputArea-output script, [onclick], a[href^="data:"]`); active != 0.0 {
		t.Errorf("%v active elements passed the sanitizer", active)
	}
}
