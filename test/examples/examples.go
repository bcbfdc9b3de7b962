// Package examples reads the services in examples/services, and checks what they have in common.
package examples

import (
	"bufio"
	"context"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	. "github.com/onsi/gomega"
	"golang.org/x/net/websocket"

	"functionapp.dev/operator/test/load"
)

// Files returns an example's code. What lists its dependencies is left out, since tests take those from an image or a toolset.
func Files(g Gomega, name string) map[string]string {
	_, here, _, _ := runtime.Caller(0)
	folder, files := os.DirFS(filepath.Join(filepath.Dir(here), "../../examples/services", name)), map[string]string{}
	g.Expect(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains([]string{"functionapp.yaml", "requirements.txt", "pyproject.toml", "package.json"}, path) {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	})).To(Succeed())
	return files
}

// Greet is the JSON POST that every example takes.
func Greet(base string) load.Request {
	return load.Request{URL: base + "/greet", Body: `{"name": "Ada"}`, Header: http.Header{"Content-Type": {"application/json"}}}
}

// ExpectRoutes calls each route of an example whose public path is prefix. call takes requests whose URL is the path below that.
func ExpectRoutes(g Gomega, prefix string, call func(load.Request) load.Answer) {
	g.Expect(call(load.Request{URL: "/"}).Body).To(HavePrefix("Hello from "))
	g.Expect(call(load.Request{URL: "/healthz"}).Body).To(Equal("ok"))
	g.Expect(call(load.Request{URL: "/nowhere"}).Status).To(Equal(http.StatusNotFound))
	g.Expect(call(Greet("")).Body).To(MatchJSON(`{"greeting": "Hello, Ada"}`))
	redirect := call(load.Request{URL: "/status"})
	g.Expect(redirect.Status).To(BeElementOf(http.StatusFound, http.StatusTemporaryRedirect))
	g.Expect(url.Parse(redirect.Header.Get("Location"))).To(HaveField("Path", prefix+"/healthz"))
}

// Socket is a WebSocket to an example's /echo.
type Socket struct{ *websocket.Conn }

// OpenSocket takes the app's address, which starts with http.
func OpenSocket(g Gomega, base string) Socket {
	connection, err := websocket.Dial("ws"+base[len("http"):]+"/echo", "", base)
	g.Expect(err).NotTo(HaveOccurred())
	return Socket{connection}
}

// Echo sends a message, and returns the next that arrives.
func (s Socket) Echo(message string) (answer string, err error) {
	if err = websocket.Message.Send(s.Conn, message); err == nil {
		err = websocket.Message.Receive(s.Conn, &answer)
	}
	return answer, err
}

// OpenEvents returns the lines of an event stream, which lasts until ctx ends.
func OpenEvents(ctx context.Context, g Gomega, address string) *bufio.Reader {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	g.Expect(err).NotTo(HaveOccurred())
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The end of ctx closes it.
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(response.Header.Get("Content-Type")).To(HavePrefix("text/event-stream"))
	return bufio.NewReader(response.Body)
}
