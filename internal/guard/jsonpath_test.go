package guard

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPathIsReadInEveryUsualForm(t *testing.T) {
	for text, want := range map[string]string{
		"$.meta.requestId": "$.meta.requestId", "meta.requestId": "$.meta.requestId", ".meta": "$.meta",
		"items[*].updatedAt": "$.items[*].updatedAt", "$.*.id": "$[*].id", "[*].größe": "$[*].größe",
		`$["a.b"]["c"]`: `$["a.b"].c`, "$ref": "$.$ref", `[""]`: `$[""]`,
	} {
		path, err := ParseJSONPath(text)
		NewWithT(t).Expect(path.String(), err).To(Equal(want))
	}
}

func TestAWrongPathIsRefusedWithItsCure(t *testing.T) {
	for text, cure := range map[string]string{
		"": "such as $.meta.requestId", "$": "such as $.meta.requestId", "items[0].id": "write [*]", "$..id": "name each level",
		"a.": "such as $.items[*].id", "a b": `["a key"]`, "/a/b": "such as $.items[*].id", `["\q"]`: "backslash",
	} {
		_, err := ParseJSONPath(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cure)), text)
	}
}

func FuzzThePathOfADifferenceCanBeIgnored(f *testing.F) {
	f.Add("a\"].*\n\xff")
	f.Add("*")
	f.Fuzz(func(t *testing.T, key string) {
		place := JSONPath{{Key: key}, {Any: true}}
		NewWithT(t).Expect(ParseJSONPath(place.String())).To(Equal(place))
	})
}
