package route

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestWhoGetsARoute(t *testing.T) {
	shop := metav1.ObjectMeta{Namespace: "team", Name: "shop", UID: "shop"}
	at := func(path string) v1alpha1.RouteStatus { return v1alpha1.RouteStatus{Path: path, Methods: AllMethods} }
	trigger := func(namespace, name, app, path string, created int64) Trigger {
		trigger := Trigger{Entry: Entry{RouteStatus: at(path), Namespace: namespace, Since: time.Unix(created, 0), Holder: name}, Name: name, Managed: app == "shop"}
		if app != "" {
			trigger.Owner = &metav1.OwnerReference{Kind: "FunctionApp", Name: app, UID: types.UID(app)}
		}
		return trigger
	}
	own := trigger("team", TriggerName(&v1alpha1.FunctionApp{ObjectMeta: shop}), "shop", "/old", 2)
	getOnly := v1alpha1.Route{Adopt: "legacy", Methods: []v1alpha1.Method{"GET"}}

	for name, c := range map[string]struct {
		spec     v1alpha1.Route
		recorded string
		triggers []Trigger
		// want is the path that the app gets, or part of the failure.
		want, kept string
	}{
		"a free path":                     {spec: v1alpha1.Route{Path: "/new"}, want: "/new"},
		"another namespace's path":        {spec: v1alpha1.Route{Path: "/other/x"}, want: "belong to namespace other"},
		"a taken path":                    {v1alpha1.Route{Path: "/new"}, "/old", []Trigger{own, trigger("other", "b", "b", "/new", 3)}, "overlaps", "/old"},
		"a path that was taken meanwhile": {v1alpha1.Route{Path: "/new"}, "/new", []Trigger{own, trigger("other", "b", "b", "/new", 3)}, "overlaps", "/old"},
		"a newer app on the same path":    {v1alpha1.Route{Path: "/old"}, "/old", []Trigger{own, trigger("other", "b", "b", "/old", 3)}, "/old", "/old"},
		"an older app on the same path":   {v1alpha1.Route{Path: "/old"}, "/old", []Trigger{own, trigger("other", "b", "b", "/old", 1)}, "its trigger is older", ""},
		"an older hand-made trigger":      {v1alpha1.Route{Path: "/old"}, "/old", []Trigger{own, trigger("other", "b", "", "/old", 1)}, "/old", "/old"},
		"an adoption":                     {spec: v1alpha1.Route{Adopt: "legacy"}, triggers: []Trigger{trigger("team", "legacy", "", "/v1", 1)}, want: "/v1"},
		"an adoption that drops a method": {spec: getOnly, triggers: []Trigger{trigger("team", "legacy", "", "/v1", 1)}, want: "its callers would lose"},
		"an adoption from another app":    {spec: getOnly, triggers: []Trigger{trigger("team", "legacy", "b", "/v1", 1)}, want: "belongs to FunctionApp b"},
		"an adoption of nothing":          {spec: v1alpha1.Route{Adopt: "legacy"}, want: "has no HTTPTrigger legacy"},
	} {
		t.Run(name, func(t *testing.T) {
			g, app := NewWithT(t), &v1alpha1.FunctionApp{ObjectMeta: shop, Spec: v1alpha1.FunctionAppSpec{Route: &c.spec}}
			if c.recorded != "" {
				app.Status.Route = new(at(c.recorded))
			}
			table := Table{App: app, Triggers: c.triggers, Namespaces: sets.New("team", "other")}
			if routes, failure := table.Wanted(); strings.HasPrefix(c.want, "/") {
				g.Expect(routes).To(ConsistOf(HaveField("Path", c.want)))
			} else {
				g.Expect(failure).To(HaveField("Message", ContainSubstring(c.want)))
			}
			g.Expect(table.HoldsAllRoutes()).To(Equal(c.spec.Path == "/old"))
			if c.kept == "" {
				g.Expect(table.Kept()).To(BeEmpty())
			} else {
				g.Expect(table.Kept()).To(ConsistOf(at(c.kept)))
			}
		})
	}
}
