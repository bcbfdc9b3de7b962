// Package watcher repeats work whenever an app's folder is saved.
package watcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"functionapp.dev/operator/internal/cli/pack"
)

const (
	// settleTime lets an editor finish a save, which may take several writes and renames.
	settleTime = 30 * time.Millisecond
	// pollPeriod is the pace while no events can be had, as when the folder is gone or the system is out of watches.
	pollPeriod = time.Second
)

// Watcher follows the files that pack would read in a folder.
type Watcher struct {
	Folder string
	// Files are followed too, wherever they are.
	Files []string
	// Outputs are those of pack.Options.
	Outputs []fs.FileInfo
}

// ErrSaved is the cause with which a save ends the work on the last one.
var ErrSaved = errors.New("the folder has changed")

// CheckFolder refuses a name that is no folder's, for which no save would ever come.
func CheckFolder(name string) error {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is no folder; name the one that holds the code, or make one with kubectl fnapp new", name)
	}
	return nil
}

// Run calls work at once, and again after each save. A save ends the context of the last call, and waits for it to return.
// Run returns when ctx ends, or with the first error of work.
func (w Watcher) Run(ctx context.Context, work func(context.Context) error) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("the folder cannot be watched: %w; close other programs that watch files, or raise fs.inotify.max_user_instances", err)
	}
	defer events.Close()
	ctx, fail := context.WithCancel(ctx)
	defer fail()

	for current := w.scan(events); ctx.Err() == nil; {
		working, supersede := context.WithCancelCause(ctx)
		result := make(chan error, 1)
		go func() {
			err := work(working)
			if result <- err; err != nil {
				fail()
			}
		}()
		current = w.awaitChange(ctx, events, current)
		supersede(ErrSaved)
		if err := <-result; err != nil {
			return err
		}
	}
	return nil
}

// awaitChange returns when the files differ from last, or ctx ends. An event is only a reason to look, since most are about ignored files.
func (w Watcher) awaitChange(ctx context.Context, events *fsnotify.Watcher, last snapshot) snapshot {
	var due <-chan time.Time
	var settling bool
	for {
		if due == nil && !last.watched {
			due = time.After(pollPeriod)
		}
		select {
		case <-ctx.Done():
			return last
		case <-due:
			current := w.scan(events)
			if !maps.EqualFunc(current.files, last.files, unchanged) {
				return current
			}
			last, due, settling = current, nil, false
			continue
		case <-events.Events:
		case <-events.Errors: // Events were lost.
		}
		if !settling {
			due, settling = time.After(settleTime), true
		}
	}
}

type snapshot struct {
	files map[string]fs.FileInfo
	// watched says that every change will bring an event.
	watched bool
}

// scan watches each folder before it reads it, so that no change falls between the two.
func (w Watcher) scan(events *fsnotify.Watcher) snapshot {
	s := snapshot{files: map[string]fs.FileInfo{}, watched: true}
	check := func(err error) { s.watched = s.watched && err == nil }
	check(pack.Walk(w.Folder, w.Outputs, func(name string, info fs.FileInfo) {
		if path := filepath.Join(w.Folder, name); info.IsDir() {
			check(events.Add(path))
		} else {
			s.files[path] = info
		}
	}))
	for _, path := range w.Files {
		// The watch of a file would end when an editor replaces it.
		check(events.Add(filepath.Dir(path)))
		if target, err := filepath.EvalSymlinks(path); err == nil {
			check(events.Add(filepath.Dir(target)))
		}
		if info, err := os.Stat(path); err == nil {
			s.files[path] = info
		}
	}
	return s
}

func unchanged(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}
