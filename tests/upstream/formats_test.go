package upstream

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const invalid = "invalid"

// A format is a kind of text that both sides parse. They give its value, or invalid.
type format struct {
	edges    []string
	random   func(dice) string
	alphabet string // For typos.
	upstream func(text string) string
	muster   func(m *module, text string) string
	rules    []formatRule
}

type formatRule struct {
	name     string
	explains func(text, theirs, ours string) bool
}

func (f format) compare(t *testing.T) {
	m, d, fired := newModule(t), newDice(1), tally{}
	for _, rule := range f.rules {
		fired[rule.name] = 0
	}
	texts := f.edges
	for range 10_000 {
		texts = append(texts, withTypos(d, f.random(d), f.alphabet))
	}

	var accepted, rejected int
texts:
	for _, text := range texts {
		theirs, ours := f.upstream(text), f.muster(m, text)
		switch {
		case theirs == ours && ours == invalid:
			rejected++
		case theirs == ours:
			accepted++
		default:
			for _, rule := range f.rules {
				if rule.explains(text, theirs, ours) {
					fired[rule.name]++
					continue texts
				}
			}
			t.Fatalf("%q is %s upstream, and %s in Muster", text, theirs, ours)
		}
	}
	t.Logf("%d texts: both sides take %d as the same value, and refuse %d", len(texts), accepted, rejected)
	fired.report(t)
	fired.requireAll(t)
	if min(accepted, rejected) < len(texts)/10 {
		t.Error("too few texts are valid, or too few invalid")
	}
}

// withTypos inserts, replaces or drops characters in half of all texts.
func withTypos(d dice, text, alphabet string) string {
	for d.oneIn(2) {
		at := d.IntN(len(text) + 1)
		typo := pick(d, "", string(pick(d, []byte(alphabet)...)))
		text = text[:at] + typo + text[min(at+d.IntN(2), len(text)):]
	}
	return text
}

func digits(d dice, most int) string {
	text := make([]byte, 1+d.IntN(most))
	for i := range text {
		text[i] = pick(d, []byte("00012345678999")...)
	}
	return string(text)
}

// takes hands Muster a message, and says whether the fields are valid.
func takes(m *module, message object) bool {
	for _, out := range m.send(message) {
		if out.Out == "error" && out.Code != "invalid_field" {
			panic(out)
		} else if out.Out == "error" {
			return false
		}
	}
	return true
}

func TestQuantities(t *testing.T) {
	quoted := func(text string) []byte { return must(json.Marshal(text)) }
	t.Run("cpu", quantities("cpu", "cpuMillis", resource.Milli, quoted).compare)
	t.Run("memory", quantities("memory", "memoryBytes", 0, quoted).compare)
	t.Run("unquoted", quantities("cpu", "cpuMillis", resource.Milli, func(text string) []byte {
		if json.Valid([]byte(text)) {
			return []byte(text)
		}
		return quoted(text)
	}).compare)
}

var (
	noDigits = regexp.MustCompile(`^ *[+-]?\.?([a-zA-Z].*)? *$`)
	// Upstream computes ten to that power, which can take hours.
	hugeExponent = regexp.MustCompile(`([eE][+-]?\d{3})\d+`)
)

func quantities(name, field string, scale resource.Scale, encode func(string) []byte) format {
	asJSON := func(text string) json.RawMessage { return encode(hugeExponent.ReplaceAllString(text, "$1")) }
	parsed := func(text string) *resource.Quantity { return decode[*resource.Quantity](asJSON(text)) }
	return format{
		edges: []string{
			"", " ", "0", "-0", "+0", "00", ".", "+", "-", "m", "Ki", "e3", ".5", "5.", "1.G", " 1", "1 ", "1 Gi",
			"1K", "1ki", "1KI", "1e", "1E", "1Ei", "1e+", "1e3", "1E3", "1e-3", "1e1.5", "1e3m", "1mi", "0x10",
			"1_000", "1,5", "１", "NaN", "Inf", "1n", "0.1n", "1.0000000001", "0.001Ki", "1e-999", "1e999", "0e999",
			"7Ei", "8Ei", "9223372036854775806", "9223372036854775807", "9223372036854775808",
			"9223372036854775806m", "9223372036854775807m", "9223372036854775808m", "-1", "-1n",
		},
		random: func(d dice) string {
			return pick(d, "", "", "", "", "", "", "+", "-") + digits(d, pick(d, 3, 3, 8, 22)) +
				pick(d, "", "", "."+digits(d, pick(d, 3, 22))) +
				pick(d, "", "", "n", "u", "m", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei",
					"e"+digits(d, 1), "E+"+digits(d, 1), "e-"+digits(d, 2))
		},
		alphabet: "0159.+- eEimkKMGB",
		upstream: func(text string) string {
			var quantity resource.Quantity
			if json.Unmarshal(asJSON(text), &quantity) != nil {
				return invalid
			}
			return fmt.Sprint(quantity.ScaledValue(scale))
		},
		muster: func(m *module, text string) string {
			status := object{"capacity": object{name: asJSON(text)}}
			if !takes(m, object{"kind": "Node", "metadata": object{"name": "n"}, "status": status}) {
				return invalid
			}
			node := decode[struct{ Capacity map[string]json.Number }](m.query("node", object{"name": "n"}).Value)
			return node.Capacity[field].String()
		},
		rules: []formatRule{
			{"a quantity needs a digit", func(text, theirs, ours string) bool {
				return theirs == "0" && ours == invalid && noDigits.MatchString(text)
			}},
			{"a negative quantity is refused", func(text, theirs, ours string) bool {
				return theirs != invalid && ours == invalid && parsed(text).Sign() < 0
			}},
			{"a huge quantity saturates", func(text, theirs, ours string) bool {
				const largest int64 = 1 << 52
				return theirs != invalid && ours == fmt.Sprint(largest) &&
					parsed(text).Cmp(*resource.NewScaledQuantity(largest, scale)) > 0
			}},
		},
	}
}

// A one-digit hour, a comma before the fraction, or an offset of 24 hours or 60 minutes.
var beyondRFC3339 = regexp.MustCompile(`T\d:|:\d\d,\d|[+-]24:\d\d$|[+-]\d\d:60$`)

func TestTimestamps(t *testing.T) {
	const unset = "unset"
	parse := func(text string) (stamp metav1.Time, err error) {
		err = json.Unmarshal(must(json.Marshal(text)), &stamp)
		return stamp, err
	}
	describe := func(stamp metav1.Time) string {
		if stamp.IsZero() {
			return unset
		}
		return stamp.UTC().Format(time.RFC3339)
	}
	format{
		edges: []string{
			"", "0001-01-01T00:00:00Z", "0000-01-01T00:00:00Z", "1969-12-31T23:59:59Z", "1970-01-01T00:00:00Z",
			"1970-01-01T00:00:01Z", "1970-01-01T00:30:00+01:00", "2038-01-19T03:14:08Z", "9999-12-31T23:59:59Z",
			"9999-12-31T23:59:59-00:01", "2000-02-29T00:00:00Z", "2100-02-29T00:00:00Z", "2016-12-31T23:59:60Z",
			"2024-01-01T24:00:00Z", "2024-01-01t00:00:00z", "2024-01-01 00:00:00Z", "2024-01-01T00:00:00",
			"2024-01-01", "2024-01-01T00:00:00.Z", "2024-01-01T00:00:00.9999999999999Z", "2024-01-01T00:00:00+0100",
			"2024-01-01T00:00:00-00:00", "2024-01-01T1:00:00Z", "2024-01-01T00:00:00,5Z", "2024-01-01T00:00:00+24:00",
		},
		random: func(d dice) string {
			offset := fmt.Sprintf("%s%02d:%02d", pick(d, "+", "-"), d.IntN(26), pick(d, 0, 30, d.IntN(62)))
			return fmt.Sprintf("%04d-%02d-%02dT%02d:%02d:%02d", pick(d, 1968+d.IntN(140), 1968+d.IntN(140), d.IntN(10_000)),
				1+d.IntN(12), pick(d, d.IntN(33), 28+d.IntN(4)), d.IntN(25), d.IntN(61), d.IntN(61)) +
				pick(d, "", "", "."+digits(d, 12)) + pick(d, "Z", offset)
		},
		alphabet: "01239-+:.,TZtz ",
		upstream: func(text string) string {
			if stamp, err := parse(text); err == nil {
				return describe(stamp)
			}
			return invalid
		},
		muster: func(m *module, text string) string {
			name := object{"namespace": "ml", "name": "p", "uid": "u"}
			status := object{"conditions": []object{{"type": "Ready", "status": "True", "lastTransitionTime": text}}}
			if !takes(m, object{"kind": "Pod", "metadata": name, "status": status}) {
				return invalid
			}
			pod := decode[struct{ Status v1.PodStatus }](m.query("pod", object{"pod": name}).Value)
			return describe(pod.Status.Conditions[0].LastTransitionTime)
		},
		rules: []formatRule{
			{"a time must be RFC 3339", func(text, theirs, ours string) bool {
				return ours == invalid && beyondRFC3339.MatchString(text)
			}},
			{"a time up to 1970 is unset", func(text, theirs, ours string) bool {
				return theirs != invalid && ours == unset && must(parse(text)).UnixMilli() <= 0
			}},
			{"a time ends with the year 9999", func(text, theirs, ours string) bool {
				return strings.HasPrefix(theirs, "10000-") && ours == "9999-12-31T23:59:59Z"
			}},
		},
	}.compare(t)
}

func TestNames(t *testing.T) {
	pod := func(namespace, name string) object { return object{"namespace": namespace, "name": name, "uid": "u"} }
	t.Run("pod", names(validation.IsDNS1123Subdomain, func(name string) object {
		return object{"op": "forget", "pod": pod("ml", name)}
	}).compare)
	t.Run("namespace", names(validation.IsDNS1123Label, func(name string) object {
		return object{"op": "forget", "pod": pod(name, "p")}
	}).compare)
	calls := 0
	t.Run("condition", names(validation.IsQualifiedName, func(name string) object {
		calls++
		conditions := []object{{"type": name, "status": "True"}}
		ref := object{"namespace": "ml", "name": "p", "uid": fmt.Sprint(calls)}
		call := object{"type": "pod_status_patch", "pod": ref, "conditions": conditions}
		return object{"op": "enqueue", "id": fmt.Sprint(calls), "call": call}
	}).compare)
}

func names(problems func(string) []string, message func(name string) object) format {
	verdict := func(valid bool) string {
		if valid {
			return "valid"
		}
		return invalid
	}
	return format{
		edges: []string{"", ".", "..", "/", "a/", "/a", "a/b/c", "é", "a\n", "a%2f"},
		random: func(d dice) string {
			word := func() string { return strings.Repeat("a", pick(d, 1, 1, 2, 2, 3, 62+d.IntN(3), 250+d.IntN(5))) }
			return word() + pick(d, "", "", "-"+word(), "."+word(), "/"+word())
		},
		alphabet: "az09AZ-._/ ",
		upstream: func(text string) string { return verdict(len(problems(text)) == 0) },
		muster:   func(m *module, text string) string { return verdict(takes(m, message(text))) },
	}
}
