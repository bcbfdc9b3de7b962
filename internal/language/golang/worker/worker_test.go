package worker

import (
	"testing"

	. "github.com/onsi/gomega"
)

const traceback = `starting
	/src/decoy.go:1
panic: no database

goroutine 1 [running]:
	/src/_functionapp/serve/load.go:9 +0x1
	/src/vendor/example.com/db/db.go:8 +0x2
	/src/lib/a b.go:7 +0x3
	/src/main.go:6 +0x4
`

func TestACrashIsPlacedInTheUsersOwnCode(t *testing.T) {
	NewWithT(t).Expect(readTraceback("/src", traceback)).To(And(
		HaveField("Message", HavePrefix("no database; ")), HaveField("File", "lib/a b.go"), HaveField("Line", 7)))
}

func FuzzAPlaceIsOneThatTheOutputNames(f *testing.F) {
	f.Add(traceback)
	f.Fuzz(func(t *testing.T, output string) {
		if file := readTraceback("/src", output).File; file != "" {
			NewWithT(t).Expect(output).To(ContainSubstring("\t/src/" + file + ":"))
		}
	})
}
