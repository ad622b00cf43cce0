package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The forms of an expression of each type. In a form, <int> stands for an expression of that type,
// T for any type, O for an ordered one, N and M for numbers, and R for the result or its item.
// $x, $r, $i and $s bind a variable of the type T, R, int and string.
// «t» is a time of the Pod that podproof takes as a timestamp, and cel-go gets as timestamp(t).
var forms = map[string][]string{
	"bool": {"<bool> && <bool>", "<bool> || <bool>", "<bool> || <bool> && <bool> || <bool>",
		"!<bool>", "<T> == <T>", "<T> != <T>", "<O> < <O>", "<O> <= <O>", "<O> > <O>", "<O> >= <O>",
		"<N> < <M>", "<N> >= <M>", "dyn(<N>) == <M>", "<dyn> == <T>", "<dyn> < <O>", "<dyn> || <bool>",
		"<int> + <int> * <int> > <int> - <int> % <int>", "<T> in <list:T>", "<dyn> in <list:N>",
		"<string> in <map:T>", "<int> in {1: 2, 3: 4}", "<has>", "<has>", "has(<map:T>.app)",
		"has(<dyn>.app)", "<list:T>.all($x, <bool>)", "<list:T>.exists($x, <bool>)",
		"<list:T>.exists_one($x, <bool>)", "<list:T>.all($i, $x, <bool>)",
		"<list:T>.existsOne($i, $x, <bool>)", "<map:T>.exists($s, <bool>)",
		"<map:T>.all($s, $x, <bool>)", "<string>.startsWith(<string>)", "<string>.endsWith(<string>)",
		"<string>.contains(<string>)", "<string>.matches(<pattern>)", "<string>.matches(<string>)",
		// In this form cel-go checks the text, not the pattern, for a valid pattern.
		"matches(<pattern>, <pattern>)",
		"<optional:T>.hasValue()", "<optional:T> == <optional:T>", "<list:T> == <list:T>",
		"<map:T> == <map:T>", "bool(<string>)", "type(<dyn>) == <type>", "<ContainerState> != null",
		"«<time>» < <timestamp>", "<timestamp> == «<time>»", "<time> <= <time>", "<Pod> == <Pod>",
		"sets.contains(<list:T>, <list:T>)", "sets.intersects(<list:T>, <list:T>)",
		"sets.equivalent(<list:T>, <list:T>)"},
	"int": {"<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> / <int>", "<int> % <int>",
		"-<int>", "size(<string>)", "<list:T>.size()", "size(<map:T>)", "size(<dyn>)", "int(<N>)",
		"int(<string> + '')", "int(«<time>»)", "int(<timestamp>)", "int(<duration>)", "<string>.indexOf(<string>)",
		"<string>.indexOf(<string>, <int>)", "<string>.lastIndexOf(<string>)",
		"<string>.lastIndexOf(<string>, <int>)", "<timestamp>.<part>()", "«<time>».<part>()",
		"<timestamp>.<part>(<zone>)", "<duration>.<unit>()", "size(<map:T>.filter($s, <bool>))"},
	"uint": {"<uint> + <uint>", "<uint> - <uint>", "<uint> * <uint>", "<uint> / <uint>",
		"<uint> % <uint>", "uint(<N>)", "uint(<string>)"},
	"double": {"<double> + <double>", "<double> - <double>", "<double> * <double>",
		"<double> / <double>", "-<double>", "double(<N>)", "double(<string>)"},
	"string": {"<string> + <string>", "string(<O>)", "string(<O>)", "<time>", "<string>.charAt(<int>)",
		"<string>.substring(<int>)", "<string>.substring(<int>, <int>)", "<string>.trim()",
		"<string>.lowerAscii()", "<string>.upperAscii()", "<string>.replace(<string>, <string>)",
		"<string>.replace(<string>, <string>, <int>)", "<list:string>.join()",
		"<list:string>.join(<string>)", "<string>.split(<string>).join('|')",
		"<string>.split(<string>, <int>).map($s, '(' + <string>).join()"},
	"timestamp": {"timestamp(<time>)", "timestamp(<string>)", "timestamp(<int>)",
		"<timestamp> + <duration>", "<duration> + <timestamp>", "<timestamp> - <duration>",
		"«<time>» + <duration>"},
	"duration": {"duration(<string>)", "<duration> + <duration>", "<duration> - <duration>",
		"<timestamp> - <timestamp>", "«<time>» - «<time>»"},
	"dyn": {"dyn(<T>)", "dyn(<list:T>)", "dyn(<map:T>)", "dyn(null)"},
	"list": {"[<R>]", "[<R>, <R>,]", "[?<optional:R>, <R>]", "<list:R> + <list:R>", "[] + <list:R>",
		"<list:R>.filter($r, <bool>)", "<list:T>.map($x, <R>)", "<list:T>.map($x, <bool>, <R>)"},
	"map": {"{'app': <R>}", "{'a': <R>, <string>: <R>}", "{?'app': <optional:R>, 'a': <R>}"},
	"optional": {"optional.of(<R>)", "<list:R>[?<int>]", "<map:R>[?<string>]", "<map:R>.?app",
		"<optional:R>.or(<optional:R>)", "optional.none().or(<optional:R>)", "<list:R>.first()",
		"<list:R>.last()", "<optional:T>.optMap($x, <R>)", "optional.ofNonZeroValue(<R>)",
		"<optional:T>.optFlatMap($x, <optional:R>)", "optional.of(<list:R>)[<int>]"},
}

// Forms of any type R.
var anyType = []string{"<bool> ? <R> : <R>", "<list:R>[<int>]", "<map:R>[<string>]", "<map:R>.app",
	"<optional:R>.orValue(<R>)", "<optional:R>.value()", "<map:R>.`x.io/y`"}

var literals = map[string][]string{
	"bool": {"true", "false"},
	"int": {"0", "0", "1", "1", "2", "3", "(-1)", "137", "0x10", "9223372036854775807",
		"(-9223372036854775808)"},
	"uint":   {"0u", "1u", "2U", "0xffu", "9223372036854775808u", "18446744073709551615u"},
	"double": {"0.0", "1.0", "2.5", "(-.5)", "1e6", "123456.7", "1e-5", "1e308", "9223372036854775808.0"},
	"string": {`''`, `'a'`, `"app"`, `'-'`, `'Running'`, `'a-b-a'`, `'é'`, `'+7'`, `'1e3'`, `'T'`,
		`r'\d'`, `'''it's'''`, `"\u00a0\x41\101\n\U0001F600 "`, `'1h1.5m'`, `'2026-01-02T03:04:05Z'`},
	"timestamp": {"timestamp('2026-01-02T03:04:05Z')", "timestamp('2023-12-31T23:30:00.123456789-01:00')",
		"timestamp('0001-01-01T00:00:00Z')", "timestamp('9999-12-31T23:59:59Z')"},
	"duration": {"duration('0')", "duration('10m')", "duration('-1.5s')", "duration('1h2m3s4ms5us6ns')",
		"duration('2562047h')", "duration('.25h')"},
	"pattern": {`'^a'`, `'p+$'`, `r'^\d+$'`, `'(?i)APP'`, `'^.{5}$'`, `'[[:alpha:]]-'`, `'a|R.n'`},
	"zone":    {`'UTC'`, `'+05:30'`, `'-08:00'`, `'-00:30'`},
	"type":    {"int", "uint", "double", "string", "bool", "list", "map", "null_type"},
	"unit":    {"getHours", "getMinutes", "getSeconds", "getMilliseconds"},
	"part": {"getFullYear", "getMonth", "getDayOfYear", "getDayOfMonth", "getDate", "getDayOfWeek",
		"getHours", "getMinutes", "getSeconds", "getMilliseconds"},
}

var (
	numeric = []string{"int", "uint", "double"}
	ordered = append([]string{"int", "string", "string", "bool", "timestamp", "duration"}, numeric...)
	all     = append([]string{"ContainerStatus", "ContainerStatus", "Container", "PodCondition"}, ordered...)
	hole    = regexp.MustCompile(`<[A-Za-z:]+>|\$[a-z]`)
)

// writer makes one random rule, with at most one planted mistake of type or of spelling.
type writer struct {
	random    *rand.Rand
	schema    *schema
	variables []member
	mistakes  int
}

func (w *writer) errsNow() bool {
	errs := w.mistakes > 0 && w.random.IntN(4) == 0
	if errs {
		w.mistakes--
	}
	return errs
}

// path walks from a variable to a field of the kind, or to any field if the kind is empty.
func (w *writer) path(wanted string, optional bool) (string, bool) {
	if item, found := strings.CutPrefix(wanted, "list:"); found {
		wanted = "list<" + item + ">"
	} else if item, found := strings.CutPrefix(wanted, "map:"); found {
		wanted = "map<string," + item + ">"
	}
	for try := range 200 {
		at := w.variables[len(w.variables)-1]
		if try > 5 || w.random.IntN(4) == 0 {
			at = pick(w.random, w.variables...)
		}
		text, kind, marked := at.name, at.kind, false
		for kind != wanted {
			if item, found := inside(kind, "list<"); found {
				text, kind = text+pick(w.random, "[0]", "[0]", "[0]", "[1]"), item
				continue
			}
			members := w.schema.commonMembers(kind)
			if len(members) == 0 {
				break
			}
			m, dot := pick(w.random, members...), "."
			if optional && w.random.IntN(2) == 0 {
				dot, marked = ".?", true
			}
			text, kind = text+dot+m.name, m.kind
			if wanted == "" && dot == "." && w.random.IntN(3) == 0 {
				return text, true
			}
		}
		if kind == wanted && marked == optional {
			if w.errsNow() {
				text += "s"
			}
			return text, true
		}
	}
	return "", false
}

func (w *writer) expression(kind string, depth int) string {
	family, item, _ := strings.Cut(kind, ":")
	if kind == "has" {
		field, _ := w.path("", w.random.IntN(4) == 0)
		return "has(" + field + ")"
	}
	if slices.Contains(ordered, kind) && w.errsNow() {
		return pick(w.random, literals[pick(w.random, ordered...)]...)
	}
	choices, leaves := forms[family], literals[kind]
	if depth <= 0 || len(choices) == 0 || w.random.IntN(5) == 0 {
		if len(leaves) == 0 || len(choices) > 0 && w.random.IntN(2) == 0 {
			if path, found := w.path(strings.TrimPrefix(kind, "optional:"), family == "optional"); found {
				return path
			}
		}
		if len(leaves) > 0 {
			return pick(w.random, leaves...)
		}
		if len(choices) == 0 {
			// Only a path leads to such a value, and the random walk has missed it.
			return w.expression(kind, depth)
		}
		return w.fill(choices[0], item, 0)
	}
	if item == "" && kind != "dyn" && w.random.IntN(6) == 0 {
		return w.fill(pick(w.random, anyType...), kind, depth)
	}
	return w.fill(pick(w.random, choices...), item, depth)
}

func (w *writer) fill(form, result string, depth int) string {
	kinds := map[string]string{"R": result, "T": pick(w.random, all...), "O": pick(w.random, ordered...),
		"N": pick(w.random, numeric...), "M": pick(w.random, numeric...)}
	bound := map[string]string{"$x": kinds["T"], "$r": result, "$i": "int", "$s": "string"}
	if strings.Contains(form, "«") {
		// A mistake could make the time a string for podproof, while cel-go gets a timestamp.
		w.mistakes = 0
	}
	defer func(outer []member) { w.variables = outer }(w.variables)
	text := hole.ReplaceAllStringFunc(form, func(name string) string {
		if kind, binds := bound[name]; binds {
			name = "v" + strconv.Itoa(len(w.variables))
			w.variables = append(w.variables, member{name, kind})
			return name
		}
		parts := strings.Split(strings.Trim(name, "<>"), ":")
		if kind, found := kinds[parts[len(parts)-1]]; found {
			parts[len(parts)-1] = kind
		}
		return w.expression(strings.Join(parts, ":"), depth-1)
	})
	if strings.HasPrefix(form, "[") || !strings.Contains(form, " ") && !strings.ContainsAny(form, "!-") {
		return text
	}
	return fmt.Sprintf("(%s)", text)
}
