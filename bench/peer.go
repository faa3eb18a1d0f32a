package main

import (
	"bufio"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"unsafe"
	"weak"
)

//go:embed peers/*.py
var peerSources embed.FS

// peer is the Python process that runs the other side. Each request is a line of JSON that names the input files.
type peer struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	dir      string
	files    map[weak.Pointer[float64]]string // rows share their large inputs
}

type peerRequest struct {
	Work  string   `json:"work"`
	Where place    `json:"where"`
	Files []string `json:"files"`
	Bytes int      `json:"bytes"`
}

type peerReply struct {
	Seconds     float64   `json:"seconds"` // 0 where the peer has no such operation, and only checks the answer
	CopySeconds float64   `json:"copy_seconds"`
	Answer      []float64 `json:"answer"`
	Failure     string    `json:"failure"`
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
	return &peer{process, requests, json.NewDecoder(bufio.NewReader(replies)), dir, map[weak.Pointer[float64]]string{}}, process.Start()
}

func (p *peer) stop() {
	p.requests.Close()
	_ = p.process.Wait() // a failure has shown in a reply already
}

func (p *peer) measure(where place, t trial) (reply peerReply, err error) {
	request := peerRequest{Work: t.peer, Where: where, Bytes: 8 * t.valuesMoved}
	for _, input := range t.inputs {
		path, err := p.fileOf(input)
		if err != nil {
			return reply, err
		}
		request.Files = append(request.Files, path)
	}
	err = json.NewEncoder(p.requests).Encode(request)
	if err == nil {
		err = p.replies.Decode(&reply)
	}
	if err == nil && reply.Failure != "" {
		err = errors.New(reply.Failure)
	}
	if err != nil {
		return reply, fmt.Errorf("the peer failed (it needs NumPy and SciPy, and CuPy for a GPU): %w", err)
	}
	return reply, nil
}

func (p *peer) fileOf(input []float64) (string, error) {
	key := weak.Make(&input[0])
	if path, written := p.files[key]; written {
		return path, nil
	}
	p.files[key] = filepath.Join(p.dir, fmt.Sprint("input", len(p.files)))
	return p.files[key], os.WriteFile(p.files[key], unsafe.Slice((*byte)(unsafe.Pointer(&input[0])), 8*len(input)), 0o600)
}
