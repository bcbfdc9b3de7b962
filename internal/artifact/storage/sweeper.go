package storage

import (
	"archive/zip"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/go-logr/logr"

	"functionapp.dev/operator/internal/artifact/scratch"
	"functionapp.dev/operator/internal/guard"
)

// unusedSweeps is how many sweeps in a row must find an archive unused before it is
// deleted. A new upload is unused until its Package is created.
const unusedSweeps = 3

// Sweeper is the garbage collector of the operator's archives. It also finds those that are lost. It recognizes an
// archive as the operator's by the files in it, so it keeps no records that a crash could lose.
type Sweeper struct {
	Client *Client
	// Ours returns the archives that apps' objects name. It reads from the cache.
	Ours func(context.Context) ([]fv1.Archive, error)
	// All returns the archives that any object names. It reads from the API server.
	All func(context.Context) ([]fv1.Archive, error)

	// unused counts sweeps by ID; foreign holds the IDs that are someone else's.
	unused  map[string]int
	foreign map[string]bool
}

// Sweep runs once. It returns the archives in use that are lost, and those that were lost and are back.
func (s *Sweeper) Sweep(ctx context.Context) (lost []fv1.Archive, err error) {
	named, err := s.Ours(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := s.Client.List(ctx)
	if err != nil {
		return nil, err
	}
	ours, stored := byID(named), byID(listed)
	s.Client.forgetLosses(ours)
	for id, archive := range ours {
		wasLost := s.Client.Lost(archive)
		if _, found := stored[id]; found && !wasLost {
			continue
		}
		if exists, err := s.Client.Probe(ctx, "", archive); err != nil {
			return lost, err
		} else if !exists || wasLost {
			lost = append(lost, archive)
		}
	}
	s.countUnused(stored, ours)
	return lost, s.remove(ctx, s.overdue(stored))
}

// countUnused counts this sweep for each stored archive that is unused, and forgets the archives that are gone.
func (s *Sweeper) countUnused(stored, ours map[string]fv1.Archive) {
	unused, foreign := map[string]int{}, map[string]bool{}
	for id := range stored {
		switch _, named := ours[id]; {
		case named:
		case s.foreign[id]:
			foreign[id] = true
		default:
			unused[id] = s.unused[id] + 1
		}
	}
	s.unused, s.foreign = unused, foreign
}

// overdue returns the archives that have been unused for long enough to be deleted.
func (s *Sweeper) overdue(stored map[string]fv1.Archive) (overdue []fv1.Archive) {
	for _, id := range slices.Sorted(maps.Keys(s.unused)) {
		if s.unused[id] >= unusedSweeps {
			overdue = append(overdue, stored[id])
		}
	}
	return overdue
}

func (s *Sweeper) remove(ctx context.Context, overdue []fv1.Archive) error {
	if len(overdue) == 0 {
		return nil
	}
	all, err := s.All(ctx)
	if err != nil {
		return err
	}
	named := byID(all)
	for _, archive := range overdue {
		id := ID(archive)
		if _, s.foreign[id] = named[id]; s.foreign[id] {
			continue
		}
		switch made, unread := s.madeByOperator(ctx, archive); {
		case unread != nil:
			err = errors.Join(err, unread)
		case made:
			logr.FromContextOrDiscard(ctx).Info("Deleting an archive that nothing needs", "id", id)
			err = errors.Join(err, s.Client.Delete(ctx, "", archive))
		default:
			s.foreign[id] = true
		}
	}
	return err
}

func (s *Sweeper) madeByOperator(ctx context.Context, archive fv1.Archive) (bool, error) {
	file, err := scratch.New()
	if err != nil {
		return false, err
	}
	defer file.Close()
	if err := s.Client.Download(ctx, "", archive, file); err != nil {
		return false, err
	}
	content, notZip := scratch.OpenZip(file.Content(), maxIndexBytes)
	return notZip == nil && slices.ContainsFunc(content.File, func(entry *zip.File) bool {
		return strings.HasPrefix(entry.Name, guard.FilePrefix)
	}), nil
}

func byID(archives []fv1.Archive) map[string]fv1.Archive {
	found := map[string]fv1.Archive{}
	for _, archive := range archives {
		if id := ID(archive); id != "" {
			found[id] = archive
		}
	}
	return found
}
