package pack

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// toYAML writes code as literal blocks, so that a diff of the manifest reads like one of the files.
func toYAML(objects ...*unstructured.Unstructured) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	for _, object := range objects {
		if object == nil {
			continue
		}
		if err := encoder.Encode(nodeOf(object.Object)); err != nil {
			return nil, err
		}
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// leading keys come first, in this order, and code comes last, so that the settings are at the top.
var leading = []string{"apiVersion", "kind", "metadata", "name", "language"}

func rank(key string) int {
	if place := slices.Index(leading, key); place >= 0 {
		return place - len(leading)
	} else if key == "code" {
		return 1
	}
	return 0
}

func nodeOf(value any) *yaml.Node {
	node := &yaml.Node{}
	switch value := value.(type) {
	case map[string]any:
		node.Kind = yaml.MappingNode
		keys := slices.Sorted(maps.Keys(value))
		slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
		for _, key := range keys {
			node.Content = append(node.Content, nodeOf(key), nodeOf(value[key]))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
	case string:
		node.Kind, node.Tag, node.Value, node.Style = yaml.ScalarNode, "!!str", value, styleOf(value)
	default:
		_ = node.Encode(value) // A number, a boolean or null, from JSON.
	}
	return node
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z_/][-\w./]*$`)
	// The YAML 1.1 of kubectl takes these for booleans.
	oldBoolean = regexp.MustCompile(`^(?i:y|n|yes|no|on|off)$`)
)

// styleOf chooses quotes wherever another style might not read back the same.
func styleOf(text string) yaml.Style {
	unsafe := func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) }
	switch {
	case plainWord.MatchString(text) && !oldBoolean.MatchString(text):
		return 0
	case strings.Contains(text, "\n") && text == strings.TrimLeft(text, " \t\n") && !strings.ContainsFunc(text, unsafe):
		return yaml.LiteralStyle
	}
	return yaml.DoubleQuotedStyle
}
