// Package condition writes the conditions of every kind in the same way.
package condition

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"functionapp.dev/operator/internal/words"
)

// MaxMessage is the schemas' bound on a message. One longer string would make the whole status unwritable.
const MaxMessage = 4000

// Writer sets conditions as of one generation and moment.
type Writer struct {
	Conditions *[]metav1.Condition
	Generation int64
	Now        time.Time
}

// Set makes a condition True or False.
func (w Writer) Set(kind string, holds bool, reason, message string) {
	condition := metav1.Condition{
		Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: words.Clip(message, MaxMessage),
		ObservedGeneration: w.Generation, LastTransitionTime: metav1.NewTime(w.Now),
	}
	if holds {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(w.Conditions, condition)
}

// SetWhile keeps a condition that kstatus wants present only while it is True.
func (w Writer) SetWhile(kind string, holds bool, reason, message string) {
	if holds {
		w.Set(kind, true, reason, message)
	} else {
		meta.RemoveStatusCondition(w.Conditions, kind)
	}
}
