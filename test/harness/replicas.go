package harness

import (
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// RecordReplicas returns a function that lists each number of pods that the Deployment has asked for since.
// It watches, so it also sees a number that is undone at once.
func RecordReplicas(namespace, name string) func() []int32 {
	GinkgoHelper()
	changes, err := K8s.Watch(Ctx, &appsv1.DeploymentList{}, client.InNamespace(namespace),
		client.MatchingFields{"metadata.name": name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(changes.Stop)

	var mu sync.Mutex
	var history []int32
	watching := true
	go func() {
		for change := range changes.ResultChan() {
			deployment, ok := change.Object.(*appsv1.Deployment)
			if !ok {
				break
			}
			mu.Lock()
			if replicas := *deployment.Spec.Replicas; len(history) == 0 || history[len(history)-1] != replicas {
				history = append(history, replicas)
				GinkgoWriter.Printf("%s: %d replicas\n", time.Now().UTC().Format(time.TimeOnly), replicas)
			}
			mu.Unlock()
		}
		mu.Lock()
		defer mu.Unlock()
		watching = false
	}()
	return func() []int32 {
		mu.Lock()
		defer mu.Unlock()
		Expect(watching).To(BeTrue(), "the watch of Deployment %s has ended, so changes were missed", name)
		return slices.Clone(history)
	}
}
