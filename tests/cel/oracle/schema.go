package main

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/google/cel-go/common/types"
	corev1 "k8s.io/api/core/v1"
)

type member struct {
	name string
	kind string // as pod_schema.txt spells it
}

// schema has the structs of a Pod, by reflection. It tells cel-go their fields.
type schema struct {
	types.Provider
	names   []string
	members map[string][]member
}

// The types that write their own JSON.
var scalars = map[string]string{
	"Time": "time", "Quantity": "string", "IntOrString": "dyn", "FieldsV1": "map<string,dyn>",
}

func podSchema() *schema {
	s := &schema{Provider: types.NewEmptyRegistry(), members: map[string][]member{}}
	s.kindOf(reflect.TypeFor[corev1.Pod]())
	return s
}

func (s *schema) kindOf(t reflect.Type) string {
	if kind, found := scalars[t.Name()]; found {
		return kind
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.kindOf(t.Elem())
	case reflect.Slice:
		return "list<" + s.kindOf(t.Elem()) + ">"
	case reflect.Map:
		return "map<string," + s.kindOf(t.Elem()) + ">"
	case reflect.Int32, reflect.Int64:
		return "int"
	case reflect.Bool, reflect.String:
		return t.Kind().String()
	}
	if _, known := s.members[t.Name()]; !known {
		s.names = append(s.names, t.Name())
		s.members[t.Name()] = s.membersOf(t)
	}
	return t.Name()
}

func (s *schema) membersOf(t reflect.Type) (members []member) {
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			members = append(members, member{name, s.kindOf(field.Type)})
		} else {
			members = append(members, s.membersOf(field.Type)...)
		}
	}
	return members
}

func (s *schema) print(out io.Writer) {
	for _, name := range s.names {
		line := name
		for _, m := range s.members[name] {
			entry := " " + m.name + ":" + m.kind
			if len(line+entry) > 100 {
				fmt.Fprintln(out, line)
				line = " "
			}
			line += entry
		}
		fmt.Fprintln(out, line)
	}
}

// inside gives the T of "list<T>" for the prefix "list<".
func inside(kind, prefix string) (string, bool) {
	rest, found := strings.CutPrefix(kind, prefix)
	return strings.TrimSuffix(rest, ">"), found
}

func celType(kind string) *types.Type {
	if item, found := inside(kind, "list<"); found {
		return types.NewListType(celType(item))
	}
	if item, found := inside(kind, "map<string,"); found {
		return types.NewMapType(types.StringType, celType(item))
	}
	switch kind {
	case "string", "time":
		return types.StringType
	case "int":
		return types.IntType
	case "bool":
		return types.BoolType
	case "dyn":
		return types.DynType
	}
	return types.NewObjectType(kind)
}

func (s *schema) FindStructType(name string) (*types.Type, bool) {
	_, found := s.members[name]
	return types.NewTypeTypeWithParam(celType(name)), found
}

func (s *schema) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	for _, m := range s.members[name] {
		if m.name == field {
			return &types.FieldType{Type: celType(m.kind)}, true
		}
	}
	return nil, false
}
