package program

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Teams is a program of recursive filters. In it, 2^LogTeam threads share 2^LogSteps steps of a recurrence.
type Teams struct {
	Program
	LogTeam, LogSteps int
}

const (
	logWarp      = 5
	logTeamItems = 4 // steps for each thread
	// coalescing is the least number of adjacent sequences for which one thread each gives coalesced memory access.
	coalescing = 8
)

// Recur returns the kernels that filter the lines.
func Recur(r engine.Recurrence, lines engine.Lines) Teams {
	var logTeam, whole int
	if !lines.Columns || lines.Count < coalescing {
		logTeam = min(bits.Len(uint(lines.Len-1)>>logTeamItems), logWarp)
	}
	if lines.Len <= 1<<(logTeam+logTeamItems) {
		whole = 1
	}
	_, _, along := lines.Layout(r.Reversed)
	if along*along != 1 {
		along = 0
	}
	p := specialised("recur.cu", "ORDER=%d SIDES=%d LOG_TEAM=%d LOG_ITEMS=%d WHOLE=%d ALONG=%d", r.Order, r.Sides(), logTeam, logTeamItems, whole, along)
	return Teams{p, logTeam, logTeam + logTeamItems}
}

// Carry returns the kernels that carry a filter's states along so many sequences of tiles.
func Carry(order, sequences int) Teams {
	logTeam, logItems := logWarp, logTeamItems
	if sequences >= coalescing {
		logTeam = 0
	}
	if order > 2 {
		logItems-- // to stay in registers
	}
	return Teams{specialised("carry.cu", "ORDER=%d LOG_TEAM=%d LOG_ITEMS=%d", order, logTeam, logItems), logTeam, logTeam + logItems}
}
