package server

import (
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
)

func TestRedirectsAndCookiesMoveUnderTheStrippedPrefix(t *testing.T) {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/admin", nil)
	r.Header.Set("X-Fission-Full-Url", "/team/shop/admin")
	header := http.Header{
		"Location":   {"/login?next=/admin", "/team/shop/login", "//other.example/", "https://other.example/", "login"},
		"Set-Cookie": {"a=1; path=/admin; Secure", "b=2; Path=/", "c=3; Path=/team/shop/admin", "d=path=/admin"},
	}
	moveUnderPrefix(header, r)
	NewWithT(t).Expect(header).To(Equal(http.Header{
		"Location":   {"/team/shop/login?next=/admin", "/team/shop/login", "//other.example/", "https://other.example/", "login"},
		"Set-Cookie": {"a=1; path=/team/shop/admin; Secure", "b=2; Path=/", "c=3; Path=/team/shop/admin", "d=path=/admin"},
	}))
}
