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
const maxRoutes, maxSchedules = 17, 16

// convertRoutes imports the HTTP triggers. If there is none it disables the route, since an app is public by default.
func (c *conversion) convertRoutes() {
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
		if why := c.adoptionBlocker(trigger, with); why != "" {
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

// adoptionBlocker says why a trigger cannot be adopted, or returns "". The last of routes is the trigger's.
func (c *conversion) adoptionBlocker(trigger *fv1.HTTPTrigger, routes []v1alpha1.Route) string {
	existing := fission.RouteOf(trigger)
	_, fault := route.Check(c.appWith(v1alpha1.FunctionAppSpec{Route: &routes[0], AdditionalRoutes: routes[1:]}))
	switch failure := cmp.Or(fault, route.CheckAllowed(existing, trigger.Namespace, nil)); {
	case len(fission.FunctionsOf(trigger)) > 1:
		return "it shares its calls between " + strings.Join(fission.FunctionsOf(trigger), " and ") + "; finish that canary, and import again"
	case len(existing.Methods) == 0 || trigger.Spec.CorsConfig.Validate() != nil || trigger.Spec.IngressConfig.Validate() != nil:
		return "Fission does not serve it, since it is invalid, but the app would; fix or delete it"
	case failure != nil:
		return failure.Message
	case len(routes) > maxRoutes:
		return "the app has all the routes that it can have"
	}
	return ownerBlocker(trigger)
}

func (c *conversion) appWith(spec v1alpha1.FunctionAppSpec) *v1alpha1.FunctionApp {
	return &v1alpha1.FunctionApp{ObjectMeta: c.App.ObjectMeta, Spec: spec}
}

func ownerBlocker(trigger client.Object) string {
	if owner := metav1.GetControllerOf(trigger); owner != nil {
		return "it belongs to " + owner.Kind + " " + owner.Name
	}
	return ""
}

// routeOf spells out all but the defaults, so that the manifest also works where the trigger does not exist.
func routeOf(trigger *fv1.HTTPTrigger) v1alpha1.Route {
	existing := fission.RouteOf(trigger)
	converted := v1alpha1.Route{Path: existing.Path, Host: existing.Host, Adopt: v1alpha1.ObjectName(trigger.Name), Exposure: existing.Exposure}
	if !slices.Equal(existing.Methods, route.AllMethods) {
		converted.Methods = existing.Methods
	}
	if existing.Prefix {
		converted.Prefix = new(true)
	}
	if existing.StripPrefix {
		converted.StripPrefix = new(true)
	}
	if ingress := converted.Ingress; ingress != nil && ingress.Path == route.FixedPrefix(existing.Path) {
		ingress.Path = ""
	}
	return converted
}

func (c *conversion) convertEventTriggers() {
	for _, trigger := range c.EventTriggers {
		if !fission.CallsFunction(trigger, c.Function.Name) {
			continue
		}
		if timer, isTimer := trigger.(*fv1.TimeTrigger); isTimer && c.canAdoptTimer(timer) {
			c.spec.Schedules = append(c.spec.Schedules, scheduleOf(timer))
			continue
		}
		kind := reflect.TypeOf(trigger).Elem().Name()
		c.note("%s %s still calls the old Function; to have it follow the app: kubectl label -n %s %s.fission.io %s %s=%s",
			kind, trigger.GetName(), c.App.Namespace, strings.ToLower(kind), trigger.GetName(), v1alpha1.AppLabel, c.App.Name)
	}
}

func scheduleOf(timer *fv1.TimeTrigger) v1alpha1.Schedule {
	schedule := v1alpha1.Schedule{Cron: timer.Spec.Cron, Adopt: v1alpha1.ObjectName(timer.Name)}
	if method := v1alpha1.Method(strings.ToUpper(timer.Spec.Method)); method != http.MethodPost {
		schedule.Method = method
	}
	if timer.Spec.Subpath != "/" {
		schedule.Path = timer.Spec.Subpath
	}
	return schedule
}

// canAdoptTimer reports whether a timer can join the app's schedules.
func (c *conversion) canAdoptTimer(timer *fv1.TimeTrigger) bool {
	schedule := scheduleOf(timer)
	with := append(slices.Clone(c.spec.Schedules), schedule)
	_, failure := route.Check(c.appWith(v1alpha1.FunctionAppSpec{Schedules: with}))
	return failure == nil && len(with) <= maxSchedules && ownerBlocker(timer) == "" &&
		(schedule.Method == "" || slices.Contains(route.AllMethods, schedule.Method))
}
