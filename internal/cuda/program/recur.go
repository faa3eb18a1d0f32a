package program

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/engine"
)

// The shapes of a recursive filter's work, as powers of two.
const (
	LogFilterItems = 4 // samples for each thread
	LogCarryFan    = 5 // states for each thread of a carry
	logWarp        = 5
)

// coalescingColumns is how many columns side by side fill whole sectors of memory when each thread takes its own.
const coalescingColumns = 8

// Recur returns the kernels that filter the lines, and the logarithm of the number of threads that share a tile.
func Recur(s *engine.System, lines engine.Lines) (p Program, logTeam int) {
	if !lines.Columns || lines.Count < coalescingColumns {
		logTeam = min(bits.Len(uint(lines.Len-1)>>LogFilterItems), logWarp)
	}
	whole := 0
	if lines.Len <= 1<<(logTeam+LogFilterItems) {
		whole = 1
	}
	return specialised("recur.cu", "ORDER=%d SIDES=%d LOG_TEAM=%d LOG_ITEMS=%d WHOLE=%d", s.Order, s.Sides(), logTeam, LogFilterItems, whole), logTeam
}

// Carry returns the kernels that carry a filter's states from tile to tile.
func Carry(order int) Program {
	return specialised("carry.cu", "ORDER=%d FAN=%d", order, 1<<LogCarryFan)
}
