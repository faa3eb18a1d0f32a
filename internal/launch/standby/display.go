//go:build unix

package standby

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"

	"github.com/piecewisepoly/piecewise/internal/launch/standby/jupyter"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

// relayDisplays publishes what a cell sends down its display pipe, and answers its syncs, until the pipe ends.
func relayDisplays(from io.Reader, back io.Writer, out *jupyter.Output) error {
	pipe.Register()
	gob.Register([]any{}) // GoNB accepts a list in a bundle too
	decoder, encoder := gob.NewDecoder(from), gob.NewEncoder(back)
	var refused error // the first; the cell still gets its answers, so that it does not hang
	for {
		var msg pipe.Message
		// A program that exits in the middle of a display has only lost that display.
		if err := decoder.Decode(&msg); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return refused
		} else if err != nil {
			_, _ = io.Copy(io.Discard, from)
			return fmt.Errorf("the display pipe held something that the standby kernel cannot read (widgets and input need GoNB): %w", err)
		}
		var err error
		switch comm, isComm := msg.Data[pipe.CommMIME].(pipe.CommValue); {
		case !isComm:
			err = out.Display(msg.Data, msg.Metadata, msg.DisplayID)
		case comm.Address == pipe.SyncAddress:
			err = encoder.Encode(pipe.CommValue{Address: pipe.SyncAckAddress, Value: comm.Value})
		default:
			err = fmt.Errorf("the standby kernel has no widgets: a message to %q needs GoNB", comm.Address)
		}
		if refused == nil {
			refused = err
		}
	}
}
