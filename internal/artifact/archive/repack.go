package archive

import (
	"archive/zip"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/guard"
)

// The limits on what an archive holds.
const (
	MaxUnpackedBytes = 512 << 20
	// MaxEntries counts files and folders.
	MaxEntries = 50_000
	// maxRepackedBytes leaves room for a guard within what Fission stores.
	maxRepackedBytes = 250 << 20
)

// markFile is added to every repacked archive, so that the sweeper can recognize it as the operator's.
const markFile = guard.FilePrefix + "_source"

var (
	errTooLarge = invalidErrorf("the archive unpacks to more than the limit of %d MiB; %s", MaxUnpackedBytes>>20, sizeCure)
	errTooMany  = invalidErrorf("the archive holds more than the limit of %d files and folders; %s", MaxEntries, sizeCure)
)

// Repack checks an archive and writes its files as a zip. root is the top-level folder that it removed
// from their paths. failure is for a bad archive, and err for any other error.
func Repack(ctx context.Context, content *io.SectionReader, entrypoint string, to io.Writer) (root string, failure *v1alpha1.Failure, err error) {
	out := &limitedWriter{ctx: ctx, to: to}
	walk, err := open(content)
	var paths []string
	if err == nil {
		paths, err = checkEntries(walk)
	}
	if err == nil {
		root = rootOf(paths, entrypoint)
		err = write(walk, root, out)
	}
	switch refused, ok := errors.AsType[invalidError](err); {
	case ok:
		return "", invalid("%s", refused), nil
	case err != nil && out.err == nil:
		return "", invalid("the archive is damaged (%v); pack it again", err), nil
	}
	return root, nil, out.err
}

// File is a file for Pack.
type File struct {
	Name       string
	Executable bool
	Content    *io.SectionReader
}

// Pack writes the zip that Repack would make, of files whose paths and limits the caller has checked.
func Pack(ctx context.Context, files []File, to io.Writer) (*v1alpha1.Failure, error) {
	err := write(func(visit func(entry) error) error {
		for _, file := range files {
			e := entry{name: file.Name, content: func() (io.ReadCloser, error) { return io.NopCloser(file.Open()), nil }}
			if file.Executable {
				e.mode = 0o755
			}
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	}, "", &limitedWriter{ctx: ctx, to: to})
	if refused, ok := errors.AsType[invalidError](err); ok {
		return invalid("%s", refused), nil
	}
	return nil, err
}

// Open reads the file from its start.
func (f File) Open() *io.SectionReader { return io.NewSectionReader(f.Content, 0, f.Content.Size()) }

// checkEntries validates the entries and returns the paths of the files. It uses the sizes that the archive declares, so
// a zip bomb is refused before it is unpacked. Neither reader returns more than the declared size.
func checkEntries(walk walker) (paths []string, err error) {
	var entries, size int64
	err = walk(func(e entry) error {
		entries++
		size += min(e.size, MaxUnpackedBytes+1)
		switch {
		case entries > MaxEntries:
			return errTooMany
		case size > MaxUnpackedBytes:
			return errTooLarge
		case e.mode.IsDir() && !path.IsAbs(e.name) && !slices.Contains(strings.Split(e.name, "/"), ".."):
			return nil
		case e.mode&fs.ModeSymlink != 0:
			return invalidErrorf("%.100q in the archive is a link, which Fission does not unpack; pack the file itself, as zip -r and tar -h --hard-dereference do", e.name)
		case !e.mode.IsRegular() && !e.mode.IsDir():
			return invalidErrorf("%.100q in the archive is a device, pipe or socket; leave it out", e.name)
		}
		if failure := source.CheckPaths([]string{e.name}); failure != nil {
			return invalidError("in the archive, " + failure.Message)
		}
		if !source.IsMacOSMetadata(e.name) { // It would hide that there is a single folder.
			paths = append(paths, path.Clean(e.name))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, invalidError("the archive holds no file; pack the function's folder")
	}
	if failure := source.CheckPaths(paths); failure != nil {
		return nil, invalidError("in the archive, " + failure.Message)
	}
	return paths, nil
}

// rootOf returns the folder that wraps all files, as in a download from GitHub, or "". A folder
// that the entrypoint names, as in src/index.js or shop.main.handler, is kept.
func rootOf(paths []string, entrypoint string) string {
	root, _, _ := strings.Cut(paths[0], "/")
	if slices.ContainsFunc(paths, func(name string) bool { return !strings.HasPrefix(name, root+"/") }) {
		return ""
	}
	startsWithRoot := func(name string) bool { return strings.HasPrefix(name, root+"/") || strings.HasPrefix(name, root+".") }
	repeated := slices.ContainsFunc(paths, func(name string) bool { return startsWithRoot(name[len(root)+1:]) })
	if startsWithRoot(strings.TrimPrefix(strings.TrimSpace(entrypoint), "./")) && !repeated {
		return ""
	}
	return root
}

func write(walk walker, root string, out io.Writer) error {
	archive := zip.NewWriter(out)
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		compressor.Reset(to)
		return compressor, nil
	})
	err := walk(func(e entry) error {
		if e.mode.IsDir() || source.IsMacOSMetadata(e.name) {
			return nil
		}
		header := &zip.FileHeader{Name: strings.TrimPrefix(path.Clean(e.name), root+"/"), Method: zip.Deflate}
		// The pod unpacks as one user and runs as another.
		if header.SetMode(0o644); e.mode&0o111 != 0 {
			header.SetMode(0o755)
		}
		if err := e.copyTo(archive, header); err != nil {
			return fmt.Errorf("%.100q: %w", e.name, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := archive.Create(markFile); err != nil {
		return err
	}
	return archive.Close()
}

func (e entry) copyTo(archive *zip.Writer, header *zip.FileHeader) error {
	content, err := e.content()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if e.zipped == nil {
		to, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(to, content)
		}
		return err
	}
	// Reading the entry to its end verifies its size and CRC.
	if _, err := io.Copy(io.Discard, content); err != nil {
		return err
	}
	const utf8Name = 0x800
	header.Flags, header.Method, header.CRC32 = utf8Name, e.zipped.Method, e.zipped.CRC32
	header.CompressedSize64, header.UncompressedSize64 = e.zipped.CompressedSize64, e.zipped.UncompressedSize64
	renamed := *e.zipped
	renamed.FileHeader = *header
	return archive.Copy(&renamed)
}

// limitedWriter limits the size of the zip, and records a write error, which is not the archive's fault.
type limitedWriter struct {
	ctx  context.Context
	to   io.Writer
	size int
	err  error
}

func (o *limitedWriter) Write(data []byte) (n int, err error) {
	if o.size += len(data); o.size > maxRepackedBytes {
		return 0, invalidErrorf("the files take more than %d MiB as a zip; %s", maxRepackedBytes>>20, sizeCure)
	}
	if o.err = o.ctx.Err(); o.err == nil {
		n, o.err = o.to.Write(data)
	}
	return n, o.err
}
