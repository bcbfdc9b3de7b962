package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/test/archives"
)

type file = archives.File

var formats = map[string]func(...file) []byte{"zip": archives.Zip, "tar.gz": archives.TarGz}

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

func repacked(t *testing.T, content []byte, entrypoint string) *zip.Reader {
	t.Helper()
	g := NewWithT(t)
	var out bytes.Buffer
	_, failure, err := Repack(t.Context(), sectionOf(content), entrypoint, &out)
	g.Expect(failure, err).To(BeNil())
	code, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	g.Expect(err).NotTo(HaveOccurred())
	return code
}

func expectRefusal(t *testing.T, content []byte, cause string) {
	t.Helper()
	_, failure, err := Repack(t.Context(), sectionOf(content), "", io.Discard)
	NewWithT(t).Expect(failure, err).To(And(HaveField("Reason", v1alpha1.ReasonInvalidSource), HaveField("Message", ContainSubstring(cause))))
}

func named(names ...string) (files []file) {
	for _, name := range names {
		files = append(files, file{Name: name})
	}
	return files
}

func TestFilesKeepTheirContentAndStayExecutable(t *testing.T) {
	for format, pack := range formats {
		t.Run(format, func(t *testing.T) {
			g, data := NewWithT(t), archives.Noise(200_000)
			code := repacked(t, pack(file{Name: "données/é.bin", Text: data, Mode: 0o600}, file{Name: "run", Text: "x", Mode: 0o700 | fs.ModeSetuid}), "")
			g.Expect(fs.ReadFile(code, "données/é.bin")).To(BeEquivalentTo(data))
			g.Expect(fs.Stat(code, "données/é.bin")).To(HaveField("Mode()", fs.FileMode(0o644)))
			g.Expect(fs.Stat(code, "run")).To(HaveField("Mode()", fs.FileMode(0o755)))
		})
	}
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		name, entrypoint string
		packed, want     []string
	}{
		{"flat", "", []string{"main.py", "lib/a.py"}, []string{"main.py", "lib/a.py"}},
		{"one file", "", []string{"main.py"}, []string{"main.py"}},
		{"tar -C dir .", "", []string{"./", "./main.py"}, []string{"main.py"}},
		{"a forge's download", "main.main", []string{"shop-1.2/", "shop-1.2/main.py", "shop-1.2/lib/a.py"}, []string{"main.py", "lib/a.py"}},
		{"only one level goes", "", []string{"shop/src/a.py"}, []string{"src/a.py"}},
		{"two folders", "", []string{"a/x.py", "ab/y.py"}, []string{"a/x.py", "ab/y.py"}},
		{"the Finder's", "", []string{"shop/main.py", "shop/.DS_Store", "__MACOSX/shop/._main.py", "._shop"}, []string{"main.py"}},
		{"a package", "shop.main.handler", []string{"shop/main.py"}, []string{"shop/main.py"}},
		{"a path", "./src/index.js", []string{"src/index.js"}, []string{"src/index.js"}},
		{"a folder named after its module", "shop.handler", []string{"shop/shop.py"}, []string{"shop.py"}},
	} {
		for format, pack := range formats {
			t.Run(c.name+"/"+format, func(t *testing.T) {
				var names []string
				for _, entry := range repacked(t, pack(named(c.packed...)...), c.entrypoint).File {
					names = append(names, entry.Name)
				}
				NewWithT(t).Expect(names).To(Equal(append(c.want, markFile)))
			})
		}
	}
}

func TestAZipFromWindows(t *testing.T) {
	code := repacked(t, archives.Zip(named(`shop\lib\`, `shop\main.py`, `shop\lib\a.py`)...), "")
	NewWithT(t).Expect(fs.Glob(code, "*/*")).To(ConsistOf("lib/a.py"))
	expectRefusal(t, archives.Zip(named(`..\main.py`)...), "leaves the package")
}

func TestRefusedMembers(t *testing.T) {
	for cause, files := range map[string][]file{
		`"../main.py" leaves the package`:     named("a.py", "../main.py"),
		`"a/../../b" leaves the package`:      named("a/../../b"),
		`"/main.py" leaves the package`:       named("/main.py"),
		`"../out/" leaves the package`:        named("a.py", "../out/"),
		`"../.DS_Store" leaves the package`:   named("a.py", "../.DS_Store"),
		`"lib" in the archive is a link`:      {{Name: "main.py"}, {Name: "lib", Text: "../lib", Mode: fs.ModeSymlink | 0o777}},
		"name the same file":                  named("a.py", "a.py"),
		"is both a file and the folder":       named("a", "a/b"),
		"is kept for the operator's own file": named("shop/_functionapp.json"),
		"holds no file":                       named("shop/"),
	} {
		for format, pack := range formats {
			t.Run(cause+"/"+format, func(t *testing.T) { expectRefusal(t, pack(files...), cause) })
		}
	}
}

// claiming returns a zip of one file, with a field of its entry in the table of contents replaced.
func claiming(offset int, value uint32) []byte {
	content := archives.Zip(file{Name: "data", Zeros: 1 << 20})
	binary.LittleEndian.PutUint32(content[bytes.LastIndex(content, []byte("PK\x01\x02"))+offset:], value)
	return content
}

func TestBombs(t *testing.T) {
	const unpackedSize = 24
	expectRefusal(t, claiming(unpackedSize, MaxUnpackedBytes+1), "more than the limit of 512 MiB")
	expectRefusal(t, claiming(unpackedSize, 100), "damaged")
	expectRefusal(t, archives.TarGz(file{Name: "a", Text: "x"}, file{Name: "b", Zeros: MaxUnpackedBytes}), "more than the limit of 512 MiB")

	many := make([]file, MaxEntries+1)
	for i := range many {
		many[i].Name = fmt.Sprint(i, "/")
	}
	for _, pack := range formats {
		expectRefusal(t, pack(many...), "more than the limit of 50000 files")
	}
	long := make([]file, 300)
	for i := range long {
		long[i].Name = fmt.Sprintf("%050000d/", i)
	}
	expectRefusal(t, archives.Zip(long...), "more than the limit of 50000 files")
}

func TestWhatIsNotASoundArchive(t *testing.T) {
	const flagsAndMethod, crc = 8, 16
	expectRefusal(t, nil, "neither a zip nor a tar.gz")
	expectRefusal(t, []byte("def main(): pass"), "neither a zip nor a tar.gz")
	expectRefusal(t, claiming(flagsAndMethod, 1), "is encrypted")
	expectRefusal(t, claiming(flagsAndMethod, 12<<16), "method 12")
	expectRefusal(t, claiming(crc, 1), "damaged")
	for _, pack := range formats {
		expectRefusal(t, pack(file{Name: "data", Text: archives.Noise(9000)})[:5000], "damaged")
	}
}

func TestAnInterruptionIsNotBlamedOnTheArchive(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, failure, err := Repack(ctx, sectionOf(archives.Zip(named("a")...)), "", io.Discard)
	NewWithT(t).Expect(failure).To(BeNil())
	NewWithT(t).Expect(err).To(MatchError(context.Canceled))
}

func TestTheSampleHoldsSourceAlone(t *testing.T) {
	g, python := NewWithT(t), []string{".py"}
	code := repacked(t, archives.Zip(file{Name: "main.py", Text: "x"}, file{Name: "model", Zeros: 2 * source.MaxBytes}), "")
	g.Expect(Sample(code, python)).To(Equal(source.Files{"main.py": []byte("x"), "model": nil}))
	g.Expect(Sample(repacked(t, archives.Zip(file{Name: "main.py", Zeros: source.MaxBytes + 1}), ""), python)).To(BeNil())
}

func TestTheSampleTakesAsManyFilesAsASpecDoes(t *testing.T) {
	g := NewWithT(t)
	var files []file
	for i := range source.MaxFiles + 1 {
		files = append(files, file{Name: strconv.Itoa(i)})
	}
	g.Expect(Sample(repacked(t, archives.Zip(files[1:]...), ""), nil)).To(HaveLen(source.MaxFiles))
	g.Expect(Sample(repacked(t, archives.Zip(files...), ""), nil)).To(BeNil())
}
