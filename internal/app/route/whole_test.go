package route_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

func TestTheRootOfAHostConflictsOnlyWithRoutesThatNameIt(t *testing.T) {
	root := claim("shop.test/*")
	for other, conflicts := range map[string]bool{"shop.test/*": true, "shop.test/a": true, "POST shop.test/a*": true, "/a*": false, "b.test/*": false} {
		for _, namespace := range []string{"ours", "theirs"} {
			entry := route.Entry{RouteStatus: parse(other), Namespace: namespace}
			NewWithT(t).Expect(route.CheckConflicts(root, false, []route.Entry{entry}) != nil).To(Equal(conflicts), "against %s", other)
			NewWithT(t).Expect(route.CheckConflicts(entry, false, []route.Entry{root}) != nil).To(Equal(conflicts), "for %s", other)
		}
	}
}

func TestTheRootNeedsAHostThatTheTenantMayUse(t *testing.T) {
	g, grant := NewWithT(t), &route.Grant{Hosts: []string{"shop.test"}}
	g.Expect(route.CheckAllowed(parse("shop.test/*"), "a", grant)).To(BeNil())
	g.Expect(route.CheckAllowed(parse("other.test/*"), "a", grant)).To(HaveField("Reason", v1alpha1.ReasonRouteNotAllowed))

	_, failure := route.Check(&v1alpha1.FunctionApp{Spec: v1alpha1.FunctionAppSpec{Route: &v1alpha1.Route{Path: "/"}}})
	g.Expect(failure.Message).To(ContainSubstring("set host"))
}
