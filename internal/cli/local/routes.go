//go:build unix

package local

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"

	"github.com/fission/fission/pkg/utils/httpmux"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
	"functionapp.dev/operator/internal/guard"
)

// routesOf returns an app's routes. If the app has not chosen its own path, the first is /, which saves typing.
func routesOf(app *v1alpha1.FunctionApp) []v1alpha1.RouteStatus {
	routes := slices.DeleteFunc(route.Wanted(app), func(r v1alpha1.RouteStatus) bool { return r.Path == "" })
	if len(routes) == 0 {
		return []v1alpha1.RouteStatus{{Path: "/", Prefix: true, Methods: route.AllMethods}}
	}
	// An app that sees its whole path would not know / as its own.
	if root := routes[0]; (app.Spec.Route == nil || app.Spec.Route.Path == "") && root.Prefix == root.StripPrefix {
		root.Path = "/"
		return slices.Insert(routes, 0, root)
	}
	return routes
}

// handler matches a call with the router's own matcher. It calls answered when the reply begins.
func (i *instance) handler(answered func()) http.Handler {
	mux := httpmux.New()
	for _, each := range byPrecedence(i.routes) {
		register(mux, each, i.proxy(each, answered))
	}
	mux.HandlePrefix("/", http.HandlerFunc(i.refuseUnrouted))
	return mux.Handler()
}

// byPrecedence puts exact paths first, and then longer prefixes.
func byPrecedence(routes []v1alpha1.RouteStatus) []v1alpha1.RouteStatus {
	rank := func(r v1alpha1.RouteStatus) int {
		if r.Prefix {
			return -len(r.Path)
		}
		return math.MinInt
	}
	return slices.SortedStableFunc(slices.Values(routes), func(a, b v1alpha1.RouteStatus) int { return cmp.Compare(rank(a), rank(b)) })
}

func register(mux *httpmux.Mux, r v1alpha1.RouteStatus, handler http.Handler) {
	var methods []string
	for _, method := range r.Methods {
		methods = append(methods, string(method))
	}
	mux.Handle(r.Path, handler).Methods(methods...)
	if r.Prefix {
		mux.HandlePrefix(strings.TrimSuffix(r.Path, "/")+"/", handler).Methods(methods...)
	}
}

// refuseUnrouted says more than Fission's 404 and 405 do.
func (i *instance) refuseUnrouted(w http.ResponseWriter, request *http.Request) {
	paths, status := httpmux.New(), http.StatusNotFound
	var offered []string
	for _, r := range i.routes {
		offered = append(offered, fmt.Sprintf("%s takes %v", r.Path, r.Methods))
		r.Methods = []v1alpha1.Method{v1alpha1.Method(request.Method)}
		register(paths, r, http.NotFoundHandler())
	}
	if _, matches := paths.Match(request); matches {
		status = http.StatusMethodNotAllowed
	}
	http.Error(w, "No route of the app takes this call: "+strings.Join(offered, ", ")+". For the paths below one, set route.prefix.", status)
}

func (i *instance) proxy(r v1alpha1.RouteStatus, answered func()) http.Handler {
	proxy := &httputil.ReverseProxy{
		Transport: i.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(call *httputil.ProxyRequest) {
			call.Out.URL.Scheme, call.Out.URL.Host = "http", i.address
			forward(call, r)
		},
		ModifyResponse: func(*http.Response) error { answered(); return nil },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			refuse(w, http.StatusBadGateway, guard.Refusal{Error: "WorkerFailed", Revision: i.revision, Message: "the guard gave no answer: " + err.Error()})
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// Otherwise a quick reply closes the request's body while the proxy still reads it, and is cut. See docs/guard.md.
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, request)
	})
}

// forward gives a call the path and the headers that Fission's router would.
func forward(call *httputil.ProxyRequest, r v1alpha1.RouteStatus) {
	in, out := call.In, call.Out
	out.URL.RawQuery = in.URL.RawQuery
	switch {
	case !r.Prefix:
		out.URL.Path = "/"
	case r.StripPrefix && r.Path != "/":
		out.URL.Path = "/" + strings.TrimPrefix(strings.TrimPrefix(in.URL.Path, r.Path), "/")
	}
	out.Header.Set("X-Fission-Full-Url", in.URL.RequestURI())
	for name, value := range httpmux.Vars(in) {
		out.Header.Set("X-Fission-Params-"+name, value)
	}
	out.Header["X-Forwarded-For"] = in.Header["X-Forwarded-For"]
	call.SetXForwarded()
	// A tunnel in front of this port knows the public host and scheme.
	for _, name := range []string{"Forwarded", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if delete(out.Header, name); in.Header[name] != nil {
			out.Header[name] = in.Header[name]
		}
	}
}
