package testkit

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/test/testkit/simulator"
)

func TestTheClockRunsAndJumps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, clock := NewWithT(t), &Clock{}
		soon, late, stopped := clock.After(time.Second), clock.After(time.Hour), clock.NewTimer(time.Minute)
		g.Expect(stopped.Stop()).To(BeTrue())
		<-soon
		clock.Step(59 * time.Minute)
		synctest.Wait()
		g.Expect(late).NotTo(Receive())
		clock.Step(time.Minute)
		synctest.Wait()
		g.Expect(late).To(Receive())
		g.Expect(stopped.C()).NotTo(Receive())
		clock.Rewind()
		g.Expect(clock.Now()).To(BeTemporally("==", time.Now()))
	})
}

// plainFunction is a Function with a route, as someone without the operator writes it.
func plainFunction(namespace string) (*fv1.Environment, *fv1.Package, *fv1.Function, *fv1.HTTPTrigger) {
	name := metav1.ObjectMeta{Namespace: namespace, Name: "plain"}
	environment := fv1.EnvironmentReference{Namespace: namespace, Name: "plain"}
	return &fv1.Environment{ObjectMeta: name, Spec: fv1.EnvironmentSpec{Version: 3, Runtime: fv1.Runtime{Image: "runtime"}}},
		&fv1.Package{ObjectMeta: name, Spec: fv1.PackageSpec{
			Environment: environment, Deployment: fv1.Archive{Type: fv1.ArchiveTypeLiteral, Literal: []byte("code")},
		}},
		&fv1.Function{ObjectMeta: name, Spec: fv1.FunctionSpec{
			Environment: environment, Package: fv1.FunctionPackageRef{PackageRef: fv1.PackageRef{Namespace: namespace, Name: "plain"}},
			InvokeStrategy: fv1.InvokeStrategy{StrategyType: fv1.StrategyTypeExecution, ExecutionStrategy: fv1.ExecutionStrategy{
				ExecutorType: fv1.ExecutorTypeNewdeploy, MinScale: 2, MaxScale: 2,
			}},
		}},
		&fv1.HTTPTrigger{ObjectMeta: name, Spec: fv1.HTTPTriggerSpec{
			Prefix: new("/" + namespace), Methods: []string{http.MethodGet},
			FunctionReference: fv1.FunctionReference{Type: fv1.FunctionReferenceTypeFunctionName, Name: "plain"},
		}}
}

func TestTheClusterWithoutTheOperator(t *testing.T) {
	kit := New(t, Options{WithoutOperator: true})

	run := func(name string, test func(ctx context.Context, g *WithT, namespace string)) {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.SetDefaultEventuallyTimeout(waitTimeout)
			namespace, err := kit.NewNamespace(t.Context(), "kit")
			g.Expect(err).NotTo(HaveOccurred())
			test(t.Context(), g, namespace)
		})
	}
	create := func(ctx context.Context, g *WithT, objects ...client.Object) {
		for _, object := range objects {
			g.Expect(kit.Client.Create(ctx, object)).To(Succeed())
		}
	}
	gone := func(ctx context.Context, object client.Object) func() bool {
		return func() bool {
			return apierrors.IsNotFound(kit.Client.Get(ctx, client.ObjectKeyFromObject(object), object))
		}
	}

	run("serves a Function, and lets its namespace go", func(ctx context.Context, g *WithT, namespace string) {
		environment, pkg, function, trigger := plainFunction(namespace)
		kit.Fission.Script(simulator.Match{Namespace: namespace}, simulator.Behaviour{Unschedulable: true})
		create(ctx, g, environment, pkg, function, trigger)
		g.Eventually(kit.Fission.Get).WithArguments("/" + namespace).Should(HaveField("Status", 500))
		kit.Fission.Script(simulator.Match{Namespace: namespace}, simulator.Behaviour{})
		g.Eventually(kit.Fission.Get).WithArguments("/" + namespace + "/below").Should(Equal(simulator.Reply{Status: 200, Body: "code"}))
		g.Expect(kit.Fission.Get("/" + namespace + "x").Status).To(Equal(404))

		doomed := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
		g.Expect(kit.Client.Delete(ctx, doomed)).To(Succeed())
		g.Eventually(gone(ctx, doomed)).Should(BeTrue())
		g.Expect(gone(ctx, function)()).To(BeTrue())
		g.Eventually(gone(ctx, &fv1.FissionTenant{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).Should(BeTrue())
	})

	run("keeps to a quota", func(ctx context.Context, g *WithT, namespace string) {
		quota := &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "quota"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}},
		}
		used := func() string {
			g.Expect(kit.Client.Get(ctx, client.ObjectKeyFromObject(quota), quota)).To(Succeed())
			if len(quota.Status.Used) == 0 {
				return "unknown"
			}
			return quota.Status.Used.Pods().String()
		}
		create(ctx, g, quota)
		g.Eventually(used).Should(Equal("0"))
		environment, pkg, function, _ := plainFunction(namespace)
		create(ctx, g, environment, pkg, function)
		g.Eventually(func() ([]appsv1.Deployment, error) {
			var list appsv1.DeploymentList
			err := kit.Client.List(ctx, &list, client.InNamespace(namespace))
			return list.Items, err
		}).Should(ConsistOf(HaveField("Status.Conditions", ConsistOf(HaveField("Message", ContainSubstring("exceeded quota"))))))
		g.Eventually(used).Should(Equal("1"))
		g.Expect(kit.Client.Delete(ctx, function)).To(Succeed())
		g.Eventually(used).Should(Equal("0"))
	})

	run("deletes or orphans dependents, as asked", func(ctx context.Context, g *WithT, namespace string) {
		for policy, goes := range map[metav1.DeletionPropagation]bool{metav1.DeletePropagationForeground: true, metav1.DeletePropagationOrphan: false} {
			owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "owner"}}
			create(ctx, g, owner)
			dependent := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, GenerateName: "dependent",
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))},
			}}
			create(ctx, g, dependent)
			g.Expect(kit.Client.Delete(ctx, owner, client.PropagationPolicy(policy))).To(Succeed())
			g.Eventually(gone(ctx, owner)).Should(BeTrue())
			g.Expect(gone(ctx, dependent)()).To(Equal(goes))
		}
	})

	run("reports an operator that breaks its promises", func(ctx context.Context, g *WithT, namespace string) {
		config := rest.CopyConfig(kit.Config)
		config.Wrap(kit.audit.wrap)
		careless, err := client.New(config, client.Options{Scheme: kit.Client.Scheme()})
		g.Expect(err).NotTo(HaveOccurred())
		_, _, function, trigger := plainFunction(namespace)
		create(ctx, g, function)

		g.Expect(careless.Create(ctx, trigger)).To(Succeed())
		g.Expect(careless.Delete(ctx, function)).To(Succeed())
		g.Expect(kit.Violations()).To(HaveExactElements(ContainSubstring("never verified"), ContainSubstring("was deleted while trigger plain led to it")))
		g.Expect(kit.Writes()).To(HaveExactElements(
			Write{Method: http.MethodPost, Namespace: namespace, Resource: "httptriggers"},
			Write{Method: http.MethodDelete, Namespace: namespace, Resource: "functions", Name: "plain"}))
	})
}
