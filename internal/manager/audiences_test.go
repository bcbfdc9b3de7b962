package manager

import (
	"testing"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
)

func TestNoAudienceOfTheAPIServerCanBeAllowed(t *testing.T) {
	g := NewWithT(t)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{Audience: []string{"issuer", "k3s"}}).SignedString([]byte("key"))
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(checkAudiences([]string{"sts.amazonaws.com"}, token)).To(Succeed())
	g.Expect(checkAudiences([]string{"sts.amazonaws.com", "k3s"}, token)).To(MatchError(ContainSubstring("--allow-token-audience=k3s")))
	g.Expect(checkAudiences([]string{"https://kubernetes.default.svc"}, "")).To(HaveOccurred())
}
