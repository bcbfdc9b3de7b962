package git

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/scratch"
)

// maxTreeBytes bounds the objects that are read into memory. It is ample for the names of archive.MaxEntries files.
const maxTreeBytes = 8 << 20

var (
	errTooMany  = refuse("the commit has more than the limit of %d files and folders; %s", archive.MaxEntries, wholeCommit)
	errTooLarge = refuse("the commit unpacks to more than the limit of %d MiB; %s", archive.MaxUnpackedBytes>>20, wholeCommit)
	errDamaged  = serverError("the server sent a damaged or incomplete commit")
)

// objects holds the objects of a packfile, unpacked one after the other into a temporary file.
type objects struct {
	file   *scratch.File
	byHash map[plumbing.Hash]storedObject
}

type storedObject struct {
	kind         plumbing.ObjectType
	offset, size int64
}

func (o objects) content(object storedObject) *io.SectionReader {
	return io.NewSectionReader(o.file.Content(), object.offset, object.size)
}

// unpacker fills objects from a packfile as it arrives, and checks each limit before it writes.
type unpacker struct {
	objects
	pack *packfile.Scanner
	// byOffset finds the base of a delta by its place in the packfile.
	byOffset  map[int64]storedObject
	out       *bufio.Writer
	treeBytes int64
}

func (o objects) unpack(pack io.Reader) error {
	u := unpacker{objects: o, pack: packfile.NewScanner(pack), byOffset: map[int64]storedObject{}, out: bufio.NewWriterSize(o.file, 64<<10)}
	_, count, err := u.pack.Header()
	if err != nil {
		return err
	}
	if count > archive.MaxEntries {
		return errTooMany
	}
	for range count {
		if err := u.next(); err != nil {
			return err
		}
	}
	return nil // Each object is found by the hash of its content, so the packfile's own checksum adds nothing.
}

func (u *unpacker) next() error {
	header, err := u.pack.NextObjectHeader()
	if err != nil {
		return err
	}
	if !header.Type.IsDelta() {
		return u.add(header.Offset, header.Type, header.Length, func(to io.Writer) error {
			_, _, err := u.pack.NextObject(to)
			return err
		})
	}
	base, found := u.byOffset[header.OffsetReference]
	if header.Type == plumbing.REFDeltaObject {
		base, found = u.byHash[header.Reference]
	}
	if !found {
		return errDamaged
	}
	content, err := u.pack.ReadObject()
	if err != nil {
		return err
	}
	defer content.Close()
	delta, err := readDelta(content)
	if err != nil {
		return err
	}
	return u.add(header.Offset, base.kind, delta.size, func(to io.Writer) error { return delta.apply(u.content(base), to) })
}

// add stores the object that write makes, which must be no larger than size.
func (u *unpacker) add(packOffset int64, kind plumbing.ObjectType, size int64, write func(io.Writer) error) error {
	object := storedObject{kind, u.file.Content().Size(), size}
	if size < 0 || size > archive.MaxUnpackedBytes-object.offset {
		return errTooLarge
	}
	if kind != plumbing.BlobObject {
		if u.treeBytes += size; u.treeBytes > maxTreeBytes {
			return errTooMany
		}
	}
	hasher := plumbing.NewHasher(kind, size)
	if err := cmp.Or(write(io.MultiWriter(u.out, hasher)), u.out.Flush()); errors.Is(err, io.EOF) {
		return errDamaged
	} else if err != nil {
		return err
	}
	if u.file.Content().Size() != object.offset+size {
		return errDamaged
	}
	u.byHash[hasher.Sum()], u.byOffset[packOffset] = object, object
	return nil
}
