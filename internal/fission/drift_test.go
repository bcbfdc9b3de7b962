package fission

import (
	"testing"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func storedPool() *fv1.Environment {
	return withDigest(&fv1.Environment{ObjectMeta: metav1.ObjectMeta{UID: "first", Generation: 1}, Spec: fv1.EnvironmentSpec{Poolsize: 1}})
}

func TestASpecThatIsAsItsDigestSaysIsNotEditedAtAnyGeneration(t *testing.T) {
	pool := storedPool()
	pool.Generation = 7
	NewWithT(t).Expect(Edited(pool)).To(BeFalse())
}

func TestACopyFromABackupIsEditedOnlyOnceItsOwnGenerationMoves(t *testing.T) {
	g, pool := NewWithT(t), storedPool()
	ResetSpec(pool, storedPool())
	pool.Generation, pool.Spec.Runtime.Image = 2, "mirror"
	g.Expect(Edited(pool)).To(BeFalse())

	pool.UID, pool.Generation = "restored", 1
	g.Expect(Edited(pool)).To(BeFalse())
	pool.Generation = 2
	g.Expect(Edited(pool)).To(BeTrue())
}

func TestClosingAPoolIsNoEditAndHidesNone(t *testing.T) {
	for generation, edited := range map[int64]bool{1: false, 2: true} {
		pool := storedPool()
		pool.Generation, pool.Spec.Runtime.Image = generation, "other"
		ClosePool(pool)
		pool.Generation, pool.Spec.Runtime.Image = generation+1, "mirror"
		NewWithT(t).Expect(Edited(pool)).To(Equal(edited))
	}
}

func TestAFunctionWithNoDigestIsWrittenOnlyForAnEditOrANewScale(t *testing.T) {
	g := NewWithT(t)
	scaledTo := func(most int) *fv1.Function {
		function := &fv1.Function{ObjectMeta: metav1.ObjectMeta{Generation: 3}}
		function.Spec.InvokeStrategy.ExecutionStrategy.MaxScale = most
		return function
	}
	live := scaledTo(2)
	g.Expect(FunctionEdited(live, withDigest(scaledTo(5)))).To(BeFalse())
	g.Expect(Rescale(live, withDigest(scaledTo(2)))).To(BeFalse())
	g.Expect(Rescale(live.DeepCopy(), withDigest(scaledTo(5)))).To(BeTrue())
	live.Spec.FunctionTimeout = 1
	g.Expect(FunctionEdited(live, withDigest(scaledTo(2)))).To(BeTrue())
}
