package route_test

import (
	"strings"
	"testing"
	"time"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

// parse reads "[METHOD ][host]/path", with a final * for a prefix.
func parse(text string) v1alpha1.RouteStatus {
	method, rest, hasMethod := strings.Cut(text, " ")
	if !hasMethod {
		method, rest = "GET", text
	}
	host, path, _ := strings.Cut(rest, "/")
	path, prefix := strings.CutSuffix(path, "*")
	return v1alpha1.RouteStatus{Host: host, Path: "/" + path, Prefix: prefix, Methods: []v1alpha1.Method{v1alpha1.Method(method)}}
}

func claim(text string) route.Entry { return route.Entry{RouteStatus: parse(text), Namespace: "ours"} }

func TestPermitted(t *testing.T) {
	grant := &route.Grant{Hosts: []string{"*.A.example.com", "a.test:8443"}, PathPrefixes: []string{"/short/"}}
	for _, c := range []struct {
		route   string
		grant   *route.Grant
		allowed bool
	}{
		{"/anything", nil, true},
		{"/v2/specialize", nil, true}, // An exact route reaches the handler as /.
		{"/v2*", nil, false},
		{"/V2/Specialize/*", nil, false},
		{"/specialize*", nil, false},
		{"/v2/shop*", nil, true},
		{"/auth*", nil, false},
		{"/fission-function/a/b", nil, false},
		{"/_functionapp/marker*", nil, false},
		{"/a/shop", grant, true},
		{"/ab/shop", grant, false},
		{"/short*", grant, true},
		{"/shorter", grant, false},
		{"shop.a.example.com/any", grant, true},
		{"a.example.com/a/shop", grant, false},
		{"shopa.example.com/any", grant, false},
		{"a.test/any", grant, true},
		{"/a/{rest:.*}x", grant, true},
		{"/short{x}", grant, false},
	} {
		if failure := route.CheckAllowed(parse(c.route), "a", c.grant); (failure == nil) != c.allowed {
			t.Errorf("%s: allowed should be %v, got %+v", c.route, c.allowed, failure)
		}
	}
}

func TestConflicts(t *testing.T) {
	for _, c := range []struct {
		one, other             string
		acrossNamespaces, here bool
	}{
		{"/x", "/x", true, true},
		{"/x", "POST /x", true, false},
		{"/x", "/x/", false, false},
		{"/x*", "/x/y", true, false},
		{"/x*", "/xy", false, false},
		{"/x*", "/x/*", true, true},
		{"/x/y*", "/x", false, false},
		{"/x", "shop.test/x", true, false},
		{"a.test/x", "b.test/x", false, false},
		{"a.test/x", "A.test:80/x", true, false},
		{"/x/1", "/x/{id}", true, false},
		{"/x/{a}", "/x/{b}", true, true},
		{"/x/{id}", "/x/1/2", false, false},
		{"/x/{id:[0-9]{3}}", "/x/1/2", false, false},
		{"/x/{id:[^/]+}/a", "/x/1/b", false, false},
		{"/x/{rest:.*}", "/x/1/2", true, false},
		{"/x/{rest:[a-z/]+}/a", "/x/b/c/a", true, false},
		{"/x/{rest:.*}", "/x", false, false},
	} {
		for namespace, conflict := range map[string]bool{"theirs": c.acrossNamespaces, "ours": c.here} {
			for _, pair := range [][2]string{{c.one, c.other}, {c.other, c.one}} {
				table := []route.Entry{{RouteStatus: parse(pair[1]), Namespace: namespace}}
				if failure := route.CheckConflicts(claim(pair[0]), false, table); (failure != nil) != conflict {
					t.Errorf("%s beside %s in %s: conflict should be %v, got %+v", pair[0], pair[1], namespace, conflict, failure)
				}
			}
		}
	}
}

func TestANamespacesPathIsItsOwn(t *testing.T) {
	if failure := route.CheckConflicts(claim("/theirs/x"), true, nil); failure == nil || failure.Reason != v1alpha1.ReasonRouteNotAllowed {
		t.Errorf("another namespace's path: got %+v", failure)
	}
	if failure := route.CheckConflicts(claim("/ours/x"), true, nil); failure != nil {
		t.Errorf("the namespace's own path: got %+v", failure)
	}
}

func TestAnOlderParameterMayNotTakeAFixedPathsCalls(t *testing.T) {
	old, young := time.Unix(1, 0), time.Unix(2, 0)
	for _, c := range []struct {
		claimed, held           string
		claimedSince, heldSince time.Time
		conflict                bool
	}{
		{"/u/me", "/u/{id}", time.Time{}, old, true},
		{"/u/me", "/u/{id:[0-9]+}", time.Time{}, old, false},
		{"/u/me/photo", "/u/{rest:.+}", time.Time{}, old, true},
		{"POST /u/me", "/u/{id}", time.Time{}, old, false},
		{"/u/me", "/u/{id}", old, young, false},
		{"/u/{id}", "/u/me", time.Time{}, old, false},
		{"/u/{id}", "/u/me", old, young, true},
	} {
		claimed, held := claim(c.claimed), claim(c.held)
		claimed.Since, held.Since = c.claimedSince, c.heldSince
		if failure := route.CheckConflicts(claimed, false, []route.Entry{held}); (failure != nil) != c.conflict {
			t.Errorf("%+v: got %+v", c, failure)
		}
	}
}
