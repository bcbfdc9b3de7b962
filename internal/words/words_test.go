package words

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestClip(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Clip("12345678", 8)).To(Equal("12345678"))
	g.Expect(Clip("123456789", 8)).To(Equal("12345..."))
	g.Expect(Clip("日本語", 8)).To(Equal("日..."), "a character is not cut in two")
	g.Expect(Clip("a\xffb", 8)).To(Equal("ab"))
}

func TestSome(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Some([]string{"b", "a"}, 2)).To(Equal("b, a"))
	g.Expect(Some([]string{"b", "a", "c", "d"}, 2)).To(Equal("b, a and 2 more"))
}
