package importer

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

// The bounds of the schema.
const mostRoutes, mostSchedules = 17, 16

// takeRoutes gives a function that had no route none, where an app's default is a public one.
func (c *conversion) takeRoutes() {
	triggers := slices.SortedStableFunc(slices.Values(c.Routes), func(a, b fv1.HTTPTrigger) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	var routes []v1alpha1.Route
	for i := range triggers {
		trigger := &triggers[i]
		if !slices.Contains(fission.FunctionsOf(trigger), c.Function.Name) {
			continue
		}
		with := append(slices.Clone(routes), routeOf(trigger))
		if why := c.unfitRoute(trigger, with); why != "" {
			c.note("HTTPTrigger %s stays with the old Function: %s", trigger.Name, why)
		} else {
			routes = with
		}
	}
	c.spec.Route = &v1alpha1.Route{Enabled: new(false)}
	if len(routes) > 0 {
		c.spec.Route, c.spec.AdditionalRoutes = &routes[0], routes[1:]
	}
}

// unfitRoute says why a trigger, the last of some routes, cannot be adopted.
func (c *conversion) unfitRoute(trigger *fv1.HTTPTrigger, routes []v1alpha1.Route) string {
	held := fission.RouteOf(trigger)
	_, fault := route.Check(c.appWith(v1alpha1.FunctionAppSpec{Route: &routes[0], AdditionalRoutes: routes[1:]}))
	switch failure := cmp.Or(fault, route.Permitted(held, trigger.Namespace, nil)); {
	case len(fission.FunctionsOf(trigger)) > 1:
		return "it shares its calls between " + strings.Join(fission.FunctionsOf(trigger), " and ") + "; finish that canary, and import again"
	case len(held.Methods) == 0 || trigger.Spec.CorsConfig.Validate() != nil || trigger.Spec.IngressConfig.Validate() != nil:
		return "Fission does not serve it, and the app would; mend or delete it"
	case failure != nil:
		return failure.Message
	case len(routes) > mostRoutes:
		return "the app has all the routes that it can have"
	}
	return ownerOf(trigger)
}

func (c *conversion) appWith(spec v1alpha1.FunctionAppSpec) *v1alpha1.FunctionApp {
	return &v1alpha1.FunctionApp{ObjectMeta: c.App.ObjectMeta, Spec: spec}
}

func ownerOf(trigger client.Object) string {
	if owner := metav1.GetControllerOf(trigger); owner != nil {
		return "it belongs to " + owner.Kind + " " + owner.Name
	}
	return ""
}

// routeOf spells out all but the defaults, so that the manifest also works where the trigger does not exist.
func routeOf(trigger *fv1.HTTPTrigger) v1alpha1.Route {
	held := fission.RouteOf(trigger)
	taken := v1alpha1.Route{Path: held.Path, Host: held.Host, Adopt: v1alpha1.ObjectName(trigger.Name), Exposure: held.Exposure}
	if !slices.Equal(held.Methods, route.AllMethods) {
		taken.Methods = held.Methods
	}
	if held.Prefix {
		taken.Prefix = new(true)
	}
	if held.StripPrefix {
		taken.StripPrefix = new(true)
	}
	if ingress := taken.Ingress; ingress != nil && ingress.Path == route.Stem(held.Path) {
		ingress.Path = ""
	}
	return taken
}

func (c *conversion) takeCallers() {
	for _, caller := range c.Callers {
		if !fission.Calls(caller, c.Function.Name) {
			continue
		}
		if timer, isTimer := caller.(*fv1.TimeTrigger); isTimer && c.takeTimer(timer) {
			continue
		}
		kind := reflect.TypeOf(caller).Elem().Name()
		c.note("%s %s still calls the old Function; to have it follow the app: kubectl label -n %s %s.fission.io %s %s=%s",
			kind, caller.GetName(), c.App.Namespace, strings.ToLower(kind), caller.GetName(), v1alpha1.AppLabel, c.App.Name)
	}
}

// takeTimer reports whether a timer could become a schedule.
func (c *conversion) takeTimer(timer *fv1.TimeTrigger) bool {
	schedule := v1alpha1.Schedule{Cron: timer.Spec.Cron, Adopt: v1alpha1.ObjectName(timer.Name)}
	if method := v1alpha1.Method(strings.ToUpper(timer.Spec.Method)); method != http.MethodPost {
		schedule.Method = method
	}
	if timer.Spec.Subpath != "/" {
		schedule.Path = timer.Spec.Subpath
	}
	with := append(slices.Clone(c.spec.Schedules), schedule)
	_, failure := route.Check(c.appWith(v1alpha1.FunctionAppSpec{Schedules: with}))
	fits := failure == nil && len(with) <= mostSchedules && ownerOf(timer) == "" &&
		(schedule.Method == "" || slices.Contains(route.AllMethods, schedule.Method))
	if fits {
		c.spec.Schedules = with
	}
	return fits
}
