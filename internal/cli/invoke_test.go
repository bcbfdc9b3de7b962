package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"functionapp.dev/operator/api/v1alpha1"
)

// echo stands for a router. It describes each request, and answers with the status in the header Want.
func echo(t *testing.T) *httptest.Server {
	router := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		_, _ = fmt.Sscan(r.Header.Get("Want"), &status)
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/auth/login" && strings.Contains(string(body), "hunter2") {
			fmt.Fprint(w, `{"accesstoken": "issued"}`)
			return
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprintf(w, "%s %s|%s|%s|%s|%s", r.Method, r.RequestURI, strings.Split(r.Host, ":")[0], r.Header.Get("Authorization"), r.Header.Get("Content-Type"), body)
	}))
	t.Cleanup(router.Close)
	return router
}

func routedBy(url string, route v1alpha1.RouteStatus) change {
	return func(app *v1alpha1.FunctionApp) {
		route.Path = app.Status.Path
		if app.Status.Route = &route; url != "" {
			app.Status.URL = url + route.Path
		}
	}
}

// invokeHello runs in real time, as someone who may not port-forward.
func invokeHello(t *testing.T, app *v1alpha1.FunctionApp, args ...string) (stdout, stderr string, code int) {
	var out, errOut strings.Builder
	s := newSession(genericiooptions.IOStreams{In: strings.NewReader("\xff\x00"), Out: &out, ErrOut: &errOut})
	*s.flags.KubeConfig = filepath.Join(t.TempDir(), "kubeconfig")
	NewWithT(t).Expect(os.WriteFile(*s.flags.KubeConfig, []byte(kubeconfig), 0o600)).To(Succeed())
	credentials := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "faas", Name: "router"}, Data: map[string][]byte{"password": []byte("hunter2")}}
	s.client = fake.NewClientBuilder().WithScheme(scheme).WithObjects(app, credentials).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(_ context.Context, _ client.WithWatch, object client.Object, _ ...client.CreateOption) error {
			object.(*authorizationv1.SelfSubjectAccessReview).Status.Allowed = false
			return nil
		},
	}).Build()
	code = run(t.Context(), s, append([]string{"kubectl-fnapp", "--token=of-the-cluster", "invoke", "hello"}, args...))
	return out.String(), errOut.String(), code
}

func TestInvokeSendsWhatItIsTold(t *testing.T) {
	t.Setenv(tokenVariable, "")
	app := hello(atGate, routedBy(echo(t).URL, v1alpha1.RouteStatus{Host: "shop.example.com", Prefix: true}))
	app.Status.Candidate.PreviewPath = "/team/hello/preview-1"
	for want, args := range map[string][]string{
		"GET /team/hello|shop.example.com|||":                                    nil,
		`POST /team/hello|shop.example.com||application/json|{"a": 1}`:           {"-d", `{"a": 1}`},
		"PUT /team/hello|shop.example.com||application/octet-stream|\xff\x00":    {"-X", "put", "-d", "@-"},
		"POST /team/hello|other.example.com||text/csv|1":                         {"-d", "1", "-H", "content-type: text/csv", "-H", "Host:other.example.com"},
		"GET /team/hello/a%20b?q=1&r=x%26y%3Dz|shop.example.com|||":              {"--path", "a b?q=1", "-q", "r=x&y=z"},
		"GET /team/hello/preview-1|shop.example.com|Bearer jwt||":                {"--preview", "--router-token", "jwt\r\n"},
		"GET /team/hello|shop.example.com|Bearer issued||":                       {"--login", "--fission-namespace", "faas"},
		"GET /team/hello|shop.example.com|Basic mine||":                          {"--router-token", "jwt", "-H", "Authorization: Basic mine"},
		"DELETE /team/hello|shop.example.com||text/plain; charset=utf-8|no more": {"-X", "DELETE", "-d", "no more", "-H", "Want: 302"},
	} {
		stdout, stderr, code := invokeHello(t, app, args...)
		NewWithT(t).Expect([]any{stdout, stderr, code}).To(Equal([]any{want, "", 0}))
	}
	t.Setenv(tokenVariable, "from-the-variable")
	stdout, _, _ := invokeHello(t, app, "-i")
	NewWithT(t).Expect(stdout).To(And(HavePrefix("HTTP/1.1 200 OK\n"), HaveSuffix("|Bearer from-the-variable||")))
}

func TestInvokeFillsInParameters(t *testing.T) {
	g := NewWithT(t)
	app := hello(func(app *v1alpha1.FunctionApp) { app.Status.Path = "/items/{id}/photo" }, routedBy(echo(t).URL, v1alpha1.RouteStatus{}))
	_, stderr, _ := invokeHello(t, app)
	g.Expect(stderr).To(ContainSubstring("give all that follows /items/ with --path"))
	stdout, _, _ := invokeHello(t, app, "--path", "7/photo")
	g.Expect(stdout).To(HavePrefix("GET /items/7/photo|"))
}

func TestInvokeSaysWhatIsWrong(t *testing.T) {
	open, closed := routedBy(echo(t).URL, v1alpha1.RouteStatus{}), echo(t)
	closed.Close()
	for want, test := range map[string]struct {
		app  *v1alpha1.FunctionApp
		args []string
	}{
		"answered 504 Gateway Timeout":                      {hello(open), []string{"-H", "Want: 504"}},
		"pass a fresh token":                                {hello(open), []string{"-H", "Want: 401"}},
		"--path needs spec.route.prefix":                    {hello(open), []string{"--path", "x"}},
		"has no preview":                                    {hello(open), []string{"--preview"}},
		"--header number 1 must be like":                    {hello(open), []string{"-H", "A: b\r\nC: d"}},
		"must be like https://":                             {hello(open), []string{"--router-url", "router"}},
		"credentials cannot be read from namespace fission": {hello(open), []string{"--login"}},
		"goes straight to a pod, but you lack the right":    {hello(), nil},
		"has no schedule":                                   {hello(), []string{"--schedule=1"}},
		"takes no GET; choose one of [PATCH]":               {hello(routedBy("", v1alpha1.RouteStatus{Methods: []v1alpha1.Method{"PATCH"}})), nil},
		"at stage LoadFailed":                               {hello(rejected, func(app *v1alpha1.FunctionApp) { app.Status.Stable = nil }), nil},
		"cannot be reached from here":                       {hello(routedBy(closed.URL, v1alpha1.RouteStatus{})), nil},
		"you lack the right to list pods and to create pods/portforward in namespace fission": {hello(routedBy("", v1alpha1.RouteStatus{})), nil},
	} {
		_, stderr, code := invokeHello(t, test.app, test.args...)
		NewWithT(t).Expect(stderr).To(ContainSubstring(want))
		NewWithT(t).Expect(code).To(Equal(exitFailure))
	}
}
