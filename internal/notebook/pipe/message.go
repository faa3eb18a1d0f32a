// Package pipe carries rich output from a notebook cell's process to the kernel that hosts it.
//
// The wire format is GoNB's: gob-encoded Messages on one named pipe, and CommValues back on another.
package pipe

import (
	"encoding/gob"
	"sync"
)

const (
	// Env names the variable that holds the path of the pipe from the cell to the kernel.
	Env = "GONB_PIPE"
	// BackEnv names the variable that holds the path of the pipe from the kernel to the cell.
	BackEnv = "GONB_PIPE_BACK"

	// CommMIME is the key of Message.Data that holds a CommValue instead of something to display.
	CommMIME = "gonb/comm_value"

	// SyncAddress asks the kernel to answer once it has published every earlier message.
	SyncAddress = "#gonbui/sync"
	// SyncAckAddress marks that answer, whose Value repeats the request's.
	SyncAckAddress = "#gonbui/sync_ack"

	commValueGobName = "github.com/janpfeifer/gonb/gonbui/protocol.CommValue"
)

// Message is one display, or one CommValue under CommMIME.
type Message struct {
	// Data maps a MIME type to a string, or to bytes for a binary type.
	Data     map[string]any
	Metadata map[string]any
	// DisplayID, if set, makes later messages with the same ID replace this one.
	DisplayID string
}

// CommValue is a control message. It travels to the kernel inside a Message, and back bare.
type CommValue struct {
	Address string
	Request bool
	Value   any
}

// Register tells gob, by GoNB's names, the types that a Message may hold. Call it before coding one.
// It is no init function because gonbui claims the same name, and gob panics on the second claim.
func Register() { register() }

var register = sync.OnceFunc(func() {
	gob.Register(map[string]any{}) // Metadata nests by MIME type
	gob.RegisterName(commValueGobName, CommValue{})
})
