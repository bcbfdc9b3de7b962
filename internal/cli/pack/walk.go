package pack

import (
	"io/fs"
	"os"
	"slices"

	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/exclude"
)

// Walk calls found with each path on which the result of Pack depends. It names a folder before it reads it.
// It also names what Pack would refuse, and goes on, since the cure is a change too.
func Walk(folderName string, outputs []fs.FileInfo, found func(name string, info fs.FileInfo)) (err error) {
	s := walker{limits: limits{files: archive.MaxEntries}, root: os.DirFS(folderName), sizes: map[string]int64{}}
	if s.ignorer, err = exclude.OnDisk(folderName); err != nil {
		return err
	}
	return fs.WalkDir(s.root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if len(s.sizes) == s.limits.files {
			return fs.SkipAll
		}
		s.leftOut = map[string][]string{}
		skip := s.visit(name, entry, nil) == fs.SkipDir //nolint:errorlint // It is never wrapped.
		if skip {
			return fs.SkipDir
		}
		info, err := fs.Stat(s.root, name)
		if err != nil {
			info, _ = entry.Info() // A broken link, or nothing if the file has just gone.
		}
		isOutput := slices.ContainsFunc(outputs, func(output fs.FileInfo) bool { return os.SameFile(output, info) })
		if info != nil && len(s.leftOut) == 0 && !isOutput {
			found(name, info)
		}
		return nil
	})
}
