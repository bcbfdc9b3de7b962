package intern

import (
	"fmt"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyEqualMetadataIsShared(t *testing.T) {
	g := NewWithT(t)
	of := func(app string) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{
			Namespace: "shop", Labels: map[string]string{"app": app},
			OwnerReferences: []metav1.OwnerReference{{Kind: "FunctionApp", Name: app, Controller: new(true)}},
		}
	}
	first, second, other := of("cart"), of("cart"), of("till")
	for _, object := range []*metav1.ObjectMeta{first, second, other} {
		Metadata(object)
	}
	g.Expect([]*metav1.ObjectMeta{first, second, other}).To(HaveExactElements(of("cart"), of("cart"), of("till")))
	g.Expect(reflect.ValueOf(second.Labels).Pointer()).To(Equal(reflect.ValueOf(first.Labels).Pointer()))
	g.Expect(&second.OwnerReferences[0]).To(BeIdenticalTo(&first.OwnerReferences[0]))
}

func TestAPoolIsBounded(t *testing.T) {
	var numbers pool[int]
	for i := range 3 * capacity {
		numbers.share(fmt.Sprint(i), i)
	}
	NewWithT(t).Expect(len(numbers.values)).To(BeNumerically("<=", capacity))
}
