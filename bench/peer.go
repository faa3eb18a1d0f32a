package main

import (
	"bufio"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"unsafe"
)

//go:embed peers/*.py
var peerSources embed.FS

// peer is the Python process that runs the other side. Each request is a line of JSON followed by the input arrays.
type peer struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

type peerRequest struct {
	Work  string `json:"work"`
	Where place  `json:"where"`
	Sizes []int  `json:"sizes"`
	Bytes int    `json:"bytes"`
}

type peerReply struct {
	Seconds     float64   `json:"seconds"` // 0 where the peer has no such operation, and only checks the answer
	CopySeconds float64   `json:"copy_seconds"`
	Answer      []float64 `json:"answer"`
}

// startPeer unpacks the Python sources in dir, and runs them.
func startPeer(python, dir string) (*peer, error) {
	if err := os.CopyFS(dir, peerSources); err != nil {
		return nil, err
	}
	process := exec.Command(python, filepath.Join(dir, "peers", "serve.py"))
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{process, requests, json.NewDecoder(bufio.NewReader(replies))}, process.Start()
}

func (p *peer) stop() {
	p.requests.Close()
	_ = p.process.Wait() // a failure has shown in a reply already
}

func (p *peer) measure(where place, t trial) (reply peerReply, err error) {
	request := peerRequest{Work: t.peer, Where: where, Bytes: 8 * t.valuesMoved}
	for _, input := range t.inputs {
		request.Sizes = append(request.Sizes, len(input))
	}
	err = json.NewEncoder(p.requests).Encode(request)
	for _, input := range t.inputs {
		if err == nil {
			_, err = p.requests.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(input))), 8*len(input)))
		}
	}
	if err == nil {
		err = p.replies.Decode(&reply)
	}
	if err != nil {
		return reply, fmt.Errorf("the peer failed (it needs NumPy and SciPy, and CuPy for a GPU): %w", err)
	}
	return reply, nil
}
