package route_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/app/route"
)

// sharedKeys are those by which a claim to one path would find a route of another.
func sharedKeys(claimed, held string) []string {
	kept := route.IndexKeys(held)
	return slices.DeleteFunc(route.OverlapKeys(claimed), func(key string) bool { return !slices.Contains(kept, key) })
}

func TestTheIndexFindsEveryRouteInTheWayOnce(t *testing.T) {
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "a", "a", "a", "b", "", "{id}", "a{n:[0-9]*}", "{rest:.+}", "{two:a/b}"}
	draw := func() (text string) {
		for range 1 + random.IntN(6) {
			text += "/" + parts[random.IntN(len(parts))]
		}
		return text + []string{"", "*"}[random.IntN(2)]
	}
	conflicts := map[string]int{}
	for range 50_000 {
		wanted := claim(draw())
		held := route.Entry{RouteStatus: parse(draw()), Namespace: []string{"ours", "theirs"}[random.IntN(2)], Since: time.Unix(1, 0)}
		if route.CheckConflicts(wanted, false, []route.Entry{held}) != nil {
			conflicts[held.Namespace]++
			g.Expect(sharedKeys(wanted.Path, held.Path)).To(HaveLen(1), "%s is in the way of %s", held.Path, wanted.Path)
		}
	}
	g.Expect(conflicts).To(And(HaveLen(2), HaveEach(BeNumerically(">", 100))))
}

func TestTheIndexLeavesOutNeighbours(t *testing.T) {
	g := NewWithT(t)
	g.Expect(sharedKeys("/team/shop", "/team/cart")).To(BeEmpty())
	g.Expect(sharedKeys("/team/shop", "/team/shopping/{id}")).To(BeEmpty())
	g.Expect(sharedKeys("/api/v1/shop/{id}", "/api/v1/cart/{id}")).To(BeEmpty())
}
