package paged

import (
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

func TestEachPageIsTransformedBeforeTheNextIsRead(t *testing.T) {
	const total = 2*pageSize + 1
	var whole, mostWhole atomic.Int64
	server := &cache.ListWatch{
		ListFunc: func(options metav1.ListOptions) (runtime.Object, error) {
			page := &corev1.ConfigMapList{ListMeta: metav1.ListMeta{ResourceVersion: "1"}}
			next, _ := strconv.Atoi(options.Continue)
			for ; next < total && len(page.Items) < int(options.Limit); next++ {
				page.Items = append(page.Items, corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: strconv.Itoa(next)}, Data: map[string]string{}})
			}
			if next < total {
				page.Continue = strconv.Itoa(next)
			}
			mostWhole.Store(max(mostWhole.Load(), whole.Add(int64(len(page.Items)))))
			return page, nil
		},
		WatchFunc: func(options metav1.ListOptions) (watch.Interface, error) {
			if options.SendInitialEvents != nil {
				return nil, errors.New("this server streams no lists")
			}
			return watch.NewFake(), nil
		},
	}
	g, informer := NewWithT(t), NewInformer(server, &corev1.ConfigMap{}, 0, nil)
	g.Expect(informer.SetTransform(func(object any) (any, error) {
		if item := object.(*corev1.ConfigMap); item.Data != nil {
			item.Data = nil
			whole.Add(-1)
		}
		return object, nil
	})).To(Succeed())
	go informer.RunWithContext(t.Context())

	g.Eventually(informer.HasSynced, time.Minute).Should(BeTrue())
	g.Expect(informer.GetStore().List()).To(HaveLen(total))
	g.Expect(mostWhole.Load()).To(BeEquivalentTo(pageSize))
}
