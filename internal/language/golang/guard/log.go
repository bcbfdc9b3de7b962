package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// Any run of this many bytes of a Secret is hidden, since errors often quote just a part.
	fragment = 12
	// A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
	shortestPart = 4
	longestText  = 16_000
)

// secrets holds every Secret value, also in the escaped forms that errors give it.
var secrets []string

func readSecrets() {
	for _, name := range settings.SecretEnv {
		addSecret([]byte(os.Getenv(name)))
	}
	_ = filepath.WalkDir(cmp.Or(os.Getenv("FUNCTIONAPP_SECRETS"), "/secrets"), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // A folder gives nothing.
		addSecret(content)
		return nil
	})
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
}

func addSecret(value []byte) {
	text := string(bytes.TrimSpace(value))
	if text == "" {
		return
	}
	quoted := strconv.Quote(text)
	asJSON, _ := json.Marshal(text)
	secrets = append(secrets, text, quoted[1:len(quoted)-1], string(asJSON[1:len(asJSON)-1]), url.QueryEscape(text), url.PathEscape(text))
}

func redact(text string) string {
	text = text[:min(len(text), longestText)]
	hidden := make([]bool, len(text))
	for _, secret := range secrets {
		length := min(len(secret), fragment)
		for start := 0; start+length <= len(text); start++ {
			end := start + length
			if strings.Contains(secret, text[start:end]) && (length >= shortestPart || !inWord(text, start-1) && !inWord(text, end)) {
				for i := start; i < end; i++ {
					hidden[i] = true
				}
			}
		}
	}
	var out strings.Builder
	for i := range len(text) {
		switch {
		case !hidden[i]:
			out.WriteByte(text[i])
		case i == 0 || !hidden[i-1]:
			out.WriteString("[redacted]")
		}
	}
	return out.String()
}

func inWord(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "functionapp: %s\n", strings.TrimSpace(redact(fmt.Sprintf(format, args...))))
}
