package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/exclude"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// Folder is the files of a commit that are an app's code: those that kubectl fnapp pack would take.
type Folder struct {
	// Digest identifies the files' paths, modes and content. It is the same in every release.
	Digest string

	files []archive.File
	rules *exclude.Rules
}

// Folder reads the folder at a clean path, which is empty for the top of the repository.
func (c *Commit) Folder(ctx context.Context, name string) (*Folder, error) {
	entry, rest, err := c.find(c.top, name)
	switch reached := path.Clean(strings.TrimSuffix(name, rest)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, refuse("the repository has no folder %q; correct code.git.path", name)
	case err != nil:
		return nil, err
	case entry.Mode == filemode.Submodule:
		return nil, refuse("%q in code.git.path is a submodule; put the submodule's own URL in code.git.url", reached)
	case entry.Mode != filemode.Dir:
		return nil, refuse("%q in code.git.path is a file or a link; name the folder that holds the code", reached)
	}
	rules, err := exclude.InRepository(newIgnoreFiles(c, c.top), strings.FieldsFunc(name, func(r rune) bool { return r == '/' }))
	if err != nil {
		return nil, err
	}
	w := walker{Folder: Folder{rules: rules}, commit: c, top: entry.Hash, ignoreFiles: newIgnoreFiles(c, entry.Hash)}
	if err := w.walk(ctx, ".", entry.Hash); err != nil {
		return nil, err
	}
	if len(w.files) == 0 {
		return nil, refuse("the folder has no file that is not ignored; correct code.git.path, or the rules in .gitignore and %s", exclude.IgnoreFile)
	}
	paths := make([]string, len(w.files))
	for i, file := range w.files {
		paths[i] = file.Name
	}
	if failure := source.CheckPaths(paths); failure != nil {
		return nil, statuserr.Permanent(failure)
	}
	w.Digest, err = digest(w.files)
	return &w.Folder, err
}

// Pack writes the files as a zip that Fission can unpack. It refuses private keys.
func (f *Folder) Pack(ctx context.Context, to io.Writer) error {
	for _, file := range f.files {
		if found, err := exclude.StreamHoldsKey(file.Content); err != nil {
			return err
		} else if found && !f.rules.IncludesByName(file.Name) {
			return refuseFile(file.Name, "the file holds a private key; move it to a Secret, or, to deploy it all the same, add the line %s to %s",
				exclude.LineToInclude(file.Name), exclude.IgnoreFile)
		}
	}
	failure, err := archive.Pack(ctx, f.files, to)
	return errors.Join(statuserr.Permanent(failure), err)
}

// digest must never change: a release that computed it differently would roll out every app from Git.
func digest(files []archive.File) (string, error) {
	sum, buffer := sha256.New(), make([]byte, 32<<10)
	for _, file := range files {
		fmt.Fprintf(sum, "%d:%s%t%d:", len(file.Name), file.Name, file.Executable, file.Content.Size())
		if _, err := io.CopyBuffer(sum, file.Open(), buffer); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), nil
}

// walker collects a folder's files. It counts them anew, since a commit stores files that are alike only once.
type walker struct {
	Folder
	commit        *Commit
	top           plumbing.Hash
	ignoreFiles   fs.FS
	entries, size int64
}

func (w *walker) walk(ctx context.Context, folder string, hash plumbing.Hash) error {
	tree, err := w.commit.tree(hash)
	if err != nil {
		return err
	}
	if w.entries += int64(len(tree.Entries)); w.entries > archive.MaxEntries {
		return errTooMany
	}
	if err := w.rules.Enter(w.ignoreFiles, folder); err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		if err := errors.Join(ctx.Err(), w.visit(ctx, strings.TrimPrefix(folder+"/"+entry.Name, "./"), entry)); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, name string, entry object.TreeEntry) error {
	const cure = "commit the files themselves, or list it in " + exclude.IgnoreFile
	if entry.Mode == filemode.Symlink {
		if target, err := w.commit.findFile(w.top, name); err == nil {
			entry = target
		}
	}
	// Any other link may stand for a folder, as node_modules often is.
	isFolder := entry.Mode == filemode.Dir || entry.Mode == filemode.Submodule || entry.Mode == filemode.Symlink
	if exclude.Always(name) || !isFolder && exclude.IsSettingsFile(name) || w.rules.ExcludedBy(name, isFolder) != "" {
		return nil
	}
	if failure := source.CheckPaths([]string{name}); failure != nil {
		return statuserr.Permanent(failure)
	}
	switch entry.Mode {
	case filemode.Dir:
		return w.walk(ctx, name, entry.Hash)
	case filemode.Submodule:
		return refuseFile(name, "this is a submodule, which the operator does not fetch; %s", cure)
	case filemode.Symlink:
		return refuseFile(name, "this is a link, but not to a file within code.git.path; %s", cure)
	}
	content, err := w.commit.blob(entry.Hash)
	if err != nil {
		return err
	}
	if isLFSPointer(content) {
		return refuseFile(name, "this is a pointer to a file in Git LFS, which the operator does not fetch; commit the file itself, or list it in %s", exclude.IgnoreFile)
	}
	if w.size += content.Size(); w.size > archive.MaxUnpackedBytes {
		return errTooLarge
	}
	w.files = append(w.files, archive.File{Name: name, Executable: entry.Mode == filemode.Executable, Content: content})
	return nil
}

func isLFSPointer(content *io.SectionReader) bool {
	const firstLine, maxSize = "version https://git-lfs.github.com/spec/v1", 1024
	start := make([]byte, len(firstLine))
	_, _ = content.ReadAt(start, 0) // What is shorter matches nothing.
	return content.Size() < maxSize && bytes.Equal(start, []byte(firstLine))
}

func refuseFile(name, format string, args ...any) error {
	return statuserr.Permanent(&v1alpha1.Failure{Reason: v1alpha1.ReasonInvalidSource, File: name, Message: fmt.Sprintf(format, args...)})
}
