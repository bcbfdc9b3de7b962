package fission

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAFetchersLogTellsStorageFromCode(t *testing.T) {
	const started = "not JSON\n" + `{"level":"info","msg":"fetcher ready to receive requests"}` + "\n"
	gaveUp := func(cause string) []byte {
		return []byte(started + `{"level":"error","msg":"error specializing function pod","statusCode":400,"error":"` + cause + `"}`)
	}
	g := NewWithT(t)
	g.Expect(parseFetcherLog([]byte(started))).To(BeNil())
	g.Expect(parseFetcherLog([]byte(started + `{"msg":"successfully placed"}`))).To(Equal(&FetchResult{}))
	g.Expect(parseFetcherLog(gaveUp("error specializing function pod: Internal error - failed to download url"))).
		To(Equal(&FetchResult{}), "the code's own error may sound like the fetcher's")

	for cause, told := range map[string]string{
		"error fetching deploy package: failed to download url from archive http://hush: dial tcp: i/o timeout": "storage service (i/o timeout)",
		"error fetching deploy package: failed to verify checksum: hush":                                        "storage service",
		"error getting package information: hush: connection refused":                                           "Package with its code (connection refused)",
	} {
		g.Expect(parseFetcherLog(gaveUp(cause)).Failure).To(And(
			HaveField("Reason", "StorageUnavailable"), HaveField("Message", And(ContainSubstring(told), Not(ContainSubstring("hush"))))))
	}
}
