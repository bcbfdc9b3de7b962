package integration

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/gitserver"
	"functionapp.dev/operator/test/testkit"
)

// pollInterval is longer than a spec's other steps of the clock, so that polls happen only when it asks for them.
const pollInterval = 10 * time.Minute

func (a testApp) awaitCommit(commit, reason string) string {
	GinkgoHelper()
	Eventually(a.status).Should(HaveField("Source", And(Not(BeNil()), HaveField("Commit", commit))))
	return a.awaitReason(reason)
}

func (a testApp) awaitUnavailable(cause string) {
	GinkgoHelper()
	Eventually(a.status).Should(HaveField("Conditions", ContainElement(And(
		HaveField("Type", v1alpha1.ConditionSourceUnavailable), HaveField("Message", ContainSubstring(cause))))))
}

var _ = Describe("Code from Git", Label("git"), Ordered, ContinueOnFailure, func() {
	var (
		server gitserver.Local
		clone  gitserver.Clone
		secret *corev1.Secret
	)
	allowed := func(o *testkit.OperatorOptions) {
		Expect(o.Git.Hosts.Set(server.HTTPS)).To(Succeed())
		o.SweepPeriod = briskSweeps
	}
	from := func(path string) specEdit {
		return func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code = v1alpha1.Code{Git: &v1alpha1.GitCode{
				URL: "https://" + server.HTTPS + "/" + ns + ".git", Path: path, SecretRef: &v1alpha1.GitSecret{Name: "git"}, Interval: v1alpha1.Duration(pollInterval.String()),
			}}
		}
	}
	// pushed lets the operator poll, and returns the commit that it is given.
	pushed := func(commit string) string {
		kit.Clock.Step(pollInterval)
		return commit
	}
	shop := func(text string) gitserver.Files { return gitserver.Files{"shop/main.py": codeAnswering(text)} }

	BeforeAll(func() {
		server = gitserver.Start(GinkgoT())
		restartOperator(allowed)
	})
	BeforeEach(func() {
		server.Down.Store(false)
		server.Fetches.Store(0)
		clone = server.NewRepository(GinkgoT(), ns+".git")
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "git"}, Data: server.HTTPSSecret()}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())
	})

	It("follows a branch, names a broken commit, and goes back with a revert", func() {
		one := clone.Commit(shop("one"))
		app := deployApp("shop", from("./shop/"))
		app.keepCalling()
		first := app.Status.Stable.Revision

		two := clone.Commit(gitserver.Files{"shop/main.py": codeAnswering("two"), "shop/requirements.txt": "greeting\n"})
		app.awaitCommit(pushed(two), v1alpha1.ReasonDeployed)
		app.expectCode("two")
		app.awaitCommit(pushed(clone.Commit(gitserver.Files{"README.md": "", "shop/.env": "A=b"})), v1alpha1.ReasonDeployed)
		Expect(app.revisions()).To(HaveLen(2))
		Expect(app.builds()).To(Equal(1))

		broken := clone.Commit(gitserver.Files{"shop/main.py": "\ndef main(:"})
		Expect(app.awaitCommit(pushed(broken), v1alpha1.ReasonSyntaxError)).To(And(HavePrefix("main.py:2: "), HaveSuffix("(commit "+broken[:7]+")")))
		Expect(app.awaitCommit(pushed(clone.Commit(nil)), v1alpha1.ReasonSyntaxError)).To(ContainSubstring(broken[:7]))

		clone.Git("revert", "--no-commit", one+"..HEAD~")
		app.awaitCommit(pushed(clone.Commit(nil)), v1alpha1.ReasonDeployed)
		Expect(app.Status.Stable.Revision).To(Equal(first))
		Expect(server.Fetches.Load()).To(BeEquivalentTo(6), "one for each commit")
		Expect(fnapp("history shop", 0)).To(MatchRegexp(first + ` +` + one[:7]))
		Expect(app.events()).To(ContainElement(ContainSubstring("(commit " + two[:7] + ") gets all traffic")))
	})

	It("shares polls and fetches only between apps with the same credentials, and writes nothing while idle", func() {
		clone.Commit(gitserver.Files{"shop/main.py": codeAnswering("one"), "blog/main.py": codeAnswering("blog")})
		wrong := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "wrong"}, Data: server.HTTPSSecret()}
		wrong.Data["password"] = []byte("hush-stale")
		Expect(kit.Client.Create(ctx, wrong)).To(Succeed())
		app, blog := createApp("shop", from("shop")), deployApp("blog", from("blog"))
		outsider := createApp("outsider", from("shop"), func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Git.SecretRef.Name = "wrong" })
		Expect(outsider.awaitReason(v1alpha1.ReasonFetchFailed)).To(And(ContainSubstring("401"), Not(ContainSubstring("hush"))))

		app.awaitReady()
		awaitQuiet()
		listings, fetches, writes := server.Listings.Load(), server.Fetches.Load(), writesFromNow()
		kit.Clock.Step(pollInterval) // It is also the outsider's deadline.
		Eventually(server.Listings.Load).Should(Equal(listings + 1))
		Consistently(writes).ShouldNot(ContainElement(HaveField("Name", Not(HavePrefix("outsider")))))

		two := pushed(clone.Commit(shop("two")))
		app.awaitCommit(two, v1alpha1.ReasonDeployed)
		blog.awaitCommit(two, v1alpha1.ReasonDeployed)
		Expect(server.Fetches.Load()).To(Equal(fetches + 1))
		Expect(blog.revisions()).To(HaveLen(1))
		Expect(outsider.revisions()).To(BeEmpty())
		Expect(outsider.events()).NotTo(ContainElement(ContainSubstring("hush")))

		patch(wrong, func() { wrong.Data = server.HTTPSSecret() })
		outsider.awaitReady().expectCode("two")
	})

	It("names a wrong ref, path or Secret, while stable serves", func() {
		clone.Commit(shop("one"))
		app := deployApp("shop", from("shop"))
		app.keepCalling()
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Git.Ref = "master" })
		Eventually(app.awaitReason).WithArguments(v1alpha1.ReasonFetchFailed).Should(ContainSubstring(`no branch or tag "master"`))
		Expect(app.edit(from("store")).awaitReason(v1alpha1.ReasonInvalidSource)).To(ContainSubstring(`no folder "store"`))
		app.edit(from("shop")).awaitReady()
		Expect(kit.Client.Delete(ctx, secret)).To(Succeed())
		app.awaitUnavailable(`Secret "git"`)

		app.edit(release("v2")).awaitReady()
		Expect(app.Status.Source).To(BeNil())
		Expect(app.holds(v1alpha1.ConditionSourceUnavailable)).To(BeFalse())
	})

	It("changes, rolls back and is restored with the server down", func() {
		clone.Commit(shop("one"))
		app := deployApp("shop", from("shop"))
		first := app.Status.Stable.Revision
		app.awaitCommit(pushed(clone.Commit(shop("two"))), v1alpha1.ReasonDeployed)

		server.Down.Store(true)
		Expect(kit.RestartOperator(allowed)).To(Succeed())
		app.awaitUnavailable("503")
		Expect(app.edit(versioned("v3")).awaitReason(v1alpha1.ReasonDeployed)).To(ContainSubstring("New commits are not seen"))
		app.expectCode("two")
		app.request(v1alpha1.RequestRollback, first).awaitReason(v1alpha1.ReasonRolledBack)
		app.retireOldRevisions().expectCode("one")

		server.Down.Store(false)
		kit.Clock.Step(pollInterval)
		Eventually(app.holds).WithArguments(v1alpha1.ConditionSourceUnavailable).Should(BeFalse())
		Expect(server.Fetches.Load()).To(BeEquivalentTo(2), "a restart needs no fetch")

		saved := app.backUp()
		server.Down.Store(true)
		emptyTheNamespace()
		saved.restore("secrets", "workloads", "environments", "app", "revisions", "functions", "triggers", "packages")
		Eventually(asTimePasses(app.call)).Should(HaveField("Body", HavePrefix(codeAnswering("one"))))
		Eventually(asTimePasses(app.status)).Should(And(HaveField("Restoring", false), HaveField("Stable.Revision", first)))
	})

	It("fetches the files again if the storage service loses them", func() {
		clone.Commit(gitserver.Files{"main.py": codeAnswering("one"), "model.bin": archives.Noise(300_000)})
		app := deployApp("shop", from(""))
		lost := app.Status.Stable.FunctionName
		kit.Fission.Storage.Lose(ns)
		Eventually(asTimePasses(app.status)).ShouldNot(HaveField("Stable.FunctionName", lost))
		app.awaitReady().expectCode("one")
		Expect(server.Fetches.Load()).To(BeEquivalentTo(2))
	})
})
