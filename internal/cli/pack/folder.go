package pack

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/exclude"
	"functionapp.dev/operator/internal/cli/manifest"
	"functionapp.dev/operator/internal/language"
)

// The files of a folder that say how it is packed.
const (
	SettingsFile = exclude.SettingsFile
	IgnoreFile   = exclude.IgnoreFile
)

// limits bound what is read of a folder, so that a wrong one is refused quickly.
type limits struct {
	files int
	bytes int64
	cure  string
}

// folder is the content of a folder that is to be packed.
type folder struct {
	files    source.Files
	settings *manifest.File
	ignorer  *exclude.Rules
	// leftOut holds paths by the rules that left them out.
	leftOut map[string][]string
}

// walker walks through a folder, and collects the names and sizes of its files.
type walker struct {
	folder
	limits
	root    fs.FS
	outputs []fs.FileInfo
	sizes   map[string]int64
}

func readFolder(name string, most limits, outputs []fs.FileInfo) (folder, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return folder{}, fmt.Errorf("%s is a file; name the folder that holds the code", name)
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return folder{}, err
	}
	defer root.Close()
	s := walker{
		folder: folder{files: source.Files{}, leftOut: map[string][]string{}},
		limits: most, root: root.FS(), outputs: outputs, sizes: map[string]int64{},
	}
	if s.ignorer, err = exclude.OnDisk(name); err != nil {
		return folder{}, err
	}
	if err := cmp.Or(fs.WalkDir(s.root, ".", s.visit), s.checkSize()); err != nil {
		return folder{}, err
	}
	for file := range s.sizes {
		if s.folder.files[file], err = fs.ReadFile(s.root, file); err != nil {
			return folder{}, err
		}
	}
	return s.folder, nil
}

func (s *walker) visit(name string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if name == "." {
		return s.ignorer.Enter(s.root, name)
	}
	isLink := entry.Type()&fs.ModeSymlink != 0
	info, statErr := fs.Stat(s.root, name)
	// A link may stand for a folder, as node_modules often is.
	isFolder := entry.IsDir() || isLink && (statErr != nil || info.IsDir())
	excluder := s.ignorer.ExcludedBy(name, isFolder)
	switch {
	case exclude.Always(name):
	case statErr == nil && slices.ContainsFunc(s.outputs, func(output fs.FileInfo) bool { return os.SameFile(output, info) }):
	case statErr == nil && info.Mode().IsRegular() && exclude.IsSettingsFile(name):
		return s.readSettings(name, info)
	case excluder != "":
		s.leftOut[excluder] = append(s.leftOut[excluder], name)
	case isLink && isFolder:
		return fmt.Errorf("%s is a link, but not to a file within the folder; copy its target here, or list it in %s", name, IgnoreFile)
	case statErr != nil:
		return fmt.Errorf("%w; rename it, or list it in %s", statErr, IgnoreFile)
	case isFolder:
		return s.ignorer.Enter(s.root, name)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not an ordinary file; list it in %s", name, IgnoreFile)
	case len(s.sizes) == s.limits.files:
		return fmt.Errorf("the folder has more than %d files, %s among them; %s", s.limits.files, name, s.cure)
	default:
		s.sizes[name] = info.Size()
	}
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func (s *walker) readSettings(name string, info fs.FileInfo) error {
	if s.settings != nil {
		return fmt.Errorf("the folder has both %s and %s; remove one", s.settings.Name, name)
	}
	if info.Size() > 4*source.MaxBytes {
		return errors.New(name + " is larger than any FunctionApp can be")
	}
	content, err := fs.ReadFile(s.root, name)
	s.settings = &manifest.File{Name: name, Content: content}
	return err
}

func (s *walker) checkSize() error {
	var total int64
	for _, size := range s.sizes {
		total += size
	}
	if total <= s.bytes {
		return nil
	}
	largest := slices.SortedFunc(maps.Keys(s.sizes), func(a, b string) int { return cmp.Or(cmp.Compare(s.sizes[b], s.sizes[a]), cmp.Compare(a, b)) })
	largest = largest[:min(len(largest), 3)]
	for i, name := range largest {
		largest[i] = fmt.Sprintf("%s (%s)", name, inKiB(s.sizes[name]))
	}
	return fmt.Errorf("the folder holds %s and the limit is %s; the largest files are %s; %s", inKiB(total), inKiB(s.bytes), strings.Join(largest, ", "), s.cure)
}

func inKiB(size int64) string { return fmt.Sprintf("%d KiB", (size+1023)/1024) }

// omissions has a sentence for each set of rules that left something out.
func (f folder) omissions() (sentences []string) {
	for _, origin := range slices.Sorted(maps.Keys(f.leftOut)) {
		sentences = append(sentences, fmt.Sprintf("Left out by %s: %s", origin, language.List(f.leftOut[origin], "")))
	}
	return sentences
}
