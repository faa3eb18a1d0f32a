// Package ipynb reads Jupyter notebooks, and executes them through nbconvert.
package ipynb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// A Cell holds the parts of nbformat 4's cell that running and testing need.
type Cell struct {
	Type     string `json:"cell_type"`
	Source   Text
	Metadata map[string]json.RawMessage
	Outputs  []Output
}

// An Output is a stream's text, a display or an error.
type Output struct {
	Type   string `json:"output_type"`
	Stream string `json:"name"`
	Text   Text
	Data   map[string]Text // by MIME type
	Error  string          `json:"evalue"`
	// Traceback is what Jupyter shows of an error.
	Traceback []string
}

// Text is a string that the file may store as a list of lines. Other JSON stays as it is written.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, (*string)(t)) == nil {
		return nil
	}
	if json.Unmarshal(data, &lines) != nil {
		lines = []string{string(data)}
	}
	*t = Text(strings.Join(lines, ""))
	return nil
}

// Read returns the cells of a notebook file.
func Read(path string) ([]Cell, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// Parse returns the cells of a notebook, which errors call name.
func Parse(name string, content []byte) ([]Cell, error) {
	var file struct {
		Format int `json:"nbformat"`
		Cells  []Cell
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", name, err)
	}
	if file.Format != 4 {
		return nil, fmt.Errorf("%s is not a notebook in nbformat 4", name)
	}
	return file.Cells, nil
}

// Printed returns the cell's outputs as plain text.
func (c Cell) Printed() string {
	var text strings.Builder
	for _, out := range c.Outputs {
		switch out.Type {
		case "stream":
			text.WriteString(string(out.Text))
		case "error":
			fmt.Fprintln(&text, cmp.Or(strings.Join(out.Traceback, "\n"), out.Error))
		default:
			fmt.Fprintln(&text, strings.TrimSuffix(string(out.Data["text/plain"]), "\n"))
		}
	}
	return text.String()
}
