package cli

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/cli/watcher"
)

func TestOnlyWhatIsPackedCountsAsASave(t *testing.T) {
	t.Parallel()
	g, folder := NewWithT(t), filepath.Join(t.TempDir(), "hello")
	g.SetDefaultEventuallyTimeout(time.Minute)
	write := func(name, content string) {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644)).To(Succeed())
	}
	write(".gitignore", "*.tmp")
	write("output.log", "")
	output, err := os.Stat(filepath.Join(folder, "output.log"))
	g.Expect(err).NotTo(HaveOccurred())
	saves, ended := make(chan string, 100), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		ended <- watcher.Watcher{Folder: folder, Outputs: []fs.FileInfo{output}}.Run(ctx, func(context.Context) error {
			content, _ := os.ReadFile(filepath.Join(folder, "main.py"))
			saves <- string(content)
			return nil
		})
	}()
	g.Eventually(saves).Should(Receive())

	for _, ignored := range []string{"a.tmp", ".main.py.swp", "node_modules/a/index.js", ".git/index", "empty/b.tmp", "output.log"} {
		write(ignored, "changed")
	}
	g.Consistently(saves, 300*time.Millisecond).ShouldNot(Receive())
	write("main.py", "one")
	g.Eventually(saves).Should(Receive(Equal("one")))

	g.Expect(os.RemoveAll(folder)).To(Succeed())
	g.Eventually(saves).Should(Receive(BeEmpty()))
	write("main.py", "two")
	g.Eventually(saves).Should(Receive(Equal("two")), "a folder may be replaced, as by a checkout")
	stop()
	g.Eventually(ended).Should(Receive(Succeed()))
}
