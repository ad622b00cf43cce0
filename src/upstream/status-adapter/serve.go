package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const longestLine = 64 << 20

// serve answers each line of in. It must run in a synctest bubble.
func serve(in io.Reader, out io.Writer, build newManager) error {
	current := newSession(build)
	defer func() { current.close() }()
	answer := func(line []byte) (response, error) {
		c, err := decodeCall(line)
		if err != nil {
			return response{}, err
		}
		if c.Call != "reset" {
			return current.handle(c)
		}
		current.close()
		current = newSession(build)
		return greeting(c), nil
	}

	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	encoder := json.NewEncoder(out)
	badLines := 0
	for number := 1; lines.Scan(); number++ {
		var message any
		message, err := answer(lines.Bytes())
		if err != nil {
			badLines++
			message = map[string]string{"error": fmt.Sprintf("line %d: %v", number, err)}
		}
		if err := encoder.Encode(message); err != nil {
			return err
		}
	}
	if badLines > 0 {
		return errors.Join(lines.Err(), fmt.Errorf("bad lines: %d", badLines))
	}
	return lines.Err()
}
