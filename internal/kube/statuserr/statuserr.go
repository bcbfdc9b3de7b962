// Package statuserr is the one way in which a failure travels from where it happens to an app's status.
//
// Code that cannot do its job returns an error. If it knows what status should say, it
// returns an *Error. Any other error is a refused read or write, and Explain words it.
package statuserr

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"functionapp.dev/operator/api/v1alpha1"
)

// ErrStale says that the cache is behind the API server, so the reconcile must be repeated.
var ErrStale = errors.New("the cache is behind the API server")

// Error is an error with the reason and the message that status shows for it.
type Error struct {
	*v1alpha1.Failure
	// Subject names the instance or build that could not be made, if the error is about one.
	Subject string
	// Action is that of the WriteError behind this error, if there is one.
	Action string
	// Permanent says that another try would end the same way.
	Permanent bool
}

func (e *Error) Error() string { return e.Describe() }

// WriteError is a write that the API server did not confirm.
type WriteError struct {
	// Action is a verb and a kind, such as "creating Secret".
	Action, Name string
	Err          error
}

func (e *WriteError) Error() string { return e.Action + " " + e.Name + ": " + e.Err.Error() }
func (e *WriteError) Unwrap() error { return e.Err }

// From returns a failure as an error, and nil for nil.
func From(failure *v1alpha1.Failure) error {
	if failure == nil {
		return nil
	}
	return &Error{Failure: failure}
}

// Newf returns an error with a reason.
func Newf(reason, format string, args ...any) error {
	return From(v1alpha1.Failuref(reason, format, args...))
}

// Permanent is From for a failure that no retry can cure.
func Permanent(failure *v1alpha1.Failure) error {
	if failure == nil {
		return nil
	}
	return &Error{Failure: failure, Permanent: true}
}

// About names the instance or build that an error, which may be nil, concerns.
func About(subject string, err error) error {
	if IgnoreStale(err) == nil {
		return err
	}
	named := Explain(IgnoreStale(err))
	named.Subject = subject
	return &named
}

// Explain returns what status should say of any error. For nil, its Failure is nil.
func Explain(err error) Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return *known
	} else if err == nil {
		return Error{}
	}
	explained := Error{Failure: v1alpha1.Failuref(v1alpha1.ReasonWriteFailed, "%v; the operator keeps trying", err)}
	if apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota") {
		explained.Failure = v1alpha1.Failuref(v1alpha1.ReasonQuotaExceeded, "%v; raise the quota", err)
	}
	if write, ok := errors.AsType[*WriteError](err); ok {
		explained.Action = write.Action
	}
	return explained
}

// Catch separates the failure that an *Error carries from any other error.
func Catch(err error) (*v1alpha1.Failure, error) {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Failure, nil
	}
	return nil, err
}

// IgnoreStale returns the first of some joined errors that a fresh cache would not cure, or nil.
func IgnoreStale(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			if err := IgnoreStale(part); err != nil {
				return err
			}
		}
		return nil
	}
	if errors.Is(err, ErrStale) || errors.Is(err, context.Canceled) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
