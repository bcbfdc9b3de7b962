package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/spool"
	"functionapp.dev/operator/internal/guard/worker"
)

const (
	// minSpoolBytes is the least that the bodies of all calls may take on disk.
	minSpoolBytes = 512 << 20
	// namespaceFile is where Fission gives each pod its namespace's name.
	namespaceFile = "/etc/podinfo/namespace"
)

// app is what a specialized guard serves.
type app struct {
	guard.Config
	// headers go on every reply.
	headers http.Header
	spool   *spool.Spool
}

// specialize says yes before the code has loaded, and also if it cannot: Fission would retry for minutes, and hide the cause.
func (s *server) specialize(w http.ResponseWriter) {
	s.specializing.Lock()
	defer s.specializing.Unlock()
	if app := s.app.Load(); app != nil {
		if app.Pooled {
			http.Error(w, "this pod already runs a function", http.StatusConflict)
		}
	} else if err := s.load(); err != nil {
		s.Log.Printf("%v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (s *server) specializedFile() string { return filepath.Join(s.Home, "specialized") }

// load starts to load the package that the fetcher has unpacked.
func (s *server) load() error {
	var config guard.Config
	content, err := os.ReadFile(filepath.Join(s.CodeDir, guard.ConfigFile))
	if err == nil {
		err = json.Unmarshal(content, &config)
	}
	if err != nil {
		return fmt.Errorf("the package was not made by the FunctionApp operator: %w", err)
	}
	variables, err := readVariables(config)
	s.Log.Hide(s.secrets(config, variables))
	if err = errors.Join(err, makeLinks(config.Links), os.WriteFile(s.specializedFile(), nil, 0o600)); err != nil {
		s.pool.Fail(fmt.Sprintf("the app's variables and files cannot be set up: %v", err))
	} else {
		s.pool.Load(worker.App{Config: config, CodeDir: s.CodeDir, Variables: asEnviron(variables)})
	}

	headers := http.Header{guard.RevisionHeader: {headerText(config.Revision)}}
	if config.Version != "" {
		headers[guard.VersionHeader] = []string{headerText(config.Version)}
	}
	s.app.Store(&app{Config: config, headers: headers, spool: spool.New(s.runDir(), max(minSpoolBytes, 4*config.MaxRequestBytes))})
	return nil
}

// readVariables returns the variables that a pod from a pool lacks.
func readVariables(config guard.Config) (map[string]string, error) {
	variables := map[string]string{}
	maps.Copy(variables, config.Env)
	for _, dir := range config.EnvDirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return variables, err
		}
		for _, entry := range entries {
			value, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return variables, err
			}
			variables[entry.Name()] = string(value)
		}
	}
	for name, value := range variables {
		if strings.ContainsRune(value, 0) {
			return variables, fmt.Errorf("the value of %s holds a zero byte, which no variable can; mount it as a file", name)
		}
	}
	return variables, nil
}

func asEnviron(variables map[string]string) (environ []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environ = append(environ, name+"="+variables[name])
	}
	return environ
}

func makeLinks(links map[string]string) error {
	for link, target := range links {
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			return err
		}
		if err := os.Symlink(target, link); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// secrets returns the values to redact. What the guard cannot read, the code cannot quote.
func (s *server) secrets(config guard.Config, variables map[string]string) (values [][]byte) {
	for _, name := range config.SecretEnv {
		values = append(values, []byte(variables[name]), []byte(os.Getenv(name)))
	}
	collect := func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains(config.PublicDirs, path) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			values = append(values, content)
		}
		return nil
	}
	for _, root := range append([]string{s.SecretsDir}, config.SecretMounts...) {
		_ = filepath.WalkDir(root, collect)
	}
	return values
}

// shareSecretsDir makes the folder into which the fetcher of a pool's pod will write. The fetcher would keep
// other users out. This way its files belong to the guard's group, and the guard can add its links.
func (s *server) shareSecretsDir() {
	if namespace, err := os.ReadFile(namespaceFile); err == nil {
		if dir := filepath.Join(s.SecretsDir, string(namespace)); os.Mkdir(dir, 0o700) == nil {
			// If this fails, so does the load, which says why.
			_ = errors.Join(os.Chown(dir, -1, os.Getgid()), os.Chmod(dir, fs.ModeSetgid|0o777))
		}
	}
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
