package kube

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTruncate(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Truncate("12345678", 8)).To(Equal("12345678"))
	g.Expect(Truncate("123456789", 8)).To(Equal("12345..."))
	g.Expect(Truncate("日本語", 8)).To(Equal("日..."), "a character is not cut in two")
	g.Expect(Truncate("a\xffb", 8)).To(Equal("ab"))
}

func TestListNames(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ListNames([]string{"b", "a"}, 2)).To(Equal("b, a"))
	g.Expect(ListNames([]string{"b", "a", "c", "d"}, 2)).To(Equal("b, a and 2 more"))
}
