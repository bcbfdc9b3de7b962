package git

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"functionapp.dev/operator/internal/artifact/scratch"
)

// Commit is a fetched commit. It is not safe for concurrent use.
type Commit struct {
	objects objects
	top     plumbing.Hash
	trees   map[plumbing.Hash]*object.Tree
}

func readCommit(pack io.Reader, hash string) (*Commit, error) {
	file, err := scratch.New()
	if err != nil {
		return nil, err
	}
	c := &Commit{objects: objects{file, map[plumbing.Hash]storedObject{}}, trees: map[plumbing.Hash]*object.Tree{}}
	var commit object.Commit
	if err = c.objects.unpack(pack); err == nil {
		err = c.decode(plumbing.NewHash(hash), &commit)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.top = commit.TreeHash
	return c, nil
}

// Close frees the commit's space on disk. Its folders can then no longer be read.
func (c *Commit) Close() { c.objects.file.Close() }

func (c *Commit) decode(hash plumbing.Hash, into object.Object) error {
	stored, found := c.objects.byHash[hash]
	if !found || stored.kind != into.Type() {
		return refuse("%s is no %s, or the server has left it out", hash, into.Type())
	}
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(stored.kind)
	if _, err := io.Copy(encoded, c.objects.content(stored)); err != nil {
		return err
	}
	if into.Decode(encoded) != nil {
		return refuse("the %s %s is damaged; check the repository with git fsck", into.Type(), hash)
	}
	return nil
}

func (c *Commit) tree(hash plumbing.Hash) (*object.Tree, error) {
	if c.trees[hash] == nil {
		tree := &object.Tree{}
		if err := c.decode(hash, tree); err != nil {
			return nil, err
		}
		c.trees[hash] = tree
	}
	return c.trees[hash], nil
}

func (c *Commit) blob(hash plumbing.Hash) (*io.SectionReader, error) {
	stored, found := c.objects.byHash[hash]
	if !found || stored.kind != plumbing.BlobObject {
		return nil, refuse("the server has left out the file %s", hash)
	}
	return c.objects.content(stored), nil
}

// find returns the entry at a clean path below a tree. It stops early at a link or a submodule, and returns the rest of the path.
func (c *Commit) find(top plumbing.Hash, name string) (entry object.TreeEntry, rest string, err error) {
	entry = object.TreeEntry{Mode: filemode.Dir, Hash: top}
	for rest = name; rest != "" && entry.Mode == filemode.Dir; {
		tree, err := c.tree(entry.Hash)
		if err != nil {
			return entry, "", err
		}
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		found, err := tree.FindEntry(step)
		if err != nil {
			return entry, "", fs.ErrNotExist
		}
		entry = *found
	}
	return entry, rest, nil
}

// findFile returns the ordinary file that a path below a tree leads to. It follows links as long as they stay below that tree.
func (c *Commit) findFile(top plumbing.Hash, name string) (object.TreeEntry, error) {
	const maxLinks, maxTarget = 8, 4096
	for range maxLinks {
		entry, rest, err := c.find(top, name)
		if err != nil {
			return entry, err
		} else if entry.Mode != filemode.Symlink {
			if rest == "" && entry.Mode.IsFile() {
				return entry, nil
			}
			break
		}
		content, err := c.blob(entry.Hash)
		if err != nil {
			return entry, err
		}
		target, err := io.ReadAll(io.LimitReader(content, maxTarget))
		if err != nil {
			return entry, err
		}
		link := path.Clean(strings.TrimSuffix(name, rest))
		if name = path.Join(path.Dir(link), string(target), rest); path.IsAbs(string(target)) || !fs.ValidPath(name) {
			break
		}
	}
	return object.TreeEntry{}, fs.ErrNotExist
}
