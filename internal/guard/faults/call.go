package faults

import (
	"fmt"
	"strconv"
	"strings"

	"functionapp.dev/operator/internal/guard/output"
)

const (
	// MaxRequestID is the length of the longest id that a caller can give its call.
	MaxRequestID = 128

	maxMethod, maxLoggedPath, maxTagPath = 32, 200, 512
)

// Call says which call something happened in. The zero Call is none.
type Call struct {
	// Number is unique in a guard, which a RequestID need not be.
	Number uint64
	// Method and Path have no spaces.
	Method, Path, RequestID string
}

// Tag is what a worker gets with a call, and hands back in its reports. So the guard need not remember the calls that go well.
func (c Call) Tag() string {
	return strconv.FormatUint(c.Number, 10) + " " + shorten(c.Method, maxMethod) + " " + shorten(c.Path, maxTagPath) + " " + c.RequestID
}

func shorten(text string, limit int) string {
	if len(text) > limit {
		return text[:limit] + output.CutMark
	}
	return text
}

// ParseTag returns no call for what is not a Tag.
func ParseTag(tag string) Call {
	fields := strings.SplitN(tag, " ", 4)
	number, err := strconv.ParseUint(fields[0], 10, 64)
	if err != nil || len(fields) < 4 {
		return Call{}
	}
	return Call{Number: number, Method: fields[1], Path: fields[2], RequestID: fields[3]}
}

// Log writes a line about the call, without counting an error.
func (c Call) Log(log *output.Log, format string, args ...any) {
	log.Entry(output.Start(log.Clean(fmt.Sprintf(format, args...)), 300)+c.label(log), "")
}

// label ends a headline. It is clean.
func (c Call) label(log *output.Log) string {
	if c.Number == 0 {
		return ""
	}
	return fmt.Sprintf(" (request %q, %s %q)", output.Start(log.Clean(c.RequestID), MaxRequestID),
		output.Start(log.Clean(c.Method), maxMethod), output.Start(log.Clean(c.Path), maxLoggedPath))
}
