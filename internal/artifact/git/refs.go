package git

import (
	"bufio"
	"cmp"
	"io"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube/statuserr"
)

const (
	// maxAdvertisementBytes has room for about a million refs, and maxRefsKept for all that apps may ask for.
	maxAdvertisementBytes, maxRefsKept = 64 << 20, 30_000
)

var (
	fullHash  = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)
	shortHash = regexp.MustCompile(`^[0-9a-fA-F]{4,39}$`)
)

// Refs are some of a repository's refs.
type Refs struct {
	targets      map[string]target
	capabilities *capability.List
}

// target is what a ref points to. The two differ for an annotated tag.
type target struct{ object, commit string }

// Commit returns the hash of the commit that a branch, tag or commit names.
func (r Refs) Commit(ref string) (string, error) {
	if fullHash.MatchString(ref) {
		return strings.ToLower(ref), nil
	}
	for _, name := range candidates(ref) {
		if found, exists := r.targets[name]; exists {
			return found.commit, nil
		}
	}
	cure := "push it, or correct code.git.ref"
	if shortHash.MatchString(ref) {
		cure = "to name a commit, give all its 40 digits"
	} else if branch := r.defaultBranch(); branch != "" && ref != "" {
		cure += ", perhaps to " + branch
	}
	if ref == "" {
		return "", statuserr.Newf(v1alpha1.ReasonFetchFailed, "the repository has no default branch; push one, or set code.git.ref")
	}
	return "", statuserr.Newf(v1alpha1.ReasonFetchFailed, "the repository has no branch or tag %q; %s", ref, cure)
}

// candidates returns the full names that a ref may stand for. A branch comes first, so that no tag can take its place.
func candidates(ref string) []string {
	switch {
	case fullHash.MatchString(ref):
		return nil
	case ref == "" || ref == "HEAD" || strings.HasPrefix(ref, "refs/"):
		return []string{cmp.Or(ref, "HEAD")}
	}
	return []string{"refs/heads/" + ref, "refs/tags/" + ref}
}

func fullNames(refs []string) map[string]bool {
	names := map[string]bool{}
	for _, ref := range refs {
		for _, name := range candidates(ref) {
			names[name] = true
		}
	}
	return names
}

func (r Refs) defaultBranch() string {
	for _, symref := range r.capabilities.Get(capability.SymRef) {
		if branch, found := strings.CutPrefix(symref, "HEAD:refs/heads/"); found && len(branch) < 100 {
			return branch
		}
	}
	return ""
}

// listRefs reads the server's list of refs, and keeps only some, since a forge has one for every pull request.
func listRefs(server connection, keep func(name, commit string) bool) (Refs, error) {
	advertisement, err := server.advertisement()
	if err != nil {
		return Refs{}, err
	}
	refs := Refs{targets: map[string]target{}, capabilities: capability.NewList()}
	// The server says nothing after the list until it is asked, so the buffer takes nothing of what follows.
	lines := pktline.NewScanner(bufio.NewReader(io.LimitReader(advertisement, maxAdvertisementBytes)))
	var last string
	for lines.Scan() && len(refs.targets) < maxRefsKept {
		line, capabilities, isFirst := strings.Cut(strings.TrimSuffix(string(lines.Bytes()), "\n"), "\x00")
		if isFirst {
			refs.capabilities = capability.NewList()
			_ = refs.capabilities.Decode([]byte(capabilities)) // One that is malformed counts as missing.
		}
		hash, name, _ := strings.Cut(line, " ")
		name, peeled := strings.CutSuffix(name, "^{}")
		switch {
		case line == "" && last != "#": // Over HTTP, a comment and an empty line come first.
			return refs, nil
		case len(hash) == 64:
			return refs, serverError("the repository names its objects by SHA-256, and only SHA-1 is supported")
		case !plumbing.IsHash(hash) || len(line) > 1024 || !keep(name, hash):
		case peeled:
			refs.targets[name] = target{last, hash}
		default:
			refs.targets[name] = target{hash, hash}
		}
		last = hash
	}
	if isA[*pktline.ErrorLine](lines.Err()) {
		return refs, serverError("the server has no such repository, or the credentials may not read it")
	}
	return refs, cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}
