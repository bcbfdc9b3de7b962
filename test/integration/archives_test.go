package integration

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/archives"
	"functionapp.dev/operator/test/testkit"
)

// briskSweeps also sets how long an upload may go unnamed: two periods. With less than
// a pass takes, which is up to a second under the race detector, no upload would survive.
const briskSweeps = 1500 * time.Millisecond

// archiveHost serves what specs publish. A path under /private needs the token "hush", and one under /slow never ends.
type archiveHost struct {
	*httptest.Server
	files sync.Map
	calls atomic.Int32
	down  atomic.Bool
}

func (h *archiveHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.calls.Add(1)
	switch content, found := h.files.Load(r.URL.Path); {
	case h.down.Load() || !found:
		w.WriteHeader(http.StatusServiceUnavailable)
	case strings.HasPrefix(r.URL.Path, "/slow"):
		<-r.Context().Done()
		h.calls.Add(-1)
	case strings.HasPrefix(r.URL.Path, "/private") && r.Header.Get("Authorization") != "Bearer hush":
		w.WriteHeader(http.StatusUnauthorized)
	default:
		_, _ = w.Write(content.([]byte))
	}
}

func (h *archiveHost) publish(path string, content []byte) specEdit {
	h.files.Store(path, content)
	return func(spec *v1alpha1.FunctionAppSpec) {
		spec.Code = v1alpha1.Code{Archive: &v1alpha1.ArchiveCode{URL: h.URL + path, SHA256: archives.Sum(content)}}
	}
}

// largeCode is too large for a Package's literal, and laid out as a forge's download.
func largeCode(text string) []byte {
	return archives.TarGz(
		archives.File{Name: "shop-main/main.py", Text: codeAnswering(text)},
		archives.File{Name: "shop-main/model.bin", Text: archives.Noise(300_000)})
}

func (a testApp) expectCode(text string) {
	GinkgoHelper()
	reply := a.call()
	Expect(strings.HasPrefix(reply.Body, codeAnswering(text))).To(BeTrue(), "%d %.60q", reply.Status, reply.Body)
}

var _ = Describe("Large code", Label("archives"), Ordered, ContinueOnFailure, func() {
	host := &archiveHost{}
	allowed := func(o *testkit.OperatorOptions) {
		Expect(o.Archives.Hosts.Set(host.URL)).To(Succeed())
		o.SweepPeriod, o.Workers = briskSweeps, 1
	}
	BeforeAll(func() {
		host.Server = httptest.NewServer(host)
		DeferCleanup(host.Close)
		restartOperator(allowed)
	})
	BeforeEach(func() {
		host.calls.Store(0)
		host.down.Store(false)
	})

	It("fetches an archive once, and needs its host for no later change or rollback", func() {
		app := deployApp("shop", host.publish("/v1", largeCode("one")))
		app.expectCode("one")
		app.keepCalling()
		first := app.Status.Stable.Revision
		Expect(app.Status.SourceDigest).To(Equal("sha256:" + app.Spec.Code.Archive.SHA256))

		app.edit(host.publish("/mirror", largeCode("one")), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code.Archive.SHA256 = "sha256:" + strings.ToUpper(spec.Code.Archive.SHA256)
		}).awaitReady()
		Expect(app.revisions()).To(ConsistOf(first))
		app.edit(host.publish("/v2", largeCode("two"))).awaitReady().retireOldRevisions()

		host.down.Store(true)
		Expect(kit.RestartOperator(allowed)).To(Succeed())
		app.edit(versioned("v3")).awaitReady().expectCode("two")
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.PinnedRevision = first }).awaitReady().expectCode("one")
		Expect(host.calls.Load()).To(BeEquivalentTo(2))
	})

	It("refuses each bad archive with its cause, while stable serves", func() {
		app := deployApp("shop")
		app.keepCalling()
		app.edit(host.publish("/a", largeCode("one")), func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Archive.SHA256 = archives.Sum(nil) })
		Expect(app.awaitReason(v1alpha1.ReasonInvalidSource)).To(ContainSubstring("is " + archives.Sum(largeCode("one")) + ", but"))

		other := httptest.NewServer(http.NotFoundHandler())
		defer other.Close()
		app.edit(func(spec *v1alpha1.FunctionAppSpec) { spec.Code.Archive.URL = other.URL })
		Expect(app.awaitReason(v1alpha1.ReasonInvalidSource)).To(ContainSubstring("--archive-host=" + other.URL))

		app.edit(host.publish("/b", archives.Zip(archives.File{Name: "../main.py"})))
		Expect(app.awaitReason(v1alpha1.ReasonInvalidSource)).To(ContainSubstring(`"../main.py" leaves the package`))

		app.edit(host.publish("/c", archives.Zip(archives.File{Name: "shop/main.py", Text: "\ndef main(:"}))).awaitReason(v1alpha1.ReasonSyntaxError)
		Expect(app.Status.Failure).To(And(HaveField("File", "main.py"), HaveField("Line", int32(2))))
		Expect(app.revisions()).To(HaveLen(1))
		Expect(kit.Fission.Storage.Count(ns)).To(BeZero())
	})

	It("waits for the Secret, the right token and the storage service", func() {
		app := createApp("shop", host.publish("/private", largeCode("one")), func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code.Archive.SecretRef = &v1alpha1.ArchiveSecret{Name: "login"}
		})
		Expect(app.awaitReason(v1alpha1.ReasonReferenceNotFound)).To(ContainSubstring(`Secret "login"`))
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "login"}, Data: map[string][]byte{"token": []byte("stale")}}
		Expect(kit.Client.Create(ctx, secret)).To(Succeed())
		Expect(app.awaitReason(v1alpha1.ReasonFetchFailed)).To(ContainSubstring("401"))

		kit.Fission.Storage.SetDown(true)
		DeferCleanup(kit.Fission.Storage.SetDown, false)
		patch(secret, func() { secret.Data["token"] = []byte("hush\n") })
		app.awaitReason(v1alpha1.ReasonStorageUnavailable)
		kit.Fission.Storage.SetDown(false)
		app.awaitReady().expectCode("one")
		Expect(app.events()).NotTo(ContainElement(Or(ContainSubstring("hush"), ContainSubstring("stale"))))
	})

	It("keeps its one worker free during a download, and ends a download that nothing wants", func() {
		slow := createApp("slow", host.publish("/slow", nil))
		slow.awaitReason(v1alpha1.ReasonFetching)
		Eventually(host.calls.Load).Should(BeEquivalentTo(1))
		deployApp("other")
		slow.edit(release("v2")).awaitReady()
		Eventually(host.calls.Load).Should(BeZero())
	})

	It("replaces an instance whose archive the storage service lost, and leaves nothing there at the end", func() {
		app := deployApp("shop", host.publish("/v1", largeCode("one")))
		app.keepCalling()
		lost := &fv1.Package{ObjectMeta: app.stableObject()}
		host.down.Store(true)
		kit.Fission.Storage.Lose(ns)
		Eventually(app.status).Should(HaveField("Conditions", ContainElement(And(HaveField("Type", v1alpha1.ConditionUpToDate),
			HaveField("Reason", v1alpha1.ReasonFetchFailed), HaveField("Message", ContainSubstring("has lost the code"))))))
		Expect(app.holds(v1alpha1.ConditionReady)).To(BeTrue())
		host.down.Store(false)
		writes := writesFromNow()
		Eventually(asTimePasses(app.functions)).Should(ConsistOf(Not(Equal(lost.Name))))
		Eventually(asTimePasses(gone(lost))).Should(BeTrue())
		Expect(writes()).NotTo(ContainElement(And(HaveField("Method", http.MethodPut), HaveField("Resource", "packages"))))
		Eventually(func() error {
			_, err := kit.Fission.Storage.Read(app.children(&fv1.PackageList{})[0].(*fv1.Package).Spec.Deployment)
			return err
		}).Should(Succeed())

		app.edit(host.publish("/v2", largeCode("two"))).awaitReady().retireOldRevisions()
		Eventually(kit.Fission.Storage.Count).WithArguments(ns).Should(Equal(3), "each revision's code, and the one Package")
		app.edit(release("v3"), func(spec *v1alpha1.FunctionAppSpec) { spec.RevisionHistoryLimit = new(int32(0)) }).awaitReady().retireOldRevisions()
		Eventually(kit.Fission.Storage.Count).WithArguments(ns).Should(BeZero())
	})

	It("builds an archive that names dependencies, once", func() {
		app := deployApp("shop", host.publish("/built", archives.Zip(
			archives.File{Name: "shop/main.py", Text: codeAnswering("one")}, archives.File{Name: "shop/requirements.txt", Text: "greeting\n"})))
		app.edit(versioned("v2")).awaitReady().expectCode("one")
		Expect(app.builds()).To(Equal(1))
	})

	It("serves a ConfigMap that is full, and frees its archive when the namespace goes", func() {
		Expect(kit.Client.Create(ctx, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "code"},
			Data:       map[string]string{"main.py": codeAnswering("one")},
			BinaryData: map[string][]byte{"model.bin": []byte(archives.Noise(1<<20 - 100))},
		})).To(Succeed())
		deployApp("shop", func(spec *v1alpha1.FunctionAppSpec) {
			spec.Code = v1alpha1.Code{ConfigMapRef: &v1alpha1.ConfigMapCode{Name: "code"}}
		}).expectCode("one")
		Expect(kit.Fission.Storage.Count(ns)).To(Equal(1))
		Expect(kit.DeleteNamespace(ctx, ns)).To(Succeed())
		Eventually(kit.Fission.Storage.Count).WithArguments(ns).Should(BeZero())
	})
})
