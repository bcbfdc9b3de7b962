package children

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
	"functionapp.dev/operator/internal/kube/statuserr"
)

// expectNoWaitAfter makes some writes to a revision, with a cache that never lags.
func expectNoWaitAfter(t *testing.T, write func(g Gomega, w *Writer, revision client.Object)) {
	synctest.Test(t, func(t *testing.T) {
		g, scheme := NewWithT(t), runtime.NewScheme()
		g.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
		app := &v1alpha1.FunctionApp{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello", UID: "app"}}
		revision := &v1alpha1.FunctionRevision{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "hello-1", UID: "revision"}}
		cluster := fake.NewClientBuilder().WithScheme(scheme).WithObjects(app, revision).Build()
		w := Clients{Client: cluster, Cache: cluster, Live: cluster}.NewWriter(app)

		write(g, w, revision)
		began := time.Now()
		w.AwaitCache(t.Context())
		g.Expect(time.Since(began)).To(BeZero())
	})
}

func TestAWriterDoesNotWaitForADeletionThatItNeverMade(t *testing.T) {
	expectNoWaitAfter(t, func(g Gomega, w *Writer, revision client.Object) {
		w.app.ResourceVersion = "1"
		g.Expect(w.Delete(t.Context(), revision)).To(MatchError(statuserr.ErrStale))
	})
}

func TestAWriterDoesNotWaitForAWriteToWhatItThenDeleted(t *testing.T) {
	expectNoWaitAfter(t, func(g Gomega, w *Writer, revision client.Object) {
		g.Expect(w.Update(t.Context(), revision)).To(Succeed())
		g.Expect(w.Delete(t.Context(), revision)).To(Succeed())
	})
}
