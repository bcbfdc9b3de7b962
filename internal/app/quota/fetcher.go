package quota

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"functionapp.dev/operator/api/v1alpha1"
)

// Fission's fetcher holds about four copies of a build's output while it stores it.
// The full size is enough for the largest archive that the storage service takes.
var (
	fullFetcher  = resource.MustParse("1280Mi")
	fetcherSizes = []resource.Quantity{fullFetcher, resource.MustParse("640Mi"), resource.MustParse("320Mi")}
)

// fetcherOOMPrefix starts the message of a failure that a fetcher of the full size may fix.
const fetcherOOMPrefix = "Fission's fetcher ran out of memory at "

// BuilderFetcher returns the memory for a builder's fetcher: the largest size that fits, or else its usual size.
// It always states a size, since Fission would otherwise reuse that of the previous builder.
func (b Budget) BuilderFetcher(builder corev1.ResourceRequirements) corev1.ResourceRequirements {
	usual := b.fetcher()
	limit, limited := usual.Limits[corev1.ResourceMemory]
	if i := slices.IndexFunc(fetcherSizes, func(size resource.Quantity) bool {
		return size.Cmp(limit) > 0 && b.fitFetcher(builder, size) == nil
	}); i >= 0 {
		limit = fetcherSizes[i]
	} else if !limited {
		limit = fullFetcher
	}
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceMemory: usual.Requests[corev1.ResourceMemory]},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: limit},
	}
}

// FetcherOutOfMemory returns the failure for a builder's fetcher that was
// OOM-killed. It returns nil unless the limit was below the full size.
func FetcherOutOfMemory(limit resource.Quantity) *v1alpha1.Failure {
	if limit.IsZero() || limit.Cmp(fullFetcher) >= 0 {
		return nil
	}
	return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
		fetcherOOMPrefix+"%s, which is all that there was room for; to store this build's output it needs a limit of %s", &limit, new(fullFetcher))
}

// FitRetry is FitBuilder for the attempt after a failure. After FetcherOutOfMemory, it requires room for a fetcher of the full size.
func (b Budget) FitRetry(builder corev1.ResourceRequirements, last v1alpha1.Failure) *v1alpha1.Failure {
	if last.Reason != v1alpha1.ReasonQuotaExceeded || !strings.HasPrefix(last.Message, fetcherOOMPrefix) {
		return b.FitBuilder(builder)
	}
	failure := b.fitFetcher(builder, fullFetcher)
	if failure != nil {
		failure.Message = last.Message + ". " + failure.Message
	}
	return failure
}

func (b Budget) fitFetcher(builder corev1.ResourceRequirements, size resource.Quantity) *v1alpha1.Failure {
	fetcher := b.fetcher()
	fetcher.Limits[corev1.ResourceMemory] = size
	for _, limitRange := range b.ranges {
		for _, item := range limitRange.Spec.Limits {
			var cost corev1.ResourceList
			switch item.Type {
			case corev1.LimitTypeContainer:
				cost = podCost(fetcher)
			case corev1.LimitTypePod:
				cost = podCost(admitted(builder, b.ranges), fetcher)
			}
			if excess := memoryExcess(item, cost); excess != "" {
				return v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded,
					"LimitRange %s allows a %s %s. Raise that, or make the output smaller.", limitRange.Name, strings.ToLower(string(item.Type)), excess)
			}
		}
	}
	return b.fit(builderDemand(builder, fetcher))
}

// memoryExcess describes the bound of a LimitRange that a cost's memory limit exceeds, or returns "".
func memoryExcess(item corev1.LimitRangeItem, cost corev1.ResourceList) string {
	limit, request := cost[corev1.ResourceLimitsMemory], cost[corev1.ResourceRequestsMemory]
	if most, bounded := item.Max[corev1.ResourceMemory]; bounded && limit.Cmp(most) > 0 {
		return fmt.Sprintf("at most %s of memory, and not %s", &most, &limit)
	}
	ratio, bounded := item.MaxLimitRequestRatio[corev1.ResourceMemory]
	if bounded && limit.AsApproximateFloat64() > ratio.AsApproximateFloat64()*request.AsApproximateFloat64() {
		return fmt.Sprintf("a memory limit of at most %s times its request, which is %s", &ratio, &request)
	}
	return ""
}
