package build_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
)

func TestABuildThatMeetsAStorageOutageWaitsForStorage(t *testing.T) {
	const refused = `"http://storagesvc.fission/v1/archive": dial tcp 10.0.0.1:80: connect: connection refused`
	const upload = build.SuccessLine + "\nError uploading deployment package: Internal error - "
	job := jobOf(specOf("python", files{"main.py": ""}, &v1alpha1.Build{Command: "make"}))
	for log, reason := range map[string]string{
		"error fetching source package: Invalid argument - failed to download url from archive: Get " + refused: v1alpha1.ReasonStorageUnavailable,
		upload + "error uploading zip file: Post " + refused:                                                    v1alpha1.ReasonStorageUnavailable,
		upload + "error uploading zip file: Upload error 500 Internal Server Error":                             v1alpha1.ReasonStorageUnavailable,
		upload + "error uploading zip file: Upload error 413 Request Entity Too Large":                          v1alpha1.ReasonBuildFailed,
	} {
		NewWithT(t).Expect(job.Explain(log+"\n").Reason).To(Equal(reason), log)
	}
}
