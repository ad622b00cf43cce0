// A reduction may not add or lose a change of the API object.
#include <algorithm>

#include "check/story.hpp"
#include "search/observe.hpp"
#include "tests/lifecycle/configs.hpp"

using namespace podproof;
using namespace podproof::model;
using test::always;
using test::configOf;
using test::never;

namespace {

Api visible(const Api& api) {
  Api view = ir::cleared(api);
  view.life = api.life;
  view.replacementWritten = api.replacementWritten;
  when(api.present(), [&] { view.status = api.status; });
  return view;
}

std::vector<ir::Valuation> apiTransitions(const Config& config) {
  const Model model(config);
  ir::System system = model.system();
  std::vector<search::Observation> observations;
  for (std::size_t i = 0; i < model.steps().size(); ++i) {
    const ir::Tracing tracing(system.expressions);
    const std::vector views{visible(model.before().api), visible(model.after(i).api)};
    const Bool changes = Bool(ir::Term(system.actions[i].guard)) && !ir::same(views[0], views[1]);
    observations.push_back({changes.id(), ir::flatten(views)});
  }
  const search::Observed observed =
      search::observe(system, observations, {.memory = std::size_t{1} << 29U});
  INFO(config.cluster.describe(), "; ", config.pod.describe(), "; ", config.bounds.describe());
  CHECK(observed.cutoff == ir::Cutoff::none);
  CHECK(observed.rows.size() > 2);
  return observed.rows;
}

void checkSame(const Config& config, const std::vector<ir::Valuation>& reduced,
               std::string_view off) {
  const std::vector<ir::Valuation> full = apiTransitions(config);
  std::vector<ir::Valuation> differing;
  std::ranges::set_symmetric_difference(full, reduced, std::back_inserter(differing));
  if (differing.empty() || full.empty()) return;
  std::vector<Api> views(2, Api(config.pod.containers.size()));
  ir::fill(views, differing.front());
  FAIL_CHECK(
      config.cluster.describe(), "; ", config.pod.describe(), "; ", config.bounds.describe(), ": ",
      differing.size(), " of ", full.size(), " transitions differ. ", std::string(off),
      std::string(std::ranges::binary_search(full, differing.front()) ? " loses: " : " adds: "),
      check::describeApi(config, views[0]), " -> ", check::describeApi(config, views[1]));
}

struct Case {
  const char* pod;
  const char* bounds;
  std::vector<const char*> releases;
  /// Reductions that are known to lose transitions here; docs/model.md says which.
  std::vector<std::string_view> leftOut;
};

constexpr const char* server =
    "{restartPolicy: Always, containers: [{name: app, finishes: false}]}";
constexpr const char* withInit =
    "{restartPolicy: Never, containers: [{name: setup, role: init}, {name: app}]}";
constexpr const char* withSidecar =
    "{restartPolicy: Never, containers: [{name: proxy, role: sidecar, finishes: false}, {name: "
    "app}]}";
constexpr const char* probed =
    "{restartPolicy: Always, containers: [{name: app, finishes: false, readiness: [ok, error]}]}";

}  // namespace

TEST_CASE("turning off any one reduction keeps the API's transitions" *
          doctest::test_suite("slow")) {
  const std::vector<const char*> eras{"1.5.3", "1.17.2", "1.25.3", "1.34.3", "reference"};
  const std::vector<const char*> some{"1.17.2", "1.34.3", "reference"};
  const std::vector<Case> cases{
      {never, "restarts: 0, faults: delete", {"1.5.3"}},
      {never,
       "restarts: 0, faults: delete",
       {"1.17.2", "1.25.3", "1.34.3", "reference"},
       {"merged-steps"}},
      {never, "restarts: 0, faults: eviction", {"1.5.3"}},
      {never,
       "restarts: 0, faults: eviction",
       {"1.17.2", "1.25.3", "1.34.3", "reference"},
       {"merged-steps"}},
      {always, "restarts: 1", eras},
      {never, "restarts: 0, faults: kubelet-restart", some},
      {never, "restarts: 0, faults: api-outage", some},
      {never, "restarts: 0, faults: lost-records", some},
      {never, "restarts: 0, faults: node-deleted", {"1.17.2"}},
      {never, "restarts: 0, faults: node-deleted", {"1.34.3"}, {"merged-steps", "resync-only"}},
      {never, "restarts: 0, faults: node-deleted", {"reference"}, {"resync-only"}},
      {never, "restarts: 0, faults: failed-start", some},
      {never, "restarts: 0, faults: recreate", {"1.14", "reference"}},
      {server, "restarts: 0, faults: heartbeat-gap", some},
      {server, "restarts: 0, faults: reboot", some},
      {withInit, "restarts: 0", some},
      {withSidecar, "restarts: 0", {"1.34.3", "reference"}},
      {probed, "restarts: 0", some},
  };
  for (const auto& [pod, bounds, releases, leftOut] : cases) {
    for (const char* release : releases) {
      const Config reduced = configOf(release, pod, bounds);
      const std::vector<ir::Valuation> transitions = apiTransitions(reduced);
      for (const ReductionInfo& reduction : reductionTable()) {
        if (std::ranges::count(leftOut, reduction.name) > 0) continue;
        Config config = reduced;
        config.reduce.*reduction.enabled = false;
        checkSame(config, transitions, reduction.name);
      }
    }
  }
}

TEST_CASE("turning off all reductions keeps the API's transitions" * doctest::test_suite("slow")) {
  const std::vector<Case> cases{
      {never, "restarts: 0", {"1.5.3", "1.17.2", "1.25.3", "1.34.3", "reference"}},
      {never, "restarts: 0, faults: api-outage", {"reference"}},
      {server, "restarts: 0, faults: kubelet-restart", {"1.34.3"}},
      {server, "restarts: 0, faults: delete", {"1.5.3"}},
      {server, "restarts: 0, faults: heartbeat-gap", {"1.17.2", "reference"}},
      {probed, "restarts: 0", {"1.17.2", "reference"}},
  };
  for (const auto& [pod, bounds, releases, leftOut] : cases) {
    for (const char* release : releases) {
      Config config = configOf(release, pod, bounds);
      const std::vector<ir::Valuation> transitions = apiTransitions(config);
      config.reduce = Reductions::none();
      checkSame(config, transitions, "reducing");
    }
  }
}
