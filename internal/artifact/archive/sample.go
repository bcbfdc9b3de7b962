package archive

import (
	"archive/zip"
	"io"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/app/source"
)

// Sample returns a repacked archive's files for the static check. Only source and JSON files have their content. It
// returns nil for code that is too large for that check, which is then checked when it loads.
func Sample(code *zip.Reader, extensions []string) (source.Files, error) {
	if len(code.File) > source.MaxFiles+1 { // One is markFile.
		return nil, nil
	}
	files := source.Files{}
	var size uint64
	for _, file := range code.File {
		if file.Name == markFile {
			continue
		}
		files[file.Name] = nil
		if extension := strings.ToLower(path.Ext(file.Name)); extension != ".json" && !slices.Contains(extensions, extension) {
			continue
		}
		if size += file.UncompressedSize64; size > source.MaxBytes {
			return nil, nil
		}
		content, err := file.Open()
		if err != nil {
			return nil, err
		}
		if files[file.Name], err = io.ReadAll(content); err != nil {
			return nil, err
		}
	}
	return files, nil
}
