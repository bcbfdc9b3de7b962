package guard

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"strings"
	"time"
)

// FilePrefix starts the name of every file that a guard adds to a package.
const FilePrefix = "_functionapp"

const settingsFile = FilePrefix + ".json"

// settings is the content of the guard's settings file. Headers and replies are
// prepared here, so that no language has to repeat that code.
type settings struct {
	Config
	Headers map[string]string `json:"headers"`
	Replies map[string]reply  `json:"replies"`
}

type reply struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

// Refusal is the JSON body of a reply that a guard gives instead of the function.
type Refusal struct {
	// Error is Timeout, RequestTooLarge or NotLoaded.
	Error    string `json:"error"`
	App      string `json:"app"`
	Revision string `json:"revision"`
	Limit    string `json:"limit,omitempty"`
	Message  string `json:"message"`
}

// Files returns a guard's embedded sources, without their folders, and its settings.
func Files(sources fs.FS, c Config) map[string][]byte {
	files := read[[]byte](sources)
	maps.Copy(files, Settings(c))
	return files
}

// Settings returns the one file of Files that differs from app to app.
func Settings(c Config) map[string][]byte {
	return map[string][]byte{settingsFile: must(json.Marshal(c.settings()))}
}

// SourcesJSON returns a guard's embedded sources as one object, by file name.
func SourcesJSON(sources fs.FS) []byte { return must(json.Marshal(read[string](sources))) }

func read[Text string | []byte](sources fs.FS) map[string]Text {
	files := map[string]Text{}
	for _, name := range must(fs.Glob(sources, "*/"+FilePrefix+"*")) {
		files[path.Base(name)] = Text(must(fs.ReadFile(sources, name)))
	}
	return files
}

func (c Config) settings() settings {
	headers := map[string]string{RevisionHeader: headerText(c.Revision)}
	if c.Version != "" {
		headers[VersionHeader] = headerText(c.Version)
	}
	timeout := (time.Duration(c.TimeoutMillis) * time.Millisecond).String()
	size := fmt.Sprintf("%d bytes", c.MaxRequestBytes)
	return settings{Config: c, Headers: headers, Replies: map[string]reply{
		"timeout": c.refusal(http.StatusGatewayTimeout, "Timeout", timeout,
			"did not answer within its timeout of "+timeout),
		"tooLarge": c.refusal(http.StatusRequestEntityTooLarge, "RequestTooLarge", size,
			"takes request bodies up to its maxRequestBody of "+size),
		"notLoaded": c.refusal(http.StatusServiceUnavailable, "NotLoaded", "",
			"could not load its code; the pod's log says why"),
	}}
}

func (c Config) refusal(status int, kind, limit, predicate string) reply {
	body := Refusal{Error: kind, App: c.App, Revision: c.Revision, Limit: limit, Message: c.App + " " + predicate}
	return reply{Status: status, Body: string(must(json.Marshal(body))) + "\n"}
}

// headerText percent-encodes every byte that is not printable ASCII.
func headerText(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// must is for reading embedded files and marshalling plain structs, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
