// Package manifest validates YAML and JSON as the API server and the webhook would, without a cluster.
package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// document is one object and where it was written.
type document struct {
	unstructured.Unstructured
	file string
	// linesBefore counts the lines of the file above the document.
	linesBefore int
	// node knows the lines and the duplicate keys, which the object has lost.
	node *yamlnode.Node
}

var (
	separator = regexp.MustCompile(`(?m)^---[ \t]*(#.*)?$`)
	errorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// read splits a file into documents, and lists into their items.
func read(file File) ([]document, []Finding) {
	// Like kubectl, read UTF-8 and UTF-16 with a byte order mark.
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Content)
	if err != nil {
		return nil, []Finding{{File: file.Name, Line: 1, Message: "the file is not text: " + err.Error()}}
	}
	var documents []document
	var findings []Finding
	linesBefore := 0
	for _, text := range separator.Split(strings.ReplaceAll(string(decoded), "\r\n", "\n"), -1) {
		if d, err := parse([]byte(text)); err != nil {
			findings = append(findings, unreadable(file.Name, linesBefore, text, err))
		} else if d.Object != nil {
			d.file, d.linesBefore = file.Name, linesBefore
			documents = append(documents, d.items()...)
		}
		linesBefore += strings.Count(text, "\n")
	}
	return documents, findings
}

// parse reads one document with kubectl's YAML parser, for which "no" is false. A document that is not a mapping has a nil Object.
func parse(text []byte) (document, error) {
	var d document
	asJSON := text
	if !json.Valid(text) {
		var err error
		if asJSON, err = yaml.YAMLToJSON(text); err != nil {
			return d, err
		}
	}
	var value any
	if err := utiljson.Unmarshal(asJSON, &value); err != nil {
		return d, err
	}
	d.Object, _ = value.(map[string]any)
	d.node = &yamlnode.Node{Line: 1}
	if root := (yamlnode.Node{}); yamlnode.Unmarshal(text, &root) == nil && len(root.Content) == 1 {
		d.node = root.Content[0]
	}
	return d, nil
}

func unreadable(file string, linesBefore int, text string, err error) Finding {
	line, message := 0, err.Error()
	if match := errorLine.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	switch above, _, hasNBSP := strings.Cut(text, "\u00a0"); {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		message += "; remove the Markdown fence around it"
	case hasNBSP:
		message += fmt.Sprintf("; line %d holds a non-breaking space", linesBefore+1+strings.Count(above, "\n"))
	case strings.Contains(text, "\n\t"):
		message += "; indent with spaces, not tabs"
	}
	return Finding{File: file, Line: linesBefore + max(line, 1), Message: "not valid YAML: " + message}
}

func (d document) items() []document {
	list, isList := d.Object["items"].([]any)
	if !isList || !strings.HasSuffix(d.GetKind(), "List") {
		return []document{d}
	}
	var items []document
	for i, value := range list {
		item := d
		item.Object, _ = value.(map[string]any)
		_, item.node = d.find(fmt.Sprintf("items[%d]", i))
		items = append(items, item)
	}
	return items
}

// find follows a field path such as spec.env[0].name as far as the document has it.
// It returns the last key and value that it reached.
func (d document) find(path string) (key, value *yamlnode.Node) {
	key, value = d.node, d.node
	for path = strings.NewReplacer("[", ".", "]", "").Replace(path) + "."; path != ""; {
		var next entry
		for _, child := range entries(value) {
			// A key may hold dots, as main.py does, so the longest match wins.
			if strings.HasPrefix(path, child.name+".") && len(child.name) >= len(next.name) {
				next = child
			}
		}
		if next.value == nil {
			break
		}
		key, value, path = next.key, next.value, path[len(next.name)+1:]
	}
	return key, value
}

// entry is a child of a mapping or a list. An item of a list is its own key.
type entry struct {
	name       string
	key, value *yamlnode.Node
}

func entries(node *yamlnode.Node) (children []entry) {
	for i, child := range node.Content {
		if node.Kind == yamlnode.SequenceNode {
			children = append(children, entry{strconv.Itoa(i), child, child})
		} else if i%2 == 0 {
			children = append(children, entry{child.Value, child, node.Content[i+1]})
		}
	}
	return children
}

// duplicateKeys finds the keys under node whose first value would be dropped in silence.
func (d document) duplicateKeys(node *yamlnode.Node) []Finding {
	var findings []Finding
	lines := map[string]int{}
	for _, child := range entries(node) {
		if first, seen := lines[child.name]; seen && child.name != "<<" {
			findings = append(findings, d.findingOn(child.key.Line,
				fmt.Sprintf("duplicate key %q, first set on line %d; remove one", child.name, d.linesBefore+first)))
		}
		lines[child.name] = cmp.Or(lines[child.name], child.key.Line)
		findings = append(findings, d.duplicateKeys(child.value)...)
	}
	return findings
}

func (d document) findingAt(path, message string) Finding {
	key, _ := d.find(path)
	return d.findingOn(key.Line, message)
}

func (d document) findingOn(line int, message string) Finding {
	return Finding{File: d.file, Line: d.linesBefore + line, Object: strings.TrimSpace(d.GetKind() + " " + d.GetName()), Message: message}
}

// findingInCode returns a finding at a line of code in a literal block. For any other YAML style, it points at the key.
func (d document) findingInCode(path string, line int, message string) Finding {
	key, value := d.find(path)
	if value.Style&yamlnode.LiteralStyle != 0 {
		return d.findingOn(value.Line+line, message)
	}
	return d.findingOn(key.Line, message)
}
