// Package paged fills a cache one page at a time. If the API server cannot stream a list, a plain informer
// holds every full object before it transforms any. A restart would then need far more memory than the cache.
package paged

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

const pageSize = 100

type informer struct {
	cache.SharedIndexInformer
	source    cache.ListerWatcherWithContext
	transform cache.TransformFunc
}

// NewInformer is for cache.Options. The transform must change objects in place, and be idempotent.
func NewInformer(source cache.ListerWatcher, example runtime.Object, resync time.Duration, indexers cache.Indexers) cache.SharedIndexInformer {
	i := &informer{source: cache.ToListerWatcherWithContext(source)}
	i.SharedIndexInformer = cache.NewSharedIndexInformer(
		&cache.ListWatch{ListWithContextFunc: i.list, WatchFuncWithContext: i.source.WatchWithContext}, example, resync, indexers)
	return i
}

func (i *informer) SetTransform(transform cache.TransformFunc) error {
	i.transform = transform
	return i.SharedIndexInformer.SetTransform(transform)
}

// list asks for the latest resource version, because the API server ignores the page size for version "0".
func (i *informer) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	all, _, err := (&pager.ListPager{PageSize: pageSize, PageFn: i.page}).ListWithAlloc(ctx, metav1.ListOptions{})
	return all, err
}

func (i *informer) page(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	page, err := i.source.ListWithContext(ctx, options)
	if err != nil || i.transform == nil {
		return page, err
	}
	return page, meta.EachListItem(page, func(item runtime.Object) error {
		_, err := i.transform(item)
		return err
	})
}
