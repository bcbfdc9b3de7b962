package quota

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestScalingDefaultsYieldToTheApp(t *testing.T) {
	type scaling = v1alpha1.Scaling
	count := func(n int32) *int32 { return &n }
	for name, c := range map[string]struct {
		app, tenant *scaling
		want        Scale
	}{
		"nothing set":              {want: Scale{MinReplicas: 1, MaxReplicas: 1}},
		"from zero":                {app: &scaling{MinReplicas: count(0)}, want: Scale{MaxReplicas: 1, IdleTimeout: 2 * time.Minute}},
		"a lower cap":              {app: &scaling{MaxReplicas: count(2)}, tenant: &scaling{MinReplicas: count(3)}, want: Scale{MinReplicas: 2, MaxReplicas: 2}},
		"a higher minimum":         {app: &scaling{MinReplicas: count(3)}, tenant: &scaling{MaxReplicas: count(2)}, want: Scale{MinReplicas: 3, MaxReplicas: 3}},
		"a minimum, not a pool":    {app: &scaling{MinReplicas: count(2)}, tenant: &scaling{Mode: v1alpha1.ScalingPooled}, want: Scale{MinReplicas: 2, MaxReplicas: 2}},
		"the tenant's concurrency": {tenant: &scaling{Concurrency: count(4)}, want: Scale{MinReplicas: 1, MaxReplicas: 1, Concurrency: 4}},
		"its own concurrency": {
			app: &scaling{Concurrency: count(1)}, tenant: &scaling{Concurrency: count(4)}, want: Scale{MinReplicas: 1, MaxReplicas: 1, Concurrency: 1},
		},
		"a pool, not a minimum": {
			app: &scaling{Mode: v1alpha1.ScalingPooled}, tenant: &scaling{MinReplicas: count(2), MaxReplicas: count(4), IdleTimeout: "30s"},
			want: Scale{Pooled: true, MaxReplicas: 4, IdleTimeout: 30 * time.Second},
		},
	} {
		NewWithT(t).Expect(Scaling(c.app, c.tenant)).To(Equal(c.want), name)
	}
}
