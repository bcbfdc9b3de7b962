package manager

import (
	"fmt"
	"slices"

	"github.com/golang-jwt/jwt/v5"
)

// usualAPIAudience is the API server's audience in most clusters.
const usualAPIAudience = "https://kubernetes.default.svc"

// checkAudiences refuses to allow an audience that the API server accepts, since an app would then have the
// rights of Fission's fetcher. The operator's own token, which may be empty, is made out to all of those.
func checkAudiences(allowed []string, ownToken string) error {
	var claims jwt.RegisteredClaims
	_, _, _ = jwt.NewParser().ParseUnverified(ownToken, &claims) // Outside a cluster, the operator may have none.
	for _, audience := range append(claims.Audience, usualAPIAudience, usualAPIAudience+".cluster.local") {
		if slices.Contains(allowed, audience) {
			return fmt.Errorf("--allow-token-audience=%s would give apps a token for the API server; remove it", audience)
		}
	}
	return nil
}
