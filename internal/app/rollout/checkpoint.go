package rollout

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

// maxSavedMessage keeps a checkpoint small, whatever the length of the history.
const maxSavedMessage = 256

// Checkpoint is the part of status that a restore needs. Backups drop status, so it is kept in an annotation of the app.
// Whoever can edit the app can write one, so it only ever chooses among the app's own revisions and objects.
type Checkpoint struct {
	// App is <namespace>/<name>, so that a copy of the manifest is a new app.
	App string    `json:"app"`
	UID types.UID `json:"uid"`

	Stable    *SavedRelease             `json:"stable,omitempty"`
	Candidate *SavedRelease             `json:"candidate,omitempty"`
	Previous  *v1alpha1.Previous        `json:"previous,omitempty"`
	Rejection *v1alpha1.Rejection       `json:"rejection,omitempty"`
	Rollback  *v1alpha1.Rollback        `json:"rollback,omitempty"`
	Requests  []v1alpha1.HandledRequest `json:"requests,omitempty"`

	History map[string]v1alpha1.FunctionRevisionStatus `json:"history,omitempty"`
	// Builds names the Packages that hold a build's output.
	Builds []string `json:"builds,omitempty"`
}

// SavedRelease is a release in a Checkpoint.
type SavedRelease struct {
	Revision string `json:"revision"`
	Instance string `json:"instance,omitempty"`
	// Makeup is a digest, and leaves out the inputs, whose resource versions no backup keeps.
	Makeup   string `json:"makeup,omitempty"`
	Step     int32  `json:"step,omitempty"`
	Promoted bool   `json:"promoted,omitempty"`
}

// CheckpointOf returns the checkpoint that an app was restored with, or nil if it was not restored.
func CheckpointOf(app *v1alpha1.FunctionApp) *Checkpoint {
	status := &app.Status
	if status.ObservedGeneration > 0 && !status.Restoring && app.Identity() == app.UID {
		return nil
	}
	var saved Checkpoint
	err := json.Unmarshal([]byte(app.Annotations[v1alpha1.CheckpointAnnotation]), &saved)
	if err != nil || saved.App != app.Namespace+"/"+app.Name || saved.UID == "" {
		return nil
	}
	for _, release := range saved.releases() {
		suffix, found := strings.CutPrefix(release.Instance, instancePrefix(app, release.Revision))
		if _, err := hex.DecodeString(suffix); !found || err != nil || len(suffix) != instanceSuffixLength {
			release.Instance = ""
		}
	}
	for name, record := range saved.History {
		// Without its checksum, an archive could be anyone's.
		if record.StoredCode != nil && record.StoredCode.SHA256 == "" {
			record.StoredCode = nil
			saved.History[name] = record
		}
	}
	return &saved
}

// String is the annotation's value.
func (c *Checkpoint) String() string {
	text, _ := json.Marshal(c) // It has only plain fields.
	return string(text)
}

// Names reports whether the checkpoint knows an instance, a revision or a build of this name.
func (c *Checkpoint) Names(name string) bool {
	_, isRevision := c.History[name]
	return isRevision || slices.Contains(c.Builds, name) || c.namesInstance(name)
}

func (c *Checkpoint) namesInstance(name string) bool {
	return name != "" && slices.ContainsFunc(c.releases(), func(release *SavedRelease) bool { return release.Instance == name })
}

// InstanceOf names the instance that served a revision, if any did. c may be nil.
func (c *Checkpoint) InstanceOf(revision string) string { return c.releaseOf(revision).Instance }

func (c *Checkpoint) releaseOf(revision string) SavedRelease {
	for _, release := range c.releases() {
		if release.Revision == revision {
			return *release
		}
	}
	return SavedRelease{}
}

func (c *Checkpoint) releases() []*SavedRelease {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc([]*SavedRelease{c.Stable, c.Candidate}, func(release *SavedRelease) bool { return release == nil })
}

// specRevision returns the revision that the spec named at the time of the backup.
func (c *Checkpoint) specRevision() string {
	switch {
	case c.Candidate != nil:
		return c.Candidate.Revision
	case c.Rejection != nil:
		return c.Rejection.Revision
	case c.Rollback != nil:
		return c.Rollback.InsteadOf
	case c.Stable != nil:
		return c.Stable.Revision
	}
	return ""
}

func makeupDigest(makeup v1alpha1.Makeup) string {
	makeup.Inputs = ""
	return kube.Digest(16, makeup)
}

// newCheckpoint returns the checkpoint of a decision, or nil. It leaves out
// what can be found again, so that an ordinary update changes it only once.
func newCheckpoint(s state, pruned []string) *Checkpoint {
	status := s.status
	if status.Restoring || status.Stable == nil && status.Rejection == nil {
		return nil
	}
	saved := &Checkpoint{
		App: s.App.Namespace + "/" + s.App.Name, UID: status.OriginalUID, Rollback: status.Rollback, History: historyToSave(s, pruned),
	}
	if status.Stable != nil {
		saved.Stable = saveRelease(s, status.Stable)
	}
	if c := status.Candidate; c != nil && (c.FunctionName != "" || c.Step > 0 || c.Promoted) {
		saved.Candidate = saveRelease(s, &c.Release)
		saved.Candidate.Step, saved.Candidate.Promoted = c.Step, c.Promoted
	}
	if previous := status.Previous; previous != nil {
		saved.Previous = &v1alpha1.Previous{Revision: previous.Revision, RolledBack: previous.RolledBack}
	}
	if saved.Rejection = status.Rejection.DeepCopy(); saved.Rejection != nil {
		saved.Rejection.Message = kube.Truncate(saved.Rejection.Message, 4*maxSavedMessage)
	}
	for _, handled := range status.Requests {
		handled.Message = ""
		saved.Requests = append(saved.Requests, handled)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Builds)) {
		if s.Builds[name].Stage == v1alpha1.BuildSucceeded {
			saved.Builds = append(saved.Builds, name)
		}
	}
	return saved
}

func saveRelease(s state, release *v1alpha1.Release) *SavedRelease {
	saved := &SavedRelease{Revision: release.Revision}
	if instance := s.instances().named(release.FunctionName); instance != nil {
		saved.Instance, saved.Makeup = instance.Name, makeupDigest(instance.Makeup)
	}
	return saved
}

func historyToSave(s state, pruned []string) map[string]v1alpha1.FunctionRevisionStatus {
	history := map[string]v1alpha1.FunctionRevisionStatus{}
	maps.Copy(history, s.Checkpoint.history()) // The rest of a backup may be yet to come.
	highest := highestNumber(s)
	for name, revision := range s.Revisions {
		record := revisionStatus(s, name, *revision.Status.DeepCopy())
		if record.Phase == v1alpha1.RevisionStable {
			record.PromotedAt = nil
		}
		if record.Failure != nil {
			record.Failure.Message = kube.Truncate(record.Failure.Message, maxSavedMessage)
		}
		if record.Number > 0 && (record.Phase != v1alpha1.RevisionCandidate || record.Number < highest || record.PromotedAt != nil) {
			record.Phase, record.Errors = "", nil
			history[name] = record
		}
	}
	for _, name := range pruned {
		delete(history, name)
	}
	return history
}

func (c *Checkpoint) history() map[string]v1alpha1.FunctionRevisionStatus {
	if c == nil {
		return nil
	}
	return c.History
}
