package fission

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const (
	// LoginSecret holds the router's one user, when Fission's authentication is on.
	LoginSecret = "router"
	// FeatureConfig is the ConfigMap that says whether authentication is on, and where to log in.
	FeatureConfig = "feature-config"

	maxLoginReply = 16 << 10
)

// Login returns a token from the router at an address such as http://10.0.0.1:8888,
// with the credentials that the chart put in Fission's namespace.
func Login(ctx context.Context, cluster client.Reader, namespace string, routers *http.Client, address string) (string, error) {
	var secret corev1.Secret
	if err := cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: LoginSecret}, &secret); err != nil {
		return "", fmt.Errorf("its credentials cannot be read from namespace %s: %w", namespace, err)
	}
	path, err := loginPath(ctx, cluster, namespace)
	if err != nil {
		return "", fmt.Errorf("its login path cannot be read from ConfigMap %s/%s: %w", namespace, FeatureConfig, err)
	}
	credentials, _ := json.Marshal(fv1.AuthLogin{Username: string(secret.Data["username"]), Password: string(secret.Data["password"])}) // Strings always marshal.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+path, bytes.NewReader(credentials))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := routers.Do(request)
	if err != nil {
		return "", errors.New("it does not answer a login")
	}
	defer func() { _ = response.Body.Close() }()
	var token fv1.RouterAuthToken
	if err := json.NewDecoder(io.LimitReader(response.Body, maxLoginReply)).Decode(&token); err != nil || token.AccessToken == "" {
		return "", fmt.Errorf("it answers %d to a login at %s with Secret %s/%s; "+
			"an upgrade of Fission's chart changes that Secret, and the routers must then be restarted", response.StatusCode, path, namespace, LoginSecret)
	}
	return token.AccessToken, nil
}

func loginPath(ctx context.Context, cluster client.Reader, namespace string) (string, error) {
	var configMap corev1.ConfigMap
	if err := cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: FeatureConfig}, &configMap); client.IgnoreNotFound(err) != nil {
		return "", err
	}
	var features struct {
		Auth struct {
			Path string `json:"authUriPath"`
		} `json:"auth"`
	}
	text, err := base64.StdEncoding.DecodeString(configMap.Data["config.yaml"])
	if err == nil {
		err = yaml.Unmarshal(text, &features)
	}
	return cmp.Or(features.Auth.Path, "/auth/login"), err
}
