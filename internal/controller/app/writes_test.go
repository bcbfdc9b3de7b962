package functionapp

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"functionapp.dev/operator/api/v1alpha1"
)

// expectNoWaitAfter makes some writes to a revision, with a cache that never lags.
func expectNoWaitAfter(t *testing.T, write func(g Gomega, p *pass, revision client.Object)) {
	synctest.Test(t, func(t *testing.T) {
		g, scheme := NewWithT(t), runtime.NewScheme()
		g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
		app := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello", UID: "app"}}
		revision := &v1alpha1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello-1", UID: "revision"}}
		cluster := fake.NewClientBuilder().WithScheme(scheme).WithObjects(app, revision).Build()
		p := &pass{Reconciler: &Reconciler{client: cluster, cache: cluster, live: cluster}, app: app, key: client.ObjectKeyFromObject(app)}

		write(g, p, revision)
		began := time.Now()
		p.awaitCache(t.Context())
		g.Expect(time.Since(began)).To(BeZero())
	})
}

func TestAPassDoesNotWaitForADeletionThatItNeverMade(t *testing.T) {
	expectNoWaitAfter(t, func(g Gomega, p *pass, revision client.Object) {
		p.app.ResourceVersion = "1"
		g.Expect(p.delete(t.Context(), revision)).To(MatchError(errStale))
	})
}

func TestAPassDoesNotWaitForAWriteToWhatItThenDeleted(t *testing.T) {
	expectNoWaitAfter(t, func(g Gomega, p *pass, revision client.Object) {
		g.Expect(p.update(t.Context(), revision)).To(Succeed())
		g.Expect(p.delete(t.Context(), revision)).To(Succeed())
	})
}
