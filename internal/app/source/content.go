package source

import (
	"bytes"
	"path"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/language"
)

const kib = 1024

// The limits on an app's code.
const (
	MaxFiles = 512
	// MaxBytes bounds the files before they are compressed.
	MaxBytes = 1024 * kib

	// maxStoredBytes has room for MaxBytes as base64, and keeps a revision with its metadata within etcd's 1.5 MiB.
	maxStoredBytes = 1440 * kib
)

func checkSize(files Files, spec v1alpha1.FunctionRevisionSpec) *v1alpha1.Failure {
	const cure = "leave out what the function does not need, or use code.archive"
	var size int
	for _, content := range files {
		size += len(content)
	}
	if size > MaxBytes {
		return invalidSource("the code is %d KiB and the limit is %d KiB; %s", inKiB(size), inKiB(MaxBytes), cure)
	}
	if stored := len(encode(spec)); stored > maxStoredBytes {
		return invalidSource("the code and settings are %d KiB as JSON and the limit is %d KiB; %s",
			inKiB(stored), inKiB(maxStoredBytes), cure)
	}
	return nil
}

func inKiB(size int) int { return (size + kib - 1) / kib }

// checkContent refuses code that is empty, and source files that are not text. Data files may hold anything.
func checkContent(files Files, lang language.Language) *v1alpha1.Failure {
	empty := true
	for _, name := range files.names() {
		content := files[name]
		empty = empty && len(bytes.TrimSpace(bytes.TrimPrefix(content, []byte(language.BOM)))) == 0
		if !lang.IsSource(name) || isVideo(name, content) {
			continue
		}
		if problem := textProblem(content); problem != "" {
			return &v1alpha1.Failure{Reason: v1alpha1.ReasonInvalidSource, File: name, Message: problem}
		}
	}
	if empty {
		return invalidSource("the code is empty; put the function in %s", lang.InlineFile)
	}
	return nil
}

// isVideo spots an MPEG transport stream, which has TypeScript's extension.
func isVideo(name string, content []byte) bool {
	return path.Ext(name) == ".ts" && bytes.HasPrefix(content, []byte("G")) && !IsText(content)
}

func textProblem(content []byte) string {
	var controls int
	var zeros [2]int
	for i, b := range content {
		if b < '\t' || (b > '\r' && b < ' ') {
			controls++
		}
		if b == 0 {
			zeros[i%2]++
		}
	}
	// ASCII in UTF-16 has a zero in every other byte. Text may hold a few control
	// characters in its strings; compiled or compressed data has one in ten.
	switch {
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}), bytes.HasPrefix(content, []byte{0xfe, 0xff}),
		max(zeros[0], zeros[1]) > 1+len(content)/3 && min(zeros[0], zeros[1]) == 0:
		return "the file is saved as UTF-16; save it as UTF-8"
	case controls > 3+len(content)/20:
		return "the file holds binary data, not source code; supply the source as UTF-8 text"
	}
	return ""
}
