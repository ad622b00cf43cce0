// Prints seeded random pairs of rule and Pod with cel-go's verdict on each, or the Pod's schema.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
)

type pair struct {
	Rule    string `json:"rule"`
	Verdict string `json:"verdict"` // true, false, error or refused
	Cause   string `json:"cause"`
	Self    any    `json:"self"`
	OldSelf any    `json:"oldSelf"`
}

// environment has the options of Kubernetes' validation rules that are part of cel-go.
func environment(s *schema) (*cel.Env, error) {
	return cel.NewEnv(
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
		cel.EnableIdentifierEscapeSyntax(), cel.ExtendedValidations(),
		ext.Strings(ext.StringsVersion(2)), ext.Sets(), ext.TwoVarComprehensions(),
		func(env *cel.Env) (*cel.Env, error) {
			s.Provider = env.CELTypeProvider()
			return cel.CustomTypeProvider(s)(env)
		},
		cel.Variable("self", celType("Pod")), cel.Variable("oldSelf", celType("Pod")))
}

// run fills in the verdict, and gives the value if there is one.
func (p *pair) run(env *cel.Env, rule string) ref.Val {
	p.Rule = strings.NewReplacer("«", "", "»", "").Replace(rule)
	tree, issues := env.Compile(strings.NewReplacer("«", "timestamp(", "»", ")").Replace(rule))
	if issues.Err() != nil {
		p.Verdict, p.Cause = "refused", issues.Errors()[0].Message
		return nil
	}
	program, err := env.Program(tree)
	if err != nil {
		log.Fatalf("%s: %v", rule, err)
	}
	value, _, err := program.Eval(map[string]any{"self": p.Self, "oldSelf": p.OldSelf})
	if tree.OutputType() != cel.BoolType && !tree.OutputType().IsAssignableType(cel.BoolType) {
		p.Verdict, p.Cause = "refused", "not a bool"
	} else if err != nil {
		p.Verdict, p.Cause = "error", err.Error()
	} else {
		p.Verdict, p.Cause = fmt.Sprint(value), ""
	}
	if err != nil {
		return nil
	}
	return value
}

func randomPair(random *rand.Rand, s *schema, env *cel.Env) pair {
	p := pair{Self: randomValue(random, s, "Pod"), OldSelf: randomValue(random, s, "Pod")}
	if random.IntN(4) == 0 {
		p.OldSelf = p.Self
	}
	w := writer{random, s, []member{{"oldSelf", "Pod"}, {"self", "Pod"}}, random.IntN(8) / 7}
	depth := 1 + random.IntN(4)
	if random.IntN(2) == 0 {
		p.run(env, w.expression("bool", depth))
		return p
	}
	// A comparison of two random values is nearly always false, so these ask for the exact value.
	text := "string(" + w.expression(pick(random, ordered...), depth) + ")"
	value, _ := p.run(env, text).(types.String)
	p.run(env, text+" == "+strconv.Quote(string(value)))
	return p
}

func main() {
	count := flag.Int("count", 10_000, "how many pairs")
	seed := flag.Uint64("seed", 1, "of the pairs")
	printSchema := flag.Bool("schema", false, "print pod_schema.txt instead")
	flag.Parse()
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	s := podSchema()
	if *printSchema {
		s.print(out)
		return
	}
	env, err := environment(s)
	if err != nil {
		log.Fatal(err)
	}
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	for i := range uint64(*count) {
		if err := lines.Encode(randomPair(rand.New(rand.NewPCG(*seed, i)), s, env)); err != nil {
			log.Fatal(err)
		}
	}
}
