package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/launch/ipynb"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gradient has far more colours than a palette holds.
func gradient(t *testing.T) (*image.RGBA, string) {
	img := image.NewRGBA(image.Rect(0, 0, 64, 64))
	for i := range 64 * 64 {
		img.Set(i%64, i/64, color.RGBA{R: uint8(i % 64 * 4), G: uint8(i / 64 * 4), B: 90, A: 255})
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, img))
	return img, base64.StdEncoding.EncodeToString(file.Bytes())
}

func TestShrinkKeepsEveryPixelClose(t *testing.T) {
	img, encoded := gradient(t)
	small, _, err := shrink(encoded)
	must(t, err)
	got, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(small)))
	must(t, err)
	for i := range 64 * 64 {
		if d := distance(img.RGBAAt(i%64, i/64), got.At(i%64, i/64).(color.RGBA)); d > 24 {
			t.Fatalf("pixel %d is off by %d levels", i, d)
		}
	}
}

func slimCell(metadata string, outputs ...string) ([]byte, error) {
	return slim(fmt.Appendf(nil, `{"nbformat": 4, "cells": [{"cell_type": "code", "metadata": %s, "outputs": [%s]}]}`,
		metadata, strings.Join(outputs, ",")))
}

func stream(name, text string) string {
	return fmt.Sprintf(`{"output_type": "stream", "name": %q, "text": %q}`, name, text)
}

func TestRunsThatDifferInOrderAndTimeAreStoredAlike(t *testing.T) {
	_, encoded := gradient(t)
	shown := fmt.Sprintf(`{"output_type": "display_data", "data": {"image/png": %q, "text/plain": "f", "text/html": %q}}`,
		encoded, `<div><img src="data:image/svg+xml;base64,AA"></div><table></table>`)
	first, err := slimCell("{}", shown, stream("stdout", "=== RUN   TestA\n--- PASS: TestA (0.01s)\n"))
	must(t, err)
	second, err := slimCell("{}", stream("stdout", "=== RUN   TestA\n--- PASS"), shown, stream("stdout", ": TestA (2.50s)\n"))
	must(t, err)
	if !bytes.Equal(first, second) {
		t.Errorf("stored as\n%s\nand as\n%s", first, second)
	}
	cells, err := ipynb.Parse("the result", first)
	must(t, err)
	if out := cells[0].Outputs; len(out) != 3 || out[0].Data["image/png"] == "" || out[0].Data["text/html"] != "" ||
		out[1].Data["text/html"] != "<table></table>" || out[2].Text != "--- PASS: TestA\n" {
		t.Errorf("want a PNG, a table and a line, got\n%s", first)
	}
}

func TestOutputThatVariesIsLeftOut(t *testing.T) {
	stored, err := slimCell(`{"tags": ["varies"]}`, stream("stdout", "took 3 ms"))
	if err != nil || bytes.Contains(stored, []byte("took")) {
		t.Errorf("got %s, %v", stored, err)
	}
}

func TestStandardErrorIsRefused(t *testing.T) {
	if _, err := slimCell("{}", stream("stderr", "oops")); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}
