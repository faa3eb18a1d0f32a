//go:build !purego

package cpu

func hermiteVectors(rows, x, y, slopes []float64) (squares float64, done int) {
	var lanes [4]float64
	if done = inFours(len(slopes) - 1); done > 0 {
		hermite(&rows[:4*done][0], &x[0], &y[0], &slopes[0], done, &lanes)
	}
	return lanes[0] + lanes[1] + lanes[2] + lanes[3], done
}

func chordVectors(chords, x, y []float64) (done int) {
	if done = inFours(len(chords)); done > 0 {
		chordsBetween(&chords[0], &x[:done+1][0], &y[:done+1][0], done)
	}
	return done
}

func innerSlopeVectors(slopes, x, chords []float64) (done int) {
	if done = inFours(len(slopes)); done > 0 {
		harmonicMeans(&slopes[0], &x[:done+2][0], &chords[:done+1][0], done)
	}
	return done
}
