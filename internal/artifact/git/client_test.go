package git

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"

	"functionapp.dev/operator/test/gitserver"
)

type secret = map[string][]byte

// fixture is a server with the repository shop.git.
type fixture struct {
	gitserver.Local
	gitserver.Clone
	t      *testing.T
	client Client
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Local: gitserver.Start(t), t: t, client: Client{Timeout: time.Minute}}
	f.Clone = f.NewRepository(t, "shop.git")
	f.allow(f.HTTPS, f.SSH)
	return f
}

func (f *fixture) allow(hosts ...string) {
	for _, host := range hosts {
		NewWithT(f.t).Expect(f.client.Hosts.Set(host)).To(Succeed())
	}
}

func (f *fixture) remote(url string, data secret) Remote {
	credentials, err := ReadCredentials(data)
	NewWithT(f.t).Expect(err).NotTo(HaveOccurred())
	return Remote{url, credentials}
}

func (f *fixture) httpsURL() string  { return "https://" + f.HTTPS + "/shop.git" }
func (f *fixture) sshURL() string    { return "ssh://git@" + f.SSH + "/shop.git" }
func (f *fixture) overHTTPS() Remote { return f.remote(f.httpsURL(), f.HTTPSSecret()) }
func (f *fixture) overSSH() Remote   { return f.remote(f.sshURL(), f.SSHSecret(f.SSH)) }

func (f *fixture) resolve(remote Remote, ref string) (string, error) {
	refs, err := f.client.Resolve(f.t.Context(), remote, []string{ref})
	if err != nil {
		return "", err
	}
	return refs.Commit(ref)
}

func (f *fixture) fetch(remote Remote, ref string) (*Commit, error) {
	hash, err := f.resolve(remote, ref)
	if err != nil {
		return nil, err
	}
	commit, err := f.client.Fetch(f.t.Context(), remote, hash)
	if err == nil {
		f.t.Cleanup(commit.Close)
	}
	return commit, err
}

func (f *fixture) errorOf(remote Remote, ref string) error {
	_, err := f.fetch(remote, ref)
	return err
}

func failWith(cause string) OmegaMatcher {
	return MatchError(And(ContainSubstring(cause), Not(ContainSubstring("hush"))))
}

func with(data secret, key, value string) secret {
	data = maps.Clone(data)
	data[key] = []byte(value)
	return data
}

func TestEveryKindOfRefIsFetchedWithoutHistory(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	old := f.Commit(gitserver.Files{"main.py": "old"})
	f.Git("tag", "--annotate", "--message=Release", "v1")
	middle := f.Commit(gitserver.Files{"main.py": "middle"})
	f.Git("tag", "light")
	f.Git("push", "origin", "HEAD:refs/pull/7/head", "HEAD~:refs/heads/light")
	latest := f.Commit(gitserver.Files{"main.py": "latest"})
	for _, remote := range []Remote{f.overHTTPS(), f.overSSH()} {
		for ref, want := range map[string]string{
			"": latest, "main": latest, "v1": old, "light": old, "refs/tags/light": middle, "refs/pull/7/head": middle, strings.ToUpper(latest): latest,
		} {
			g.Expect(f.resolve(remote, ref)).To(Equal(want), ref)
		}
		for ref, want := range map[string]string{"main": "latest", "v1": "old"} {
			commit, err := f.fetch(remote, ref)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(contentOf(t, commit, "")).To(Equal(gitserver.Files{"main.py": want}))
			g.Expect(len(commit.objects.byHash)).To(BeNumerically("<=", 4), "a commit, a tree, a file and perhaps a tag")
		}
	}
}

func TestACommitWithoutARefNeedsTheServersConsentOverSSH(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	old := f.Commit(gitserver.Files{"main.py": "old"})
	f.Commit(nil)
	g.Expect(f.errorOf(f.overHTTPS(), old)).To(Succeed())
	g.Expect(f.errorOf(f.overHTTPS(), strings.Repeat("1", 40))).To(failWith("does not send commit 1111111"))
	g.Expect(f.errorOf(f.overSSH(), old)).To(failWith("allowReachableSHA1InWant"))
	f.Git("-C", f.Root+"/shop.git", "config", "uploadpack.allowReachableSHA1InWant", "true")
	g.Expect(f.errorOf(f.overSSH(), old)).To(Succeed())
}

func TestAWrongRefOrRepositoryIsNamed(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	g.Expect(f.errorOf(f.overHTTPS(), "")).To(failWith("no default branch"))
	g.Expect(f.errorOf(f.overSSH(), "main")).To(failWith(`no branch or tag "main"`))
	commit := f.Commit(gitserver.Files{"main.py": ""})
	g.Expect(f.errorOf(f.overHTTPS(), "master")).To(failWith("perhaps to main"))
	g.Expect(f.errorOf(f.overHTTPS(), commit[:7])).To(failWith("all its 40 digits"))
	g.Expect(f.errorOf(f.remote(f.httpsURL()+"x", f.HTTPSSecret()), "")).To(failWith("404"))
	g.Expect(f.errorOf(f.remote(f.sshURL()+"x", f.SSHSecret(f.SSH)), "")).To(failWith("no such repository"))
}

func TestSecretsAsPeopleSaveThem(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.Commit(gitserver.Files{"main.py": ""})
	key, err := ssh.ParseRawPrivateKey(f.Identity)
	g.Expect(err).NotTo(HaveOccurred())
	encrypted, err := ssh.MarshalPrivateKeyWithPassphrase(key, "", []byte("hush"))
	g.Expect(err).NotTo(HaveOccurred())
	locked := with(f.SSHSecret(f.SSH), "identity", string(pem.EncodeToMemory(encrypted)))
	g.Expect(f.errorOf(f.remote(f.sshURL(), locked), "")).To(failWith("not its passphrase"))
	g.Expect(f.errorOf(f.remote(f.sshURL(), with(locked, "password", "hush\n")), "")).To(Succeed())

	for _, c := range []struct {
		url  string
		data secret
	}{
		{f.httpsURL(), f.HTTPSSecret()},
		{f.httpsURL() + "/", secret{"bearerToken": []byte(gitserver.BearerToken + "\n"), "ca.crt": f.Certificate}},
		{f.sshURL(), f.SSHSecret(f.SSH)},
	} {
		fromWindows, cutShort := secret{}, secret{}
		for key, value := range c.data {
			fromWindows[key] = append([]byte("\ufeff"), bytes.ReplaceAll(value, []byte("\n"), []byte("\r\n"))...)
			cutShort[key] = bytes.TrimSpace(value)
		}
		g.Expect(f.errorOf(f.remote(c.url, fromWindows), "")).To(Succeed())
		g.Expect(f.errorOf(f.remote(c.url, cutShort), "")).To(Succeed())
	}
}

func TestWrongCredentialsAreNamedAndNeverShown(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.Commit(gitserver.Files{"main.py": ""})
	https, overSSH, other := f.HTTPSSecret(), f.SSHSecret(f.SSH), gitserver.NewKeys()
	for cause, remote := range map[string]Remote{
		"401 Unauthorized":              f.remote(f.httpsURL(), with(https, "password", "hush-wrong")),
		"unknown authority":             f.remote(f.httpsURL(), with(https, "ca.crt", "")),
		"ca.crt holds no certificate":   f.remote(f.httpsURL(), with(https, "ca.crt", "hush")),
		"bearerToken holds a line":      f.remote(f.httpsURL(), with(https, "bearerToken", "hush\nhush")),
		"identity is a key for SSH":     f.remote(f.httpsURL(), overSSH),
		"must hold no credentials":      {URL: "https://me:hush@" + f.HTTPS + "/shop.git"},
		"SSH needs a Secret":            f.remote(f.sshURL(), with(overSSH, "known_hosts", "")),
		"identity is not a private key": f.remote(f.sshURL(), with(overSSH, "identity", "hush")),
		"does not accept the key":       f.remote(f.sshURL(), with(overSSH, "identity", string(other.Identity))),
		"known_hosts has a line":        f.remote(f.sshURL(), with(overSSH, "known_hosts", "hush")),
		"known_hosts has no key for":    f.remote(f.sshURL(), f.SSHSecret("code.example:22")),
		"host key is not the one":       f.remote(f.sshURL(), with(other.SSHSecret(f.SSH), "identity", string(f.Identity))),
	} {
		g.Expect(f.errorOf(remote, "")).To(failWith(cause))
	}
	_, err := ReadCredentials(secret{"token": []byte("hush")})
	g.Expect(err).To(failWith("no key is known"))
	g.Expect(fmt.Sprintf("%+v", f.overHTTPS())).NotTo(ContainSubstring("hush"))
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyAllowedHostsAreCalledAndOnlyTheFirstGetsCredentials(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	f.Commit(gitserver.Files{"main.py": ""})
	logins := make(chan string, 10)
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		logins <- r.Header.Get("Authorization")
		r.SetBasicAuth(gitserver.Username, gitserver.Password)
		f.ServeHTTP(w, r)
	})
	moved := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, mirror+strings.Replace(r.RequestURI, "old", "shop", 1), http.StatusMovedPermanently)
	})
	remote := f.remote(moved+"/old.git", f.HTTPSSecret())
	g.Expect(f.errorOf(remote, "")).To(failWith("--git-host=" + moved))
	f.allow(moved)
	g.Expect(f.errorOf(remote, "")).To(failWith("--git-host=" + mirror))
	g.Expect(logins).To(BeEmpty())
	f.allow(mirror)
	g.Expect(f.errorOf(remote, "")).To(Succeed())
	for range 3 {
		g.Expect(logins).To(Receive(BeEmpty()))
	}

	named := strings.Replace(f.SSH, "127.0.0.1", "localhost", 1)
	f.allow(named)
	g.Expect(f.errorOf(f.remote("ssh://"+named+"/shop.git", f.SSHSecret(named)), "")).To(failWith("loopback or link-local"))
}

func TestServersThatAreNotGit(t *testing.T) {
	g, f := NewWithT(t), newFixture(t)
	page := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>hush") })
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	f.allow(page, silent)
	g.Expect(f.errorOf(Remote{URL: page + "/shop"}, "")).To(failWith("leads to a web page"))
	f.Down.Store(true)
	g.Expect(f.errorOf(f.overSSH(), "")).To(failWith("the server broke off"))
	f.client.Timeout = 10 * time.Millisecond
	g.Expect(f.errorOf(Remote{URL: silent + "/shop"}, "")).To(failWith("longer than 10ms"))
}
