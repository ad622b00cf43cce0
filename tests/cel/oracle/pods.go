package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// The fields that random Pods and rules use. With all of them, a rule would seldom find its field.
var common = strings.Fields(`metadata spec status name namespace labels generation finalizers
	creationTimestamp deletionTimestamp managedFields time containers restartPolicy hostNetwork
	nodeSelector args livenessProbe httpGet port phase reason startTime conditions type
	lastTransitionTime containerStatuses initContainerStatuses ready started restartCount state
	running terminated waiting exitCode startedAt finishedAt`)

var (
	words = []string{"", "a", "app", "Running", "Failed", "a-b-a", " App\t", "añé€😀", "12", "-3",
		"1.5", "true", "90s", "2024-02-29T23:59:59.25+05:30", "^a.*", "("}
	keys    = []string{"app", "a", "x.io/y"}
	numbers = []int64{0, 0, 1, 1, 2, 3, -1, 137, math.MaxInt64, math.MinInt64}
	times   = []string{"2026-01-02T03:04:05Z", "2026-01-02T03:14:05Z", "2024-02-29T23:59:59Z",
		"1969-12-31T23:59:59Z"}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *schema) commonMembers(kind string) []member {
	return slices.DeleteFunc(slices.Clone(s.members[kind]), func(m member) bool {
		return !slices.Contains(common, m.name)
	})
}

func randomValue(random *rand.Rand, s *schema, kind string) any {
	if item, found := inside(kind, "list<"); found {
		list := []any{}
		for range pick(random, 0, 1, 1, 2, 2, 3) {
			list = append(list, randomValue(random, s, item))
		}
		return list
	}
	object := map[string]any{}
	if item, found := inside(kind, "map<string,"); found {
		for range random.IntN(4) {
			object[pick(random, keys...)] = randomValue(random, s, item)
		}
		return object
	}
	switch kind {
	case "string":
		return pick(random, words...)
	case "time":
		return pick(random, times...)
	case "int":
		return pick(random, numbers...)
	case "bool":
		return pick(random, true, false)
	case "dyn":
		return pick[any](random, int64(80), "http")
	}
	for _, m := range s.commonMembers(kind) {
		if kind == "Pod" || random.IntN(12) > 0 {
			object[m.name] = randomValue(random, s, m.kind)
		}
	}
	return object
}
