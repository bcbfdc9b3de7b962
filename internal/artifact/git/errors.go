package git

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"syscall"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/artifact/egress"
	"functionapp.dev/operator/internal/kube/statuserr"
)

// serverError says why a server could not be read. Its text is shown to the user.
type serverError string

func (e serverError) Error() string { return string(e) }

func serverErrorf(format string, args ...any) error { return serverError(fmt.Sprintf(format, args...)) }

// describe words an error of a conversation. A library's own text may quote the server, which may repeat the
// credentials. It also holds ports and times, with which every failed poll would change status.
func describe(err error) string {
	if own, ok := errors.AsType[serverError](err); ok {
		return string(own)
	}
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Sprintf("the operator cannot write to its temporary folder (%v)", disk.Err)
	}
	switch {
	case errors.Is(err, egress.ErrLocalAddress):
		return egress.ErrLocalAddress.Error()
	case isA[*net.DNSError](err):
		return "the host name does not resolve"
	case isA[x509.UnknownAuthorityError](err):
		return "the server's certificate is from an unknown authority; put the authority's certificate in the Secret, as ca.crt"
	case isA[*tls.CertificateVerificationError](err):
		return "the server's certificate has expired, or is for another name"
	}
	// It is chance whether a server that hangs up shows as one of these, or as the end of its answer.
	if errno, ok := errors.AsType[syscall.Errno](err); ok && errno != syscall.ECONNRESET && errno != syscall.EPIPE {
		return errno.Error()
	}
	return "the server broke off, or does not answer as Git does"
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func notAllowed(lead string, target *url.URL) error {
	host := fmt.Sprintf("%.10s://%.300s", target.Scheme, target.Host)
	return statuserr.Newf(v1alpha1.ReasonInvalidSource,
		"%s %s, a host that is not allowed; the administrator can allow it with the operator's flag --git-host=%[2]s", lead, host)
}

// refuse returns the error for what is wrong with a commit, which no retry can cure.
func refuse(format string, args ...any) error {
	return statuserr.Permanent(v1alpha1.Failuref(v1alpha1.ReasonInvalidSource, format, args...))
}

func badSecret(format string, args ...any) error {
	return statuserr.Newf(v1alpha1.ReasonReferenceNotFound, "in the Secret that code.git.secretRef names, "+format, args...)
}
