package kube

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MaxMessage is the longest message that the CRDs allow. The API server refuses a whole status with a longer one.
const MaxMessage = 4000

// Conditions sets conditions in a list, all with the same observed generation and time.
type Conditions struct {
	List       *[]metav1.Condition
	Generation int64
	Now        time.Time
}

// Set makes a condition True or False.
func (c Conditions) Set(conditionType string, isTrue bool, reason, message string) {
	condition := metav1.Condition{
		Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: Truncate(message, MaxMessage),
		ObservedGeneration: c.Generation, LastTransitionTime: metav1.NewTime(c.Now),
	}
	if isTrue {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(c.List, condition)
}

// SetWhile sets a condition to True, or removes it. kstatus expects that of Reconciling and Stalled.
func (c Conditions) SetWhile(conditionType string, isTrue bool, reason, message string) {
	if isTrue {
		c.Set(conditionType, true, reason, message)
	} else {
		meta.RemoveStatusCondition(c.List, conditionType)
	}
}
