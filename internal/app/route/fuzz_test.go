package route_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/fission/fission/pkg/utils/httpmux"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/fission"
)

// The schema's rules for a route's path.
var (
	admittedPath = regexp.MustCompile(`^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$`)
	dotSegment   = regexp.MustCompile(`/[.][.]?(/|$)`)
)

func FuzzARouteThatPassesIsServedAndStaysUnderItsRoot(f *testing.F) {
	f.Fuzz(func(t *testing.T, path, origin string, prefix bool) {
		g := NewWithT(t)
		app := &v1alpha1.FunctionApp{Spec: v1alpha1.FunctionAppSpec{Route: &v1alpha1.Route{Path: path, Prefix: &prefix}}}
		if origin != "" {
			app.Spec.Route.CORS = &v1alpha1.CORS{AllowOrigins: []string{origin}}
		}
		if _, failure := route.Check(app); failure != nil || !admittedPath.MatchString(path) || dotSegment.MatchString(path) {
			return
		}
		wanted := route.Wanted(app)[0]
		if route.CheckAllowed(wanted, route.Root(path), nil) != nil {
			return
		}
		trigger := fission.Trigger(app, "name", wanted, map[string]int32{"f": 100})
		g.Expect(trigger.Spec.Validate()).To(Succeed())
		g.Expect(httpmux.CompilePattern(path, httpmux.Exact)).To(Succeed())
		g.Expect(fission.RouteOf(trigger)).To(Equal(wanted))

		router, reply := httpmux.New(), httptest.NewRecorder()
		router.HandleFunc(path, func(http.ResponseWriter, *http.Request) {})
		router.Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/not-"+route.Root(path)+"/app", nil))
		g.Expect(reply.Code).To(Equal(http.StatusNotFound), "a call for another namespace")
	})
}

func FuzzAScheduleThatPassesIsOneToFission(f *testing.F) {
	f.Fuzz(func(t *testing.T, cron, path string) {
		app := appWith(NewWithT(t), "{}")
		app.Spec.Schedules = []v1alpha1.Schedule{{Cron: cron, Path: path}}
		if _, failure := route.Check(app); failure != nil {
			return
		}
		schedule := route.Schedules(app)[0]
		NewWithT(t).Expect(fv1.IsValidCronSpec(schedule.Cron)).To(Succeed())
		NewWithT(t).Expect(http.NewRequest(http.MethodPost, "http://router/fission-function/a/f"+schedule.Path, nil)).
			To(HaveField("URL.Path", And(HavePrefix("/fission-function/a/f/"), Not(MatchRegexp(`/\.\.(/|$)`)))))
	})
}
