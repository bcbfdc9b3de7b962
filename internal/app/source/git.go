package source

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"functionapp.dev/operator/api/v1alpha1"
)

const defaultInterval, shortestInterval = time.Minute, 5 * time.Second

var (
	// scpLike matches git@host:repository, Git's short form of an SSH address.
	scpLike = regexp.MustCompile(`^([^/@:]+)@([^/@:]+):(.+)$`)
	// notInRefs matches what git check-ref-format refuses, as far as a user is likely to write it.
	notInRefs = regexp.MustCompile(`[[:cntrl:] ~^:?*[\\]|\.\.|@\{|//|^/|/$`)
)

// ParseGitURL reads the address of a repository. The path of an SSH address is as the server's git takes it.
func ParseGitURL(address string) (*url.URL, *v1alpha1.Failure) {
	parsed, err := url.Parse(address)
	if parts := scpLike.FindStringSubmatch(address); parts != nil {
		parsed, err = &url.URL{Scheme: "ssh", User: url.User(parts[1]), Host: parts[2], Path: parts[3]}, nil
	}
	if err != nil || !slices.Contains([]string{"https", "http", "ssh"}, parsed.Scheme) || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/") == "" {
		return nil, invalidSource("code.git.url must be like https://host/repository, ssh://git@host/repository or git@host:repository")
	}
	if _, hasPassword := parsed.User.Password(); hasPassword || parsed.User != nil && parsed.Scheme != "ssh" || parsed.RawQuery != "" {
		return nil, invalidSource("code.git.url must hold no credentials and no query; put credentials in a Secret, and name it in code.git.secretRef")
	}
	if strings.HasPrefix(parsed.Path, "-") || strings.ContainsFunc(parsed.Path, func(r rune) bool { return r == '\'' || r == '!' || unicode.IsControl(r) }) {
		return nil, invalidSource("the repository's name in code.git.url starts with a dash, or holds ', ! or a control character; give the address that git clone takes")
	}
	if parsed.Scheme == "ssh" && strings.HasPrefix(parsed.Path, "/~") {
		parsed.Path = parsed.Path[1:]
	}
	return parsed, nil
}

func checkGit(code v1alpha1.GitCode) *v1alpha1.Failure {
	switch _, failure := ParseGitURL(code.URL); {
	case failure != nil:
		return failure
	case notInRefs.MatchString(code.Ref):
		return invalidSource("code.git.ref is %q, which is no valid name in Git; give one branch, tag or commit", code.Ref)
	case strings.Contains(code.Path, `\`):
		return invalidSource("code.git.path holds a backslash; separate folders with /")
	case slices.Contains(strings.Split(code.Path, "/"), ".."):
		return invalidSource("code.git.path holds ..; give the folder's path from the top of the repository, such as services/hello")
	case code.Interval.Or(defaultInterval) < shortestInterval:
		return invalidSource("code.git.interval is %s; make it %s or longer", code.Interval, shortestInterval)
	}
	return nil
}

// PollInterval returns how often a repository is asked for a new commit.
func PollInterval(code v1alpha1.GitCode) time.Duration {
	return max(code.Interval.Or(defaultInterval), shortestInterval)
}

// GitFolder returns the folder that a spec names, at no commit yet.
func GitFolder(code v1alpha1.GitCode) v1alpha1.GitCommit {
	return v1alpha1.GitCommit{URL: code.URL, Ref: code.Ref, Path: strings.TrimPrefix(path.Clean("/"+code.Path), "/")}
}

// LastCommit returns the commit that an app's status has for the folder in its spec, or nil.
func LastCommit(app *v1alpha1.FunctionApp) *v1alpha1.GitCommit {
	last, code := app.Status.Source, app.Spec.Code.Git
	if last == nil || code == nil {
		return nil
	}
	if folder := GitFolder(*code); last.URL != folder.URL || last.Ref != folder.Ref || last.Path != folder.Path {
		return nil
	}
	return new(*last)
}

// AtCommit completes the revision that Snapshot has made of code.git. Only the commit's files count for its name.
func AtCommit(revision *v1alpha1.FunctionRevision, commit v1alpha1.GitCommit) *v1alpha1.FunctionRevision {
	revision = revision.DeepCopy()
	revision.Spec.Git.GitCommit = commit
	revision.Name = revision.Spec.App + "-" + hash(revision.Spec, "git:"+commit.Digest)
	return revision
}

// CommitOf returns the commit from which a revision was created, or "".
func CommitOf(spec v1alpha1.FunctionRevisionSpec) string {
	if spec.Git == nil {
		return ""
	}
	return spec.Git.Commit
}

// ShortCommit abbreviates a commit's hash, as Git does.
func ShortCommit(commit string) string { return commit[:min(len(commit), 7)] }

// InCommit returns a failure, which may be nil, with the commit that caused it.
func InCommit(failure *v1alpha1.Failure, commit string) *v1alpha1.Failure {
	if failure == nil {
		return nil
	}
	named := *failure
	named.Message += " (commit " + ShortCommit(commit) + ")"
	return &named
}
