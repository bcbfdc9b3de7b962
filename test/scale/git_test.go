package scale

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/test/figures"
	"functionapp.dev/operator/test/gitserver"
)

const (
	gitTenant         = "git"
	appsInRepository  = 50
	maxGitMiB         = 100
	maxGitWait        = 30 * time.Second
	commitsInHistory  = 20_000
	bytesInEachCommit = 16 << 10
)

// importCommit is the input of git fast-import for a commit on main that adds code, and files of random bytes beside it.
func importCommit(code string, sizes ...int) io.Reader {
	parts := []io.Reader{strings.NewReader(fmt.Sprintf(
		"commit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\nM 644 inline app/main.py\ndata %d\n%s\n", len(code), code))}
	for i, size := range sizes {
		parts = append(parts, strings.NewReader(fmt.Sprintf("M 644 inline assets/%d.bin\ndata %d\n", i, size)), io.LimitReader(rand.Reader, int64(size)))
	}
	return io.MultiReader(parts...)
}

// growthMiB returns how far the operator's resident memory rose during some work.
func (o *operator) growthMiB(work func()) float64 {
	GinkgoHelper()
	const resetPeak = "5"
	Expect(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", o.command.Process.Pid), []byte(resetPeak), 0)).To(Succeed())
	before, err := o.process().NewStatus()
	Expect(err).NotTo(HaveOccurred())
	work()
	after, err := o.process().NewStatus()
	Expect(err).NotTo(HaveOccurred())
	return (float64(after.VmHWM) - float64(before.VmRSS)) / (1 << 20)
}

var _ = Describe("Code from Git", Label("git"), Ordered, ContinueOnFailure, func() {
	var (
		c      *cluster
		server gitserver.Local
	)
	fromGit := func(name, repository, path string) *v1alpha1.FunctionApp {
		return &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: gitTenant, Name: name}, Spec: v1alpha1.FunctionAppSpec{
			Language: "python", Code: v1alpha1.Code{Git: &v1alpha1.GitCode{
				URL: "https://" + server.HTTPS + "/" + repository, Path: path, SecretRef: &v1alpha1.GitSecret{Name: "git"}, Interval: "5s",
			}},
		}}
	}
	BeforeAll(func() {
		server = gitserver.Start(GinkgoT())
		c = startCluster("git", "--git-host="+server.HTTPS)
		c.createTenants(gitTenant)
		Expect(c.Client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: gitTenant, Name: "git"}, Data: server.HTTPSSecret()})).To(Succeed())
	})

	It("serves many apps from one repository", func() {
		clone, files := server.NewRepository(GinkgoT(), "all.git"), gitserver.Files{}
		var drafts []*v1alpha1.FunctionApp
		for i := range appsInRepository {
			name := fmt.Sprint("app-", i)
			files[name+"/main.py"], drafts = codeAnswering(name), append(drafts, fromGit(name, "all.git", name))
		}
		clone.Commit(files)
		c.createApps(drafts)
		Eventually(c.apps.ready).Should(Equal(appsInRepository))
		c.awaitLastWrite()

		const polls = 3
		listings, start := server.Listings.Load(), time.Now()
		idle := c.writesDuring(func() { Eventually(server.Listings.Load).Should(BeNumerically(">=", listings+polls)) })
		figures.Record(fmt.Sprintf("%d idle apps in one repository, with an interval of 5 s", appsInRepository),
			fmt.Sprintf("%d polls in %.0f s, and %d writes", polls, time.Since(start).Seconds(), idle.total()),
			"one poll an interval, no write", idle.total() == 0 && time.Since(start).Round(time.Second) >= (polls-1)*5*time.Second)

		fetches := server.Fetches.Load()
		written := c.writesDuring(func() {
			commit := clone.Commit(gitserver.Files{"app-7/main.py": codeAnswering("changed")})
			Eventually(func() ([]v1alpha1.FunctionApp, error) {
				var all v1alpha1.FunctionAppList
				err := c.Client.List(ctx, &all, client.InNamespace(gitTenant))
				return all.Items, err
			}).Should(HaveEach(And(HaveField("Status.Source.Commit", commit), HaveField("Status.Phase", v1alpha1.PhaseReady))))
			c.awaitLastWrite()
		})
		Expect(c.Fission.Get("/" + gitTenant + "/app-7").Body).To(Equal(codeAnswering("changed")))
		fetches, rollouts := server.Fetches.Load()-fetches, written["create functions"]
		figures.Record(fmt.Sprintf("A commit that changes one of %d apps", appsInRepository),
			fmt.Sprintf("%d fetch and %d rollout, in %d writes", fetches, rollouts, written.total()), "1 fetch and 1 rollout", fetches == 1 && rollouts == 1)
	})

	DescribeTable("deploys or refuses a large repository", func(name, what, reason string, history func() io.Reader) {
		clone := server.NewRepository(GinkgoT(), name)
		// The objects stay in a packfile, as on a forge, so that the server need not compress them for each fetch.
		clone.Pipe(history(), "-C", server.Root+"/"+name, "-c", "core.compression=0", "-c", "fastimport.unpackLimit=0",
			"fast-import", "--quiet", "--big-file-threshold=1k")
		app, start := fromGit(name, name, "app"), time.Now()
		growth := c.operator.growthMiB(func() {
			Expect(c.Client.Create(ctx, app)).To(Succeed())
			Eventually(func() (*metav1.Condition, error) {
				err := c.Client.Get(ctx, client.ObjectKeyFromObject(app), app)
				return meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionReady), err
			}).Should(And(Not(BeNil()), HaveField("Reason", reason)))
		})
		took := time.Since(start)
		if reason == v1alpha1.ReasonInvalidSource {
			Expect(app.Status.Failure.Message).To(ContainSubstring("larger than the limit of 128 MiB"))
		}
		figures.Record(what, fmt.Sprintf("`%s` in %.1f s, with %+.1f MiB", reason, took.Seconds(), growth),
			fmt.Sprintf("under %.0f s and +%d MiB", maxGitWait.Seconds(), maxGitMiB), took < maxGitWait && growth < maxGitMiB)
	},
		Entry("a long history", "history", fmt.Sprintf("A history of %d commits and %d MiB", commitsInHistory, commitsInHistory*bytesInEachCommit>>20),
			v1alpha1.ReasonDeployed, func() io.Reader {
				commits := make([]io.Reader, commitsInHistory)
				for i := range commits {
					commits[i] = importCommit(codeAnswering(fmt.Sprint(i)), bytesInEachCommit)
				}
				return io.MultiReader(commits...)
			}),
		Entry("just within the limit", "within", "A file of 120 MiB outside `path`", v1alpha1.ReasonDeployed,
			func() io.Reader { return importCommit(codeAnswering("within"), 120<<20) }),
		Entry("ten times the limit", "beyond", "Ten times the limit, 1,280 MiB, outside `path`", v1alpha1.ReasonInvalidSource,
			func() io.Reader {
				return importCommit(codeAnswering("beyond"), slices.Repeat([]int{archive.MaxBytes}, 10)...)
			}),
	)
})
