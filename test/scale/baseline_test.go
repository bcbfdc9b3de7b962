package scale

import (
	"reflect"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"functionapp.dev/operator/api/v1alpha1"
)

// endState is what a deployment has left in its tenants.
type endState struct {
	scheme *runtime.Scheme
	crds   []*apiextensionsv1.CustomResourceDefinition
	// The objects in namespaces can only follow the others.
	clusterWide, namespaced []client.Object
}

func kinds() []client.ObjectList {
	return []client.ObjectList{
		&v1alpha1.FunctionTenantList{}, &corev1.NamespaceList{}, &fv1.FissionTenantList{}, &corev1.LimitRangeList{}, &networkingv1.NetworkPolicyList{},
		&v1alpha1.FunctionAppList{}, &v1alpha1.FunctionRevisionList{}, &fv1.EnvironmentList{}, &fv1.PackageList{}, &fv1.FunctionList{},
		&fv1.HTTPTriggerList{}, &appsv1.DeploymentList{}, &corev1.PodList{}, &eventsv1.EventList{},
	}
}

func (c *cluster) endState() endState {
	GinkgoHelper()
	state := endState{scheme: c.Client.Scheme()}
	crds, err := clientset.NewForConfigOrDie(c.Config).ApiextensionsV1().CustomResourceDefinitions().List(ctx, metav1.ListOptions{})
	Expect(err).NotTo(HaveOccurred())
	for _, crd := range crds.Items {
		state.crds = append(state.crds, &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: crd.Name}, Spec: crd.Spec})
	}
	for _, list := range kinds() {
		Expect(c.Client.List(ctx, list)).To(Succeed())
		Expect(meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			object.SetUID("")
			object.SetResourceVersion("")
			object.SetManagedFields(nil)
			if strings.HasPrefix(object.GetNamespace(), fleetPrefix) {
				state.namespaced = append(state.namespaced, object)
			} else if object.GetNamespace() == "" && strings.HasPrefix(object.GetName(), fleetPrefix) {
				state.clusterWide = append(state.clusterWide, object)
			}
			return nil
		})).To(Succeed())
	}
	return state
}

// replay times a new API server, which nothing watches, on one create for each object and one update for each status.
func (s endState) replay() (took time.Duration, used usage, objects int) {
	GinkgoHelper()
	environment := &envtest.Environment{
		Scheme: s.scheme, CRDs: s.crds, UseExistingCluster: new(false), CRDInstallOptions: envtest.CRDInstallOptions{MaxTime: time.Minute},
		ControlPlaneStartTimeout: time.Minute, ControlPlaneStopTimeout: time.Minute,
	}
	configureAPIServer(environment)
	config, err := environment.Start()
	defer func() { Expect(environment.Stop()).To(Succeed()) }()
	Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	plain, err := client.New(config, client.Options{Scheme: s.scheme})
	Expect(err).NotTo(HaveOccurred())
	for _, list := range kinds() {
		Expect(plain.List(ctx, list)).To(Succeed(), "the API server sets a kind up when it is first asked for")
	}

	start, before := time.Now(), usageNow(nil)
	for _, batch := range [][]client.Object{s.clusterWide, s.namespaced} {
		concurrently(batch, func(object client.Object) error { return store(plain, object) })
	}
	return time.Since(start), usageNow(nil).since(before), len(s.clusterWide) + len(s.namespaced)
}

func store(plain client.Client, object client.Object) error {
	statusOf := func(object client.Object) reflect.Value { return reflect.ValueOf(object).Elem().FieldByName("Status") }
	_, isNamespace := object.(*corev1.Namespace)
	if status := statusOf(object); isNamespace || !status.IsValid() || status.IsZero() {
		return plain.Create(ctx, object)
	}
	created := object.DeepCopyObject().(client.Object)
	statusOf(created).SetZero()
	if err := plain.Create(ctx, created); err != nil {
		return err
	}
	statusOf(created).Set(statusOf(object))
	return plain.Status().Update(ctx, created)
}
