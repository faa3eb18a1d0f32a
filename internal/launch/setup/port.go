package setup

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
)

// ReservePort returns the first port from 8888 that is free and that no other ppoly is about to use. Jupyter's own search
// releases the port before serving on it, so two that start at once can collide.
// The reservation lasts, through HandOver, as long as the file is open.
func (s *Site) ReservePort() (int, *os.File, error) {
	const first, last = 8888, 8988
	for port := first; port <= last; port++ {
		file, err := s.openLock(fmt.Sprint("port-", port))
		if err != nil {
			return 0, nil, err
		}
		if tryLock(file) == nil && isFree(port) {
			return port, file, inherit(file)
		}
		file.Close()
	}
	return 0, nil, errors.New(`ports 8888 to 8988 are all in use: name another with "ppoly lab -- --port N"`)
}

func isFree(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	return err == nil && listener.Close() == nil
}
