package git

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/gitserver"
)

func contentOf(t *testing.T, commit *Commit, path string) (gitserver.Files, error) {
	folder, err := commit.Folder(t.Context(), path)
	if err != nil {
		return nil, err
	}
	files := gitserver.Files{}
	for _, file := range folder.files {
		content, err := io.ReadAll(file.Open())
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		files[file.Name] = string(content)
	}
	return files, nil
}

func (f *fixture) head() *Commit {
	commit, err := f.fetch(f.overHTTPS(), "")
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred())
	return commit
}

func (f *fixture) folder(path string) *Folder {
	folder, err := f.head().Folder(f.t.Context(), path)
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred())
	return folder
}

func (f *fixture) link(name, target string) {
	name = filepath.Join(f.Dir, name)
	NewWithT(f.t).Expect(os.MkdirAll(filepath.Dir(name), 0o755)).To(Succeed())
	NewWithT(f.t).Expect(os.Symlink(target, name)).To(Succeed())
}

func (f *fixture) submodule(name string) {
	f.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+","+name)
}

func TestAFolderHasTheFilesThatPackWouldTake(t *testing.T) {
	f := newFixture(t)
	f.link("apps/shop/lib/same.py", "../main.py")
	f.link("apps/shop/node_modules", "/elsewhere")
	f.submodule("apps/shop/tests")
	f.Commit(gitserver.Files{
		".gitignore": "\ufeff*.log\r\n", "other.py": "", "apps/shop/.fnappignore": "tests/\r\n!.well-known\r\n", "apps/shop/functionapp.yaml": "",
		"apps/shop/main.py": "code\r\n", "apps/shop/.env": "", "apps/shop/a.log": "", "apps/shop/.well-known/id": "id", "apps/shop/lib/é x.py": "",
	})
	NewWithT(t).Expect(contentOf(t, f.head(), "apps/shop")).To(Equal(gitserver.Files{
		"main.py": "code\r\n", "lib/same.py": "code\r\n", "lib/é x.py": "", ".well-known/id": "id",
	}))
}

func TestOnlyTheFilesDecideTheDigest(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.Commit(gitserver.Files{"a/run.sh": "true", "b/run.sh": "true", "b/.env": "", "c/run.sh": "false"})
	const inEveryRelease = "sha256:e13a2923331c4fc2c0d336526b65da5b6273168f3707c68ce13c0c96bb88399f"
	g.Expect(f.folder("a").Digest).To(Equal(inEveryRelease))
	g.Expect(f.folder("b").Digest).To(Equal(inEveryRelease))
	g.Expect(f.folder("c").Digest).NotTo(Equal(inEveryRelease))

	g.Expect(os.Chmod(filepath.Join(f.Dir, "a/run.sh"), 0o755)).To(Succeed())
	f.Commit(nil)
	var packed bytes.Buffer
	g.Expect(f.folder("a").Digest).NotTo(Equal(inEveryRelease))
	g.Expect(f.folder("a").Pack(t.Context(), &packed)).To(Succeed())
	unpacked, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fs.ReadFile(unpacked, "run.sh")).To(BeEquivalentTo("true"))
	g.Expect(unpacked.File[0].Mode()).To(Equal(fs.FileMode(0o755)))
}

func TestWhatCannotBeDeployedIsNamed(t *testing.T) {
	f := newFixture(t)
	f.link("leaves/shared.py", "../file")
	f.link("absolute/hosts", "/file")
	f.link("loop/a", "a")
	f.link("folder/here", ".")
	f.link("linked", "lfs")
	f.submodule("sub/vendor")
	f.Commit(gitserver.Files{
		"file": "", "hidden/.env": "", "reserved/_functionapp.py": "", "rules/.gitignore": strings.Repeat("a\n", maxIgnoreBytes),
		"lfs/model.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
	})
	commit := f.head()
	for path, cause := range map[string]string{
		"missing": `no folder "missing"`, "file": `"file" in code.git.path is a file`, "linked/a": `"linked" in code.git.path is a file or a link`,
		"hidden": "no file that is not ignored", "reserved": "kept for the operator", "rules": "larger than the limit of 256 KiB",
		"sub": "vendor: this is a submodule", "sub/vendor/lib": `"sub/vendor" in code.git.path is a submodule`, "lfs": "model.bin: this is a pointer to a file in Git LFS",
		"leaves": "shared.py: this is a link", "absolute": "hosts: this is a link", "loop": "a: this is a link", "folder": "here: this is a link",
	} {
		_, err := commit.Folder(t.Context(), path)
		NewWithT(t).Expect(err).To(failWith(cause), path)
	}
}

func TestAPrivateKeyIsRefusedUnlessIncludedByName(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	acrossTwoPieces := strings.Repeat("\n", 1<<20-50) + string(f.Identity)
	f.Commit(gitserver.Files{"main.py": "", "tls.pem": acrossTwoPieces})
	g.Expect(f.folder("").Pack(t.Context(), io.Discard)).To(failWith("tls.pem: the file holds a private key"))
	f.Commit(gitserver.Files{".fnappignore": "!tls.pem"})
	g.Expect(f.folder("").Pack(t.Context(), io.Discard)).To(Succeed())
}

func TestFilesThatArriveAsDeltasAreWhole(t *testing.T) {
	f, noise, files := newFixture(t), archives.Noise(300_000), gitserver.Files{}
	for i := range 5 {
		files[fmt.Sprint("data-", i)] = noise[150_000+i:] + fmt.Sprint(i) + noise[:150_000]
	}
	f.Commit(files)
	got, err := contentOf(t, f.head(), "")
	NewWithT(t).Expect(archives.Sum(fmt.Append(nil, got)), err).To(Equal(archives.Sum(fmt.Append(nil, files))))
}

func TestFoldersThatAreAlikeCountEachTime(t *testing.T) {
	f := newFixture(t)
	entry := "100644 blob " + f.Pipe(strings.NewReader(""), "hash-object", "-w", "--stdin")
	var tree string
	for range 2 {
		var lines strings.Builder
		for i := range 250 {
			fmt.Fprintf(&lines, "%s\t%d\n", entry, i)
		}
		tree = f.Pipe(strings.NewReader(lines.String()), "mktree")
		entry = "040000 tree " + tree
	}
	f.Git("update-ref", "HEAD", f.Git("commit-tree", "-m", "Many", tree))
	f.Push()
	_, err := f.head().Folder(t.Context(), "")
	NewWithT(t).Expect(err).To(failWith("limit of 50000 files"))
}
