package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// settings is what the operator tells the guard.
var settings struct {
	Revision, Entrypoint, ProbeToken string

	TimeoutMillis, LoadTimeoutMillis, ReplyHoldMillis millis
	Pooled                                            bool
	MaxRequestBytes                                   int64

	Env, Links         map[string]string
	EnvDirs, SecretEnv []string

	Headers map[string]string
	Replies map[string]struct {
		Status int
		Body   string
	}
}

type millis int64

func (m millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }

func readSettings() {
	content, err := readPackageFile("_functionapp.json")
	if err == nil {
		err = json.Unmarshal(content, &settings)
	}
	if err != nil {
		panic("functionapp: the package's settings cannot be read: " + err.Error())
	}
}

// furnish gives a pod from a pool the variables and files that a pod of the app's own starts with.
func furnish() error {
	var errs []error
	for name, value := range settings.Env {
		errs = append(errs, setVariable(name, value))
	}
	for _, dir := range settings.EnvDirs {
		entries, err := os.ReadDir(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		for _, entry := range entries {
			value, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			errs = append(errs, err, setVariable(entry.Name(), string(value)))
		}
	}
	for path, target := range settings.Links {
		if _, err := os.Lstat(path); err != nil {
			errs = append(errs, os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path))
		}
	}
	return errors.Join(errs...)
}

func setVariable(name, value string) error {
	if err := os.Setenv(name, value); err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	return nil
}
