package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
	// rememberedSignatures bounds the memory spent on refusing replays.
	rememberedSignatures = 1 << 16
)

// object is a JSON object.
type object = map[string]any

// request is a message from a client, whose signature has been checked.
type request struct {
	route   [][]byte // the ZeroMQ identities that a reply goes back to
	kind    string
	header  json.RawMessage
	content json.RawMessage
}

// codec turns messages into signed frames and back. An empty key turns signing off, as the protocol lays down.
type codec struct {
	key     []byte
	session string

	mu   sync.Mutex
	seen map[string]bool
}

func newCodec(key string) *codec {
	return &codec{key: []byte(key), session: rand.Text(), seen: map[string]bool{}}
}

func (c *codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (c *codec) verify(signature []byte, parts [][]byte) error {
	if len(c.key) == 0 {
		return nil
	}
	if !hmac.Equal(signature, c.sign(parts)) {
		return errors.New("wrong signature")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen[string(signature)] {
		return errors.New("replayed signature")
	}
	if len(c.seen) >= rememberedSignatures {
		clear(c.seen)
	}
	c.seen[string(signature)] = true
	return nil
}

func (c *codec) decode(frames [][]byte) (*request, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, []byte(delimiter)) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("frames are missing")
	}
	parts := frames[at+2 : at+6] // header, parent header, metadata, content
	if err := c.verify(frames[at+1], parts); err != nil {
		return nil, err
	}
	var header struct {
		Kind string `json:"msg_type"`
	}
	if err := json.Unmarshal(parts[0], &header); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	return &request{route: frames[:at], kind: header.Kind, header: parts[0], content: parts[3]}, nil
}

func (c *codec) encode(route [][]byte, parent *request, kind string, content object) ([][]byte, error) {
	header, err := json.Marshal(object{
		"msg_id": rand.Text(), "session": c.session, "username": "kernel", "msg_type": kind,
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "version": protocolVersion,
	})
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	parts := [][]byte{header, parent.header, []byte("{}"), body}
	return slices.Concat(route, [][]byte{[]byte(delimiter), c.sign(parts)}, parts), nil
}
