#include <doctest/doctest.h>

#include <algorithm>

#include "kube/limits.hpp"
#include "reading.hpp"

using namespace podproof::kube;

namespace {

void checkRefusal(const std::string& input, const std::string& start, const std::string& cause) {
  const std::string error = readBytes(input).error;
  CHECK_MESSAGE(error.starts_with(start), error);
  CHECK_MESSAGE(has(error, cause), error);
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i) out += text;
  return out;
}

}  // namespace

TEST_CASE("broken input is refused with its line and cause") {
  const std::string pod = jsonPod("a") + "\n";
  checkRefusal(pod + "{\n \"kind\": \"Pod\",\n \"metadata\": nope\n}\n",
               "in:4: ", "invalid literal");
  checkRefusal(pod + pod.substr(0, 20) + "\n" + pod, "in:2: ", "middle of a document");
  checkRefusal(pod + "{\"kind\":\n" + pod, "in:2: ", "middle of a document");
  checkRefusal(pod + "error: connection lost\n", "in:2: ", "found 'error: connection lost'");
  checkRefusal("[" + pod + pod + "]", "in:2: ", "expected ',' or ']'");
  checkRefusal("{\"items\":[" + pod + "],\n\"kind\" \"List\"}", "in:3: ", "invalid JSON");
  checkRefusal(jsonPod("\xff"), "in:1: ", "UTF-8");
  checkRefusal(R"({"type":"CHANGED","object":)" + pod + "}",
               "in:1: ", "unknown event type 'CHANGED'");
  checkRefusal("kind: Pod\nmetadata: {name: a}\n---\nkind: Pod\n metadata: x\n",
               "in:5: ", "invalid YAML");
  checkRefusal("```json\n" + pod, "in:1: ", "Markdown");
  checkRefusal("kind: Pod\rmetadata:\r", "in:1: ", "bare CR");
  checkRefusal(",\n", "in:1: ", "invalid YAML");
}

TEST_CASE("a value of the wrong kind is refused with its path") {
  const auto with = [](const std::string& status) {
    return jsonPod("a") + "\n" + R"({"kind":"Pod","metadata":{"name":"a"},"status":)" + status +
           "}";
  };
  checkRefusal(with(R"({"containerStatuses":[{"restartCount":"many"}]})"), "in:2: ",
               "status.containerStatuses[].restartCount: expected a whole number, found 'many'");
  checkRefusal(with(R"({"phase":"\u001b[2J"})"), "in:2: status.phase", "found '\\x1b[2J'");
  checkRefusal(with(R"({"startTime":"2025-02-30T00:00:00Z"})"), "in:2: status.startTime", "a time");
  checkRefusal(with(R"({"conditions":{}})"), "in:2: status.conditions", "expected a list");
  checkRefusal(R"({"kind":"Pod","apiVersion":"v1beta3"})", "in:1: apiVersion",
               "before Kubernetes 1.0");
}

TEST_CASE("input without pods is refused with the command to use") {
  const std::string command = "kubectl get pods -A -o json";
  checkRefusal(sample("1.34.3/watch-table.txt"), "in:1: this is kubectl's table output", command);
  checkRefusal("web   1/1   Running   0   4s\n", "in:1: this is kubectl's table output", command);
  checkRefusal("Name:         web\nNamespace:    x\n", "in:1: this is the output of", command);
  for (const char* empty :
       {"", " \n", "[]", R"({"kind":"List","items":[]})", "No resources found"}) {
    checkRefusal(empty, "in: no pods", command);
  }
  checkRefusal(R"({"kind":"Deployment","metadata":{}})", "in: no pods; found a Deployment",
               command);
  checkRefusal(R"({"kind":"Event","verb":"get","level":"Metadata"})", "in: no pods",
               "RequestResponse");
  CHECK(readPaths({"/no/such/file"}).error == "/no/such/file: No such file or directory");
}

TEST_CASE("the limits are enforced") {
  const auto nested = [](std::size_t depth) {
    return R"({"kind":"Pod","metadata":{"name":"a"},"x":)" + repeated("[", depth - 1) + "1" +
           repeated("]", depth - 1) + "}\n";
  };
  for (const std::string form : {"", "--- "}) {
    CHECK(readBytes(form + nested(limits::nesting)).events.size() == 1);
    checkRefusal(form + nested(limits::nesting + 1), "in:1: ", "deeper than 100 levels");
    checkRefusal(form + std::string(1'000'000, '['), "in:1: ", "deeper than 100 levels");
  }
  checkRefusal("{\"x\":\"" + std::string(limits::jsonDocumentBytes, 'x'),
               "in:1: ", "larger than 64 MiB");
  checkRefusal("x: " + std::string(limits::yamlDocumentBytes, 'x'), "in:1: ", "larger than 4 MiB");
  checkRefusal(R"({"spec":{"containers":[)" + repeated("{},", limits::listEntries) + "{}]}}",
               "in:1: spec.containers", "1,000 entries");

  std::string laughs = "a0: &a0 [lol]\n";
  for (int i = 1; i < 12; ++i) {
    laughs += fmt::format("a{0}: &a{0} [{1}x]\n", i, repeated(fmt::format("*a{},", i - 1), 9));
  }
  checkRefusal(laughs, "in:", "aliases expand to more than 16 MiB");
  checkRefusal("a: &a [*a]\n", "in:1: ", "inside its own anchor");
}

TEST_CASE("wherever a stream is cut, the events before the cut are read and none is garbled") {
  for (const std::string name :
       {"raw-watch.jsonl", "watch.json", "list.json", "watch.yaml", "watch-events.yaml"}) {
    const std::string whole = sample("1.16.5-beta.0/" + name);
    const bool json = !name.ends_with("yaml");
    // Only the last few events, which are enough, and keep the test quick.
    const std::size_t from = json ? 0 : whole.find("---\n", whole.size() * 3 / 4);
    const std::string tail = whole.substr(from);
    const std::vector<std::string> ofTail = essences(readBytes(tail));
    for (std::size_t cut = tail.size() * 2 / 3; cut < tail.size(); cut += json ? 211 : 29) {
      CAPTURE(name);
      CAPTURE(cut);
      const Reading reading = readBytes(tail.substr(0, cut));
      const std::vector<std::string> read = essences(reading);
      REQUIRE_MESSAGE(!read.empty(), reading.error);
      REQUIRE(reading.error == "");
      CHECK(std::equal(read.begin(), read.end(), ofTail.begin()));
      const bool betweenEvents =
          tail.compare(cut - 2, 2, "}\n") == 0 || tail.compare(cut - 1, 2, "}\n") == 0;
      if (json && !betweenEvents) CHECK(has(reading.summary.notices.at(0), "truncated"));
    }
  }
}

TEST_CASE("a truncated event is reported with its line") {
  const Reading json = readBytes(jsonPod("a") + "\n" + jsonPod("b").substr(0, 25) + "\n");
  CHECK(json.events.size() == 1);
  CHECK(json.summary.notices.at(0).starts_with("in:2: the input is truncated"));

  const std::string pod = "kind: Pod\nmetadata:\n  name: a\nstatus:\n  phase: Running\n";
  for (const std::size_t lost : {4, 17, 30}) {
    const Reading yaml = readBytes(pod + "---\n" + pod.substr(0, pod.size() - lost));
    CHECK(yaml.events.size() == 1);
    CHECK(yaml.summary.notices.at(0).starts_with("in:7: the input is truncated"));
  }
  checkRefusal(jsonPod("a").substr(0, 25), "in:1: the input is truncated", "no pods");
}
