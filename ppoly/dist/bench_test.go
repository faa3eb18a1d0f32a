package dist_test

import (
	"math/rand/v2"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func benchmarkDist(b *testing.B, build func() dist.Dist) {
	var d dist.Dist
	for b.Loop() {
		d = build()
	}
	b.ReportMetric(float64(d.Density().Len()), "cells")
	b.ReportMetric(d.ErrorEstimate()*1e12, "error/1e-12")
}

func BenchmarkThousandUniforms(b *testing.B) {
	u := dist.Uniform(0, 1)
	b.Run("SumOf", func(b *testing.B) { benchmarkDist(b, func() dist.Dist { return u.SumOf(1000) }) })
	b.Run("Add", func(b *testing.B) {
		benchmarkDist(b, func() dist.Dist {
			sum := u
			for range 999 {
				sum = sum.Add(u)
			}
			return sum
		})
	})
}

func BenchmarkThirtyTolerances(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var uniform, mixed []dist.Dist
	for i := range 30 {
		w := 0.1 + random.Float64()
		uniform = append(uniform, dist.Uniform(-w, w))
		mixed = append(mixed, []dist.Dist{uniform[i], dist.Triangular(-w, 0, w), dist.Normal(0, w/3)}[i%3])
	}
	b.Run("uniform", func(b *testing.B) { benchmarkDist(b, func() dist.Dist { return dist.Sum(uniform...) }) })
	b.Run("mixed", func(b *testing.B) { benchmarkDist(b, func() dist.Dist { return dist.Sum(mixed...) }) })
}

func BenchmarkQuery(b *testing.B) {
	d, source := dist.Normal(0, 1), rand.NewPCG(1, 2)
	for _, query := range []struct {
		name string
		run  func()
	}{
		{"CDF", func() { d.CDF(0.3) }},
		{"Quantile", func() { d.Quantile(0.3) }},
		{"Sample1000", func() { d.Sample(1000, source) }},
	} {
		b.Run(query.name, func(b *testing.B) {
			for b.Loop() {
				query.run()
			}
		})
	}
}
