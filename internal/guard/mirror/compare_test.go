package mirror

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/guard"
)

func answerOf(body, encoding string) *answer {
	a := &answer{status: 200, encoding: encoding}
	if encoding == "gzip" {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write([]byte(body))
		_ = packer.Close()
		body = packed.String()
	}
	_, _ = a.Write([]byte(body))
	return a
}

func TestDifferencesAreNamedByPlace(t *testing.T) {
	for _, c := range []struct{ stable, candidate, ignore, want string }{
		{`{"a": 1, "b": ["\u00fc"]}`, "\ufeff{\"b\":[\"ü\"],\"a\":1}\r\n", "", ""},
		{`{"n": 9007199254740993}`, `{"n": 9007199254740992}`, "", "$.n"},
		{`{"a": null, "b": 1, "d": {}}`, `{"b": "1", "c.d": null, "d": []}`, "", `$.a $.b $["c.d"] $.d`},
		{`{"a": 1}`, `{"a": {}}`, "", "$.a"},
		{`[{"p": 1}, {"p": 2}]`, `[{"p": 3}, {"p": 4}]`, "", "$[*].p"},
		{`{"items": [{"at": 1}]}`, `{"items": [{"at": 2}, {}]}`, "items[*].at", "$.items[*]"},
		{`{"meta": {"a": [1]}, "metal": 1}`, `{"metal": 2}`, "$.meta", "$.metal"},
		{`{"a": {"id": 1}, "b": {"id": 1, "n": 1}}`, `{"a": {"id": 2}, "b": {"n": 2}}`, "$.*.id", "$.b.n"},
		{`{}`, `{} {}`, "", "body"},
		{`1`, `2`, "", "body"},
		{`text`, ``, "", "body"},
		{`text`, strings.Repeat("x", MaxBody+1), "", ""},
	} {
		var ignore []guard.JSONPath
		if path, err := guard.ParseJSONPath(c.ignore); err == nil {
			ignore = append(ignore, path)
		}
		for _, encoding := range []string{"", "gzip"} {
			found := differences(answerOf(c.stable, ""), answerOf(c.candidate, encoding), ignore)
			NewWithT(t).Expect(strings.Join(found, " ")).To(Equal(c.want), c.stable)
		}
	}
}

func TestWhatCannotBeUnpackedIsComparedByStatus(t *testing.T) {
	g, stable, candidate := NewWithT(t), answerOf("a", "br"), answerOf("b", "br")
	g.Expect(differences(stable, candidate, nil)).To(BeEmpty())
	candidate.status = 404
	g.Expect(differences(stable, candidate, nil)).To(ConsistOf("status"))
}

func TestDifferencesAreBounded(t *testing.T) {
	var body strings.Builder
	for key := range 100 {
		fmt.Fprintf(&body, `"%d": 1,`, key)
	}
	NewWithT(t).Expect(differences(answerOf("{"+body.String()+`"": 1}`, ""), answerOf("{}", ""), nil)).To(HaveLen(guard.MaxDifferences))
}
