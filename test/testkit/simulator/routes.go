package simulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// routeTable is one router's view of the HTTPTriggers.
type routeTable struct {
	byPath map[string]map[types.UID]*fv1.HTTPTrigger
	paths  map[types.UID]string
}

func newRouteTable() routeTable {
	return routeTable{byPath: map[string]map[types.UID]*fv1.HTTPTrigger{}, paths: map[types.UID]string{}}
}

func (t routeTable) apply(trigger *fv1.HTTPTrigger, deleted bool) {
	delete(t.byPath[t.paths[trigger.UID]], trigger.UID)
	delete(t.paths, trigger.UID)
	if deleted || trigger.DeletionTimestamp != nil {
		return
	}
	path := pathOf(trigger)
	if t.byPath[path] == nil {
		t.byPath[path] = map[types.UID]*fv1.HTTPTrigger{}
	}
	t.byPath[path][trigger.UID], t.paths[trigger.UID] = trigger, path
}

// matching returns the triggers for a request's host and path, in Fission's
// order: those with a host, then exact paths, then longer prefixes, then older ones.
func (t routeTable) matching(r *http.Request) (found []*fv1.HTTPTrigger) {
	path := r.URL.Path
	for end := len(path); end > 0; end-- {
		whole := end == len(path)
		if !whole && path[end] != '/' && path[end-1] != '/' {
			continue
		}
		for _, trigger := range t.byPath[path[:end]] {
			if (whole || prefixOf(trigger) != "") && (trigger.Spec.Host == "" || trigger.Spec.Host == r.Host) {
				found = append(found, trigger)
			}
		}
	}
	slices.SortFunc(found, func(a, b *fv1.HTTPTrigger) int {
		return cmp.Or(
			len(b.Spec.Host)-len(a.Spec.Host), min(len(prefixOf(a)), 1)-min(len(prefixOf(b)), 1), len(prefixOf(b))-len(prefixOf(a)),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	return found
}

func prefixOf(trigger *fv1.HTTPTrigger) string { return ptr.Deref(trigger.Spec.Prefix, "") }

func pathOf(trigger *fv1.HTTPTrigger) string {
	return cmp.Or(prefixOf(trigger), trigger.Spec.RelativeURL)
}

func allowsMethod(trigger *fv1.HTTPTrigger, method string) bool {
	return trigger.Spec.Method == method || slices.Contains(trigger.Spec.Methods, method)
}

// FunctionsOf returns the Functions that a trigger references, including those with weight 0.
func FunctionsOf(trigger *fv1.HTTPTrigger) (functions []types.NamespacedName) {
	names := []string{trigger.Spec.FunctionReference.Name}
	if reference := trigger.Spec.FunctionReference; reference.Type == fv1.FunctionReferenceTypeFunctionWeights {
		names = slices.Sorted(maps.Keys(reference.FunctionWeights))
	}
	for _, name := range names {
		functions = append(functions, types.NamespacedName{Namespace: trigger.Namespace, Name: name})
	}
	return functions
}

// pickFunction picks a trigger's Function by weight. It copies Fission's off-by-one error, so weight 0 can be picked.
func (f *Fission) pickFunction(trigger *fv1.HTTPTrigger) *function {
	names, weights, total := FunctionsOf(trigger), trigger.Spec.FunctionReference.FunctionWeights, 0
	for _, weight := range weights {
		total += weight
	}
	remaining := f.random.IntN(total + 1)
	for _, name := range names {
		if remaining -= weights[name.Name]; remaining < 0 {
			return f.functions[name]
		}
	}
	return f.functions[names[f.random.IntN(len(names))]]
}

// knowsFunctions reports whether the router knows all of a trigger's Functions. If not, it drops the whole route.
func (f *Fission) knowsFunctions(r *router, trigger *fv1.HTTPTrigger) bool {
	names := FunctionsOf(trigger)
	return len(names) > 0 && !slices.ContainsFunc(names, func(name types.NamespacedName) bool {
		return f.functions[name] == nil || r.functions != nil && r.functions[name] == nil
	})
}

// RoutesTo returns the triggers through which some router would call a Function now.
func (f *Fission) RoutesTo(name types.NamespacedName) (routes []*fv1.HTTPTrigger) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.routers {
		r.catchUp()
		for uid, path := range r.table.paths {
			if trigger := r.table.byPath[path][uid]; trigger.Namespace == name.Namespace && slices.Contains(FunctionsOf(trigger), name) {
				routes = append(routes, trigger.DeepCopy())
			}
		}
	}
	return routes
}
