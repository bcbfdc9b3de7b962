package simulator

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// authentication holds the routers' only user. The token replaces a JWT, and does not expire.
type authentication struct {
	login fv1.AuthLogin
	token string
}

// RequireTokens turns on Fission's authentication, and stores new credentials in the Secret
// named router. It returns a bearer token for the routers, and revokes earlier tokens.
func (f *Fission) RequireTokens(ctx context.Context) (token string, err error) {
	user := &authentication{login: fv1.AuthLogin{Username: "admin", Password: rand.Text()}, token: rand.Text()}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "router"}}
	_, err = controllerutil.CreateOrUpdate(ctx, f.client, secret, func() error {
		secret.Data = map[string][]byte{"username": []byte(user.login.Username), "password": []byte(user.login.Password)}
		return nil
	})
	f.locked(func() { f.authentication = user })
	return user.token, err
}

// AllowAnonymous turns Fission's authentication off again.
func (f *Fission) AllowAnonymous() { f.locked(func() { f.authentication = nil }) }

// authenticate reports whether a request may be routed. If not, it writes the response.
func (f *Fission) authenticate(w http.ResponseWriter, request *http.Request) bool {
	var user *authentication
	f.locked(func() { user = f.authentication })
	var login fv1.AuthLogin
	switch {
	case user == nil:
		return true
	case request.URL.Path != "/auth/login":
		if request.Header.Get("Authorization") == "Bearer "+user.token {
			return true
		}
	case json.NewDecoder(request.Body).Decode(&login) == nil && login == user.login:
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(fv1.RouterAuthToken{AccessToken: user.token, TokenType: "Bearer"}) // The client may have disconnected.
		return false
	}
	http.Error(w, "unauthorized", http.StatusUnauthorized)
	return false
}
