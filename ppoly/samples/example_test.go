package samples_test

import (
	"fmt"
	"strings"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/samples"
)

func ExampleReadXY() {
	data := ppoly.Must(samples.ReadXY("testdata/cooling.csv", "time", "temperature"))
	fmt.Println(data.X, data.Y)
	// Output: [0 2.5 5 10 20] [90.5 81.25 73.75 62.5 47.125]
}

func ExampleRead() {
	table := ppoly.Must(samples.Read(strings.NewReader("Messung 7\nZeit;Spannung\ns;mV\n0,5;1.250,5\n1,0;980,25\n")))
	fmt.Println(table)
	fmt.Println(table.Notes(), table.Names(), table.Units())
	fmt.Println(ppoly.Must(table.Column(2)))
	// Output:
	// 2 rows in 2 columns ["Zeit" "Spannung"] with units ["s" "mV"], and 1 line of notes
	// [Messung 7] [Zeit Spannung] [s mV]
	// [1250.5 980.25]
}

func ExampleDecimalComma() {
	const text = "x;y\n1;1,234\n2;2,468\n"
	_, err := ppoly.Must(samples.Read(strings.NewReader(text))).Column("y")
	fmt.Println(err)
	fmt.Println(ppoly.Must(samples.Read(strings.NewReader(text), samples.DecimalComma())).Column("y"))
	// Output:
	// ppoly: samples.Column: invalid argument: line 2, column 2 ("y"): "1,234" is ambiguous; pass samples.DecimalPoint() for 1234, or samples.DecimalComma() for 1.234
	// [1.234 2.468] <nil>
}
