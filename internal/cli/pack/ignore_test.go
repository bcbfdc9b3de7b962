package pack

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestCredentialsAndClutterStayOutUnlessAskedFor(t *testing.T) {
	files := tree{
		"main.py": python, "build/out.py": "", ".well-known/id": "", "lib/venv/a.py": "",
		".env": "", ".git/HEAD": "", "main.py~": "", "__pycache__/a.pyc": "", "venv/a.py": "", "lib/node_modules/a.js": "", "tests/a.py": "",
		".gitignore": "build/\n!.env\n", IgnoreFile: inUTF16(withCRLF("# Ours\n!build/\n!.well-known\n!.git\ntests \n")),
	}
	app := packFolder(t, files.write(t), Options{})
	NewWithT(t).Expect(names(app.files)).To(Equal([]string{".well-known/id", "build/out.py", "lib/venv/a.py", "main.py"}))
	NewWithT(t).Expect(app.notes).To(Equal([]string{
		"Left out by .fnappignore: tests", "Left out by the built-in rules: .env, __pycache__, lib/node_modules, main.py~, venv",
	}))
}

func TestGitignoreMeansWhatItMeansToGit(t *testing.T) {
	files := tree{
		"../.gitignore":  "*.log\n/My App/top.txt\n/main.py\nMy App/deep/**/z\n",
		".gitignore":     "\ufeff" + withCRLF("!keep.log\n/anchored\nfolder/\ndocs/*.md\nall/**\n!all/kept\nshut/\n!shut/kept\n{a,b}\n\\!bang\nn[0-9]?\nm[!a]\nspace\\ \n**/gen/out\n[\n"),
		"sub/.gitignore": "!*.log\n/local\n",
	}
	for name := range strings.SplitSeq("main.py,a.log,keep.log,sub/b.log,top.txt,sub/top.txt,anchored,sub/anchored,folder/a,sub/folder,docs/a.md,docs/in/a.md,"+
		"sub/docs/a.md,all/a,all/kept,shut/kept,a,!bang,n12,n1,ma,mb,space ,x/gen/out,gen/out/a,local,sub/local,deep/z,deep/1/2/z,[", ",") {
		files[name] = python
	}
	files["{a,b}"] = python
	g, folder := NewWithT(t), files.write(t)
	git := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "git", args...)
		command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		printed, err := command.Output()
		g.Expect(err).NotTo(HaveOccurred())
		return string(printed)
	}
	git("init", filepath.Dir(folder))
	tracked := strings.FieldsFunc(git("ls-files", "-z", "--others", "--exclude-standard", "--exclude=.gitignore"), func(r rune) bool { return r == 0 })
	g.Expect(len(tracked)).To(BeNumerically("~", len(files)/2, 5))
	g.Expect(names(packFolder(t, folder, Options{}).files)).To(Equal(tracked))
}
