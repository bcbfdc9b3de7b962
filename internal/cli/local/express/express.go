// Package express carries the Express that the runtime image for Node.js has, so that a function runs with nothing but Node.js.
// A look-alike would give a function another request and response than it gets in a pod.
package express

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"os"
)

// The archive holds the package as one script, with the licences of all that is in it.
//
//go:generate go run ../../../../hack/express ../../../../test/runtimes/nodejs express.zip
//go:embed express.zip
var archive []byte

// Install puts the package into a node_modules folder.
func Install(nodeModules string) error {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	return os.CopyFS(nodeModules, files)
}
