package main

func init() {
	for _, r := range []row{
		evaluate(oneThread, 22, 3, 10, ""), evaluate(oneThread, 22, 3, 20, ""), evaluate(oneThread, 22, 3, 10, sorted),
		evaluate(oneThread, 22, 3, 10, uniform), evaluate(oneThread, 22, 3, 10, uneven),
	} {
		rows = append(rows, r.against("Numba", "compiled.evaluate"))
	}
}
