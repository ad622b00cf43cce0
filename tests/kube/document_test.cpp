#include "kube/document.hpp"

#include <doctest/doctest.h>

#include "reading.hpp"

using namespace podproof;
using namespace podproof::kube;

namespace {

Value parsed(const std::string& text) { return parseDocuments("f", text).at(0); }

template <class Work>
std::string errorOf(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string refusal(const std::string& text) {
  return errorOf([&] { parsed(text); });
}

}  // namespace

TEST_CASE("YAML and JSON give the same values at the same places") {
  for (const char* text :
       {"a:\n  b:\n  - 7\n  - c: true\n    d: null\n",
        "{\"a\": {\n\"b\": [\n7\n,{\"c\": true,\n\"d\": null}]}}",
        "{\"a\": { # no longer JSON\n\"b\": [\n7\n,{\"c\": true,\n\"d\": null,}]}}"}) {
    CAPTURE(text);
    const std::vector<Value> items = parsed(text)["a"]["b"].items();
    CHECK(items.at(0).integer(0, 9) == 7);
    CHECK(items.at(0).text() == "7");
    CHECK(items.at(0).place() == "f:3: a.b[0]");
    CHECK(items.at(1)["c"].flag(false));
    CHECK(items.at(1).keys() == std::vector<std::string>{"c", "d"});
    CHECK(items.at(1)["d"].text("none") == "none");
    CHECK(items.at(1)["d"].place() == "f:5: a.b[1].d");
    CHECK(errorOf([&] { items.at(1)["x"]["y"].required(); }) == "f:4: a.b[1].x.y: missing");
  }
}

TEST_CASE("a value of another type is refused with its place") {
  const Value map = parsed("word: \"\\e[2J\"\nlist: [1]\nbig: 10\n");
  CHECK(errorOf([&] { map["word"].flag(false); }) ==
        "f:1: word: expected true or false, found '\\x1b[2J'");
  CHECK(errorOf([&] { map["list"]["a"]; }) == "f:2: list: expected a map, found a list");
  CHECK(errorOf([&] { map["list"].text(); }) == "f:2: list: expected a string, found a list");
  CHECK(errorOf([&] { map.items(); }) == "f:1: expected a list, found a map");
  CHECK(errorOf([&] { map["big"].integer(0, 9); }) ==
        "f:3: big: expected a whole number from 0 to 9, found '10'");
  CHECK(errorOf([&] {
          map.allowOnly({"word", "lists", "big"});
        }).starts_with("f:2: list: unknown field 'list' (did you mean 'lists'?)"));
  CHECK(errorOf([&] { map["big"].as([](auto& text) { throw InputError(text); }); }) ==
        "f:3: big: 10");
}

TEST_CASE("scalars have YAML's spellings") {
  for (const Value& number : parsed("[16, +16, '16', 0x10, 020, 16.0, 1.6e1]").items())
    CHECK(number.int64() == 16);
  for (const Value& bad : parsed("[1.5, 1x, '', nan, {}]").items())
    CHECK_THROWS_AS(bad.int64(), InputError);
  for (const Value& yes : parsed("[true, Yes, ON, y]").items()) CHECK(yes.flag(false));
  for (const Value& no : parsed("[False, no, off, N]").items()) CHECK(!no.flag(true));
  CHECK(parsed(R"({"kubelet": 1.30})")["kubelet"].text() == "1.30");
}

TEST_CASE("merge keys") {
  const auto winner = [](const std::string& map) {
    return parsed("x: [&a {k: a}, &b {k: b}, &c {<<: *a}, &d {}]\nm: " + map)["m"]["k"].text();
  };
  CHECK(winner("{<<: *a}") == "a");
  CHECK(winner("{<<: *a, k: own}") == "own");
  CHECK(winner("{k: own, <<: *a}") == "a");
  CHECK(winner("{podproofScenario: 1, k: own, <<: *a}") == "own");
  CHECK(winner("{<<: *a, k: null}") == "");
  CHECK(winner("{<<: [*d, *a, *b]}") == "a");
  CHECK(winner("{<<: [*c, *b]}") == "a");
  CHECK(winner("{<<: *a, <<: *b}") == "b");
  CHECK(winner("{<<: *a, <<: *d}") == "a");
  CHECK(winner("{<<: null, <<: [1, *b]}") == "b");
  CHECK(winner("{'<<': *a}") == "");

  const Value map = parsed("a: &a {k: 1}\nm:\n  <<: *a\n  own: 2\n")["m"];
  CHECK(map.keys() == std::vector<std::string>{"k", "own"});
  CHECK(map["k"].place() == "f:1: m.k");
}

TEST_CASE("a repeated key is refused where it is read") {
  for (const char* text :
       {"a: 1\na: 2\nb: 3", "{\"a\": 1,\n\"a\": 2, \"b\": 3}", "<<: {a: 1,\n  a: 2}\nb: 3"}) {
    CHECK(errorOf([&] { parsed(text)["a"]; }) == "f:2: a: is given twice");
    CHECK(parsed(text)["b"].text() == "3");
  }
}

TEST_CASE("files are read as people save and join them") {
  for (const std::string& text :
       std::vector<std::string>{"\uFEFFa: 😀\n---\n---\n\uFEFFa: 2\n", "a: 😀\r---\ra: 2\r",
                                "{\n\t\"a\": \"\\ud83d\\ude00\"\n}\n\uFEFF{\"a\": 2}\n",
                                "{\n\t\"a\": \"\\ud83d\\ude00\",\n}\n---\n{\"a\": 2}",
                                "a: 😀\nb: {{ x }}\nc: caf\xE9\n---\na: 2"}) {
    const std::vector<Value> documents = parseDocuments("f", text);
    REQUIRE_MESSAGE(documents.size() == 2, text);
    CHECK(documents[0]["a"].text() + documents[1]["a"].text() == "😀2");
  }
  CHECK(parseDocuments("f", "# nothing\n").empty());
}

TEST_CASE("a syntax error has its line and a likely cause") {
  CHECK(refusal("a: 1\nb: c: d\n").starts_with("f:2: not valid YAML or JSON: "));
  CHECK(refusal("{\"a\": 1,\n\"b\": ]}").starts_with("f:2: not valid YAML or JSON: "));
  CHECK(has(refusal("```yaml\na: 1\n```\n"), "Markdown fence"));
  CHECK(has(refusal("a:\n\tb: 1\n\tc:\n\t  - d\n"), "not tabs"));
  CHECK(has(refusal(",\n"), "unexpected character"));
  CHECK(has(refusal("a: &a [*a]"), "inside its own anchor"));
  CHECK(has(refusal(std::string(200'000, '[')), "nested too deeply"));
}

TEST_CASE("aliases cost nothing, and what merge keys copy is limited") {
  std::string laughs = "a0: &a0 [lol]\n";
  for (int i = 1; i < 60; ++i) laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  CHECK(parsed(laughs)["a59"].items().size() == 2);

  std::string merges = "- &a {" + std::string(1000, 'k') + ": 1}\n- &b [*a";
  for (int i = 0; i < 200; ++i) merges += ", *a";
  merges += "]\n";
  for (int i = 0; i < 100; ++i) merges += "- <<: *b\n";
  CHECK(has(refusal(merges), "more than 16 MiB"));
}
