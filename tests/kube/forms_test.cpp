#include <doctest/doctest.h>
#include <zlib.h>

#include <filesystem>
#include <set>

#include "reading.hpp"

using namespace podproof::kube;

namespace {

std::string gzipped(std::string bytes) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string utf16(std::u16string_view text, bool bigEndian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
    bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
  }
  return bytes;
}

std::string withCrlf(const std::string& text) {
  std::string out;
  for (const char c : text) out += c == '\n' ? "\r\n" : std::string(1, c);
  return out;
}

std::set<std::string> distinct(const Reading& reading) {
  const std::vector<std::string> all = essences(reading);
  return {all.begin(), all.end()};
}

}  // namespace

TEST_CASE("kubectl's forms and the audit log hold the versions of the raw watch") {
  for (const std::string release : {"1.16.5-beta.0/", "1.34.3/"}) {
    CAPTURE(release);
    Reading raw = readBytes(sample(release + "raw-watch.jsonl"));
    REQUIRE(raw.events.size() > 10);
    const Reading log = readBytes(sample(release + "audit.jsonl"));
    CHECK(distinct(log) == distinct(raw));
    CHECK(log.events.front().type == EventType::added);
    CHECK(log.events.back().type == EventType::deleted);

    // kubectl was started after the first two events.
    raw.events.erase(raw.events.begin(), raw.events.begin() + 2);
    for (const char* form :
         {"watch.json", "watch.yaml", "watch-events.json", "watch-events.yaml"}) {
      CHECK_MESSAGE(essences(readBytes(sample(release + form))) == essences(raw), form);
    }
    const Reading list = readBytes(sample(release + "list.json"));
    CHECK(list.events.size() == 2);
    CHECK(essences(readBytes(sample(release + "list.yaml"))) == essences(list));
  }
}

TEST_CASE("encodings and line endings change nothing") {
  for (const char* name : {"1.34.3/watch.json", "1.34.3/list.yaml", "1.34.3/raw-watch.jsonl"}) {
    CAPTURE(name);
    const std::string plain = sample(name);
    const std::string windows = withCrlf(plain);
    const std::u16string wide(windows.begin(), windows.end());
    const std::size_t half = plain.size() / 2;
    const Reading expected = readBytes(plain);
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + plain, windows, plain.substr(0, plain.size() - 1), gzipped(plain),
          gzipped(plain.substr(0, half)) + gzipped(plain.substr(half)),
          utf16(u"\uFEFF" + wide, false), utf16(u"\uFEFF" + wide, true), utf16(wide, false),
          gzipped(utf16(u"\uFEFF" + wide, false))}) {
      const Reading reading = readBytes(variant);
      REQUIRE(essences(reading) == essences(expected));
      CHECK(reading.events.back().line == expected.events.back().line);
      CHECK(reading.summary.notices.empty());
    }
  }
  const Reading astral = readBytes(utf16(u"kind: Pod\nmetadata: {name: é容😀}\n", false));
  CHECK(astral.events.at(0).name == "é容😀");
}

TEST_CASE("damaged gzip is refused, and gzip that is cut off is read up to the cut") {
  std::string packed = gzipped(sample("1.34.3/raw-watch.jsonl"));
  const Reading cut = readBytes(packed.substr(0, packed.size() * 3 / 4));
  CHECK(cut.events.size() > 5);
  CHECK(has(cut.summary.notices.at(0), "truncated"));
  packed[packed.size() - 6] ^= 1;
  CHECK(has(readBytes(packed).error, "damaged gzip data"));
}

TEST_CASE("pods are found in any arrangement, even without a kind") {
  const std::string a = jsonPod("a");
  const std::string b = R"({"metadata":{"name":"b"},"spec":{"containers":[{"name":"}\"]"}]}})";
  const std::string service = R"({"kind":"Service","metadata":{"name":"s"},"spec":{}})";
  const std::vector<std::string> arrangements = {
      a + b,
      a + "\n\n" + service + " " + b,
      "[" + a + ", 7, null,\n" + b + "]",
      R"({"kind":"List", "items" : [)" + a + "," + service + "," + b + R"(],"metadata":{}})",
      R"({"items":[)" + a + "]}\xEF\xBB\xBF" + R"({"items":[]} [)" + b + "]",
      R"([{"type":"ADDED","object":)" + a + R"(},{"items":[)" + b + "]}]",
      "%YAML 1.2\n# comment\n--- " + a + "\n...\n---\n---\n" + b,
      "- " + a + "\n- " + b + "\n"};
  for (const std::string& text : arrangements) {
    const Reading reading = readBytes(text);
    REQUIRE_MESSAGE(reading.events.size() == 2, text, reading.error);
    CHECK(reading.events[0].name + reading.events[1].name == "ab");
    CHECK(reading.summary.events == 2);
    CHECK(reading.summary.notices.size() == (has(text, "Service") ? 1 : 0));
  }
}

TEST_CASE("BOOKMARK and ERROR events are counted but not passed on") {
  const Reading reading = readBytes(R"({"type":"BOOKMARK","object":{"kind":"Pod","metadata":{}}}
{"type":"ERROR","object":{"kind":"Status","status":"Failure","code":410}}
{"type":"MODIFIED","object":)" + jsonPod("a") +
                                    "}\n");
  REQUIRE(reading.events.size() == 1);
  CHECK(reading.events[0].number == 3);
  CHECK(reading.events[0].line == 3);
  CHECK(reading.events[0].type == EventType::modified);
}

TEST_CASE("a dry run in an audit log changes no pod") {
  const auto isRead = [](const std::string& verb, const std::string& query, const char* body) {
    std::string response = jsonPod("pod");
    if (verb == "list" || verb == "deletecollection") response = R"({"items":[)" + response + "]}";
    const std::string entry = fmt::format(
        R"({{"verb":"{}","requestURI":"/api/v1/pods{}","requestObject":{},"responseObject":{}}})",
        verb, query, body, response);
    return readBytes(entry + "\n" + jsonPod("other")).events.size() == 2;
  };
  for (const std::string verb : {"create", "update", "patch", "delete", "deletecollection"}) {
    CAPTURE(verb);
    CHECK(isRead(verb, "", "null"));
    CHECK(!isRead(verb, "?dryRun=All", "null"));
    CHECK(!isRead(verb, "?fieldManager=kubectl&dryRun=All", "{}"));
    CHECK(!isRead(verb, "", R"({"kind":"DeleteOptions","dryRun":["All"]})"));
    CHECK(isRead(verb, "?labelSelector=dryRun=yes", R"({"dryRun":[]})"));
  }
  CHECK(!isRead("create", "/pod/eviction", R"({"deleteOptions":{"dryRun":["All"]}})"));
  CHECK(isRead("patch", "", R"([{"op":"add","path":"/metadata/labels/dryRun","value":"All"}])"));
  CHECK(isRead("list", "?dryRun=All", "null"));
}

TEST_CASE("deleting a collection removes at once only the pods that need no kubelet") {
  const Reading reading = readBytes(R"({"verb":"deletecollection","responseObject":{"items":[
    {"metadata":{"name":"a"},"spec":{"nodeName":"n","containers":[]},"status":{"phase":"Running"}},
    {"metadata":{"name":"b"},"spec":{"nodeName":"n","containers":[]},"status":{"phase":"Failed"}},
    {"metadata":{"name":"c"},"spec":{"containers":[]},"status":{"phase":"Pending"}}]}})");
  REQUIRE(reading.events.size() == 3);
  CHECK(reading.events[0].type == EventType::listed);
  CHECK(reading.events[1].type == EventType::deleted);
  CHECK(reading.events[2].type == EventType::deleted);
}

TEST_CASE("a List larger than any document is read item by item, with the right lines") {
  constexpr std::size_t count = 4500;
  const std::string filler(1000, 'x');
  std::string yaml = "apiVersion: v1\nitems:\n";
  for (std::size_t i = 0; i < count; ++i) {
    yaml += fmt::format("- kind: Pod\n  metadata: {{name: p{}}}\n  filler: {}\n", i, filler);
  }
  const Reading reading = readBytes(yaml + "kind: List\n");
  REQUIRE(reading.events.size() == count);
  CHECK(reading.events.back().name == "p4499");
  CHECK(reading.events.back().line == 3 * count);
  CHECK(reading.events.back().type == EventType::listed);
}

TEST_CASE("the fields of a pod are decoded, with YAML's aliases and loose scalars") {
  const Reading reading = readBytes(R"(
kind: Pod
metadata:
  name: 007
  resourceVersion: 12
  deletionTimestamp: 2025-09-14 12:00:30.5+02:00
  deletionGracePeriodSeconds: 30
  finalizers: [keep]
  annotations: {kubernetes.io/config.mirror: abc}
  managedFields:
  - {manager: kubelet, time: "2025-09-14T10:00:01Z", fieldsV1: {"f:status": {}}}
  - {manager: labeler, time: "2025-09-14T10:00:09Z"}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 45
  readinessGates: [{conditionType: lb}]
  initContainers:
  - &proxy {name: proxy, restartPolicy: Always, startupProbe: {initialDelaySeconds: 5}}
  containers:
  - <<: *proxy
    name: app
    restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0, 3]}}]
status:
  conditions: [{type: Ready, status: True}, {type: lb, status: Unknown}]
  containerStatuses:
  - {name: app, ready: false, restartCount: 4, lastState: {terminated: {exitCode: -1, startedAt: null}}}
)");
  REQUIRE_MESSAGE(reading.events.size() == 1, reading.error);
  const Event& pod = reading.events[0];
  CHECK(pod.name == "007");
  CHECK(pod.versionNumber() == 12);
  CHECK(formatTime(pod.deletionTimestamp.value_or(0)) == "2025-09-14T10:00:30Z");
  CHECK(formatTime(pod.writtenAt) == "2025-09-14T10:00:09Z");
  CHECK(pod.statusWriter == "kubelet");
  CHECK(pod.mirror);
  CHECK(pod.finalizers == std::vector<std::string>{"keep"});
  CHECK(pod.activeDeadlineSeconds == 45);
  CHECK(pod.isTrue("Ready"));
  CHECK(!pod.isTrue(pod.readinessGates.at(0)));
  CHECK(pod.initContainers.at(0).restartPolicy == RestartPolicy::always);
  const Container& app = pod.containers.at(0);
  CHECK(app.name == "app");
  CHECK(app.startupProbe.value_or(Probe()).initialDelaySeconds == 5);
  CHECK(app.restartRules.at(0).matches(1));
  CHECK(!app.restartRules.at(0).matches(3));
  const ContainerStatus& status = pod.containerStatuses.at(0);
  CHECK(status.state.kind == StateKind::none);
  CHECK(status.lastState.exitCode == -1);
  CHECK(status.restartCount == 4);
  CHECK(!status.started.has_value());
}

TEST_CASE("a stream's merge keys mean what a manifest's do") {
  const Reading reading = readBytes(R"(
x: [&a {image: a, resources: {limits: {cpu: 1}}}, &b {image: b, name: b}, &c {restartPolicy: Never}]
items:
- &pod
  metadata: {name: "\t\"\\"}
  spec: {containers: [{<<: [*a, *b], <<: *c, resources: {limits: {memory: 2}}}]}
- *pod
)");
  REQUIRE_MESSAGE(reading.events.size() == 2, reading.error);
  CHECK(reading.events[1].line == 7);
  CHECK(reading.events[1].name == "\t\"\\");
  const Container& container = reading.events[1].containers.at(0);
  CHECK(container.image + container.name == "ab");
  CHECK(container.restartPolicy == RestartPolicy::never);
  CHECK(container.resources == Resources{.memoryLimit = "2"});
}

TEST_CASE("a folder is read in natural order, past the files that hold no pods") {
  const std::filesystem::path root = SCRATCH_DIR;
  std::filesystem::remove_all(root);
  std::filesystem::create_directories(root / "ns/logs");
  std::ofstream(root / "ns/10.json") << jsonPod("ten");
  std::ofstream(root / "ns/9.yaml.gz") << gzipped("kind: Pod\nmetadata: {name: nine}\n");
  std::ofstream(root / "ns/services.yaml") << "kind: ServiceList\nitems: []\n";
  std::ofstream(root / "ns/logs/current.log") << "{\"apiVersion\": oops\npanic: [\n";
  std::ofstream(root / "watch.out") << R"({"type":"ADDED","object":)" << jsonPod("watched") << "}";
  const Reading reading = readPaths({root});
  REQUIRE_MESSAGE(reading.events.size() == 3, reading.error);
  CHECK(reading.events[0].name == "nine");
  CHECK(reading.events[1].name == "ten");
  CHECK(reading.events[2].number == 3);
  CHECK(has(reading.summary.notices.at(0), "2 files without pods"));

  std::ofstream(root / "ns/broken.json") << "{]";
  CHECK(has(readPaths({root}).error, "broken.json:1: invalid JSON"));
}
