package rollout

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"functionapp.dev/operator/api/v1alpha1"
)

func TestTheHandshakeWithTheRouters(t *testing.T) {
	closeRoute := func(h *Handshake) {
		h.Status.Stable, h.Status.Route, h.Status.Instances = nil, nil, h.Status.Instances[:1]
	}
	for name, c := range map[string]struct {
		triggerState string
		change       func(*Handshake)
		step         HandshakeStep
		function     string
	}{
		"an update":                        {"", func(*Handshake) {}, AnnounceFunction, "new"},
		"an announced Function":            {"", func(h *Handshake) { h.Announced.Insert("new") }, WriteTriggers, ""},
		"a first deploy":                   {"", func(h *Handshake) { h.HasTriggers = false }, WriteTriggers, ""},
		"a first deploy that adopts":       {"", func(h *Handshake) { h.HasTriggers, h.Status.Route.Adopt = false, "legacy" }, AnnounceFunction, "new"},
		"a terminating namespace":          {"", func(h *Handshake) { h.Terminating = true }, WriteTriggers, ""},
		"written triggers":                 {"second", func(*Handshake) {}, ConfirmTriggers, "new"},
		"confirmed triggers":               {"first", func(*Handshake) {}, Agreed, ""},
		"triggers that no marker can join": {"second", func(h *Handshake) { h.Terminating = true }, Agreed, ""},
		"a route without any Function":     {"second", func(h *Handshake) { h.Callable = nil }, WriteTriggers, ""},
		"a closed route":                   {"second", closeRoute, ConfirmTriggers, "old"},
		"a closed route with nothing left": {"second", func(h *Handshake) { closeRoute(h); h.Callable = nil }, Agreed, ""},
	} {
		h := Handshake{
			Status: &v1alpha1.FunctionAppStatus{
				Stable: &v1alpha1.Release{FunctionName: "new", Weight: 100}, Route: &v1alpha1.RouteStatus{Path: "/a"}, ConfirmedRouting: "first",
				Instances: []v1alpha1.Instance{{Name: "old", Served: true, State: v1alpha1.InstanceLeaving}, {Name: "new", Served: true, State: v1alpha1.InstanceServing}},
			},
			Callable: sets.New("old", "new"), Announced: sets.New("old"), HasTriggers: true, TriggerState: c.triggerState,
		}
		c.change(&h)
		step, function := h.Next()
		NewWithT(t).Expect([]any{step, function}).To(Equal([]any{c.step, c.function}), name)
	}
}
