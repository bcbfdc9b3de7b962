package source

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

func appFromGit(code v1alpha1.GitCode) *v1alpha1.FunctionApp {
	app := &v1alpha1.FunctionApp{Spec: v1alpha1.FunctionAppSpec{Language: "python", Code: v1alpha1.Code{Git: &code}}}
	app.Name = "shop"
	return app
}

func TestGitAddresses(t *testing.T) {
	for address, want := range map[string][3]string{
		"https://code.example/team/shop.git": {"https", "code.example", "/team/shop.git"},
		"ssh://git@code.example:2222/shop":   {"ssh", "code.example:2222", "/shop"},
		"ssh://code.example/~me/shop":        {"ssh", "code.example", "~me/shop"},
		"git@code.example:team/shop.git":     {"ssh", "code.example", "team/shop.git"},
	} {
		parsed, failure := ParseGitURL(address)
		NewWithT(t).Expect(failure).To(BeNil())
		NewWithT(t).Expect([3]string{parsed.Scheme, parsed.Host, parsed.Path}).To(Equal(want))
	}
}

func TestMistakesInCodeGitAreNamedBeforeAnyFetch(t *testing.T) {
	const url = "https://code.example/shop"
	for code, cause := range map[v1alpha1.GitCode]string{
		{URL: "file:///srv/shop"}:               "must be like",
		{URL: "https://code.example"}:           "must be like",
		{URL: "https://hush@code.example/shop"}: "no credentials",
		{URL: "ssh://me:hush@code.example/a"}:   "no credentials",
		{URL: url + "?token=hush"}:              "no query",
		{URL: "git@code.example:it's"}:          "holds '",
		{URL: url, Ref: "v1.*"}:                 "no valid name",
		{URL: url, Ref: "main\n"}:               "no valid name",
		{URL: url, Path: "../shop"}:             "from the top of the repository",
		{URL: url, Path: `apps\shop`}:           "backslash",
		{URL: url, Interval: "1s"}:              "5s or longer",
	} {
		NewWithT(t).Expect(ReviewApp(appFromGit(code), nil).Failure).To(HaveField("Message", And(ContainSubstring(cause), Not(ContainSubstring("hush")))))
	}
	NewWithT(t).Expect(ReviewApp(appFromGit(v1alpha1.GitCode{URL: url, Ref: "release/1.x", Path: "/apps/shop/", Interval: "5s"}), nil)).To(BeZero())
}

func TestOnlyTheFilesOfACommitNameARevision(t *testing.T) {
	nameOf := func(code v1alpha1.GitCode, hash, digest string) string {
		revision, failure := Snapshot(appFromGit(code), nil)
		NewWithT(t).Expect(failure).To(BeNil())
		commit := GitFolder(code)
		commit.Commit, commit.Digest = hash, digest
		return AtCommit(revision, commit).Name
	}
	here := v1alpha1.GitCode{URL: "https://code.example/shop"}
	there := v1alpha1.GitCode{URL: "git@other.example:all", Ref: "v2", Path: "shop", SecretRef: &v1alpha1.GitSecret{Name: "git"}, Interval: "1h"}
	NewWithT(t).Expect(nameOf(here, "1", "sha256:a")).To(And(Equal(nameOf(there, "2", "sha256:a")), Not(Equal(nameOf(here, "1", "sha256:b")))))
}
