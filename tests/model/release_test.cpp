#include "model/releases/cluster.hpp"

#include <doctest/doctest.h>

#include "model/releases/gates.hpp"
#include "model/releases/neighbours.hpp"
#include "support/error.hpp"

using namespace podproof;
using namespace podproof::model;

TEST_CASE("a backport counts in its own minor only") {
  for (const char* fixed :
       {"1.15.8", "1.16.5", "1.17.1", "1.18", "v1.29.4-eks-1a2b", "reference"}) {
    CHECK_MESSAGE(Release::parse(fixed).has(Switch::getPodsStaticOnly), fixed);
  }
  for (const char* faulty : {"1.15.7", "1.16", "1.16.5-beta.0", "v1.17.0+k3s.1", "1.17.1-rc.2"}) {
    CHECK_MESSAGE(!Release::parse(faulty).has(Switch::getPodsStaticOnly), faulty);
  }
}

TEST_CASE("a release's name parses to the same release") {
  for (const char* text : {"1.17", "v1.29.4-gke.100", "1.16.5-alpha.1", "reference"}) {
    const Release release = Release::parse(text);
    CHECK(Release::parse(release.name()).version() == release.version());
  }
}

TEST_CASE("what is not a modelled release is refused") {
  for (const char* text : {"", "1", "1.4", "1.38", "2.0", "1.17.y", "1.17.2.1", "1.-5", "newest"}) {
    CHECK_THROWS_AS(Release::parse(text), InputError);
  }
}

TEST_CASE("a switch is read from the binary that it belongs to") {
  Cluster cluster("1.13", "1.15");
  CHECK(cluster.has(Switch::daemonSetSkewRecheck));
  CHECK_FALSE(cluster.has(Switch::localRedirectsOnly));
  cluster.set("localRedirectsOnly=on");
  CHECK(cluster.has(Switch::localRedirectsOnly));
  CHECK_THROWS_AS(cluster.set("localRedirectsOnly=yes"), InputError);
}

TEST_CASE("a release offers a change from the one in which its gate appeared") {
  CHECK_FALSE(Release::parse("1.33.6").offers(Switch::containerRestartRules));
  CHECK_FALSE(Release::parse("1.34").has(Switch::containerRestartRules));
  for (const char* text : {"1.34.0-beta.0", "1.34.3", "1.35", "reference"}) {
    CHECK_MESSAGE(Release::parse(text).offers(Switch::containerRestartRules), text);
  }
  CHECK(Release::firstToOffer(Switch::containerRestartRules).name() == "1.34.0");
  CHECK(Release::firstToOffer(Switch::sandboxCondition).name() == "1.28.0");
  CHECK(Release::firstToOffer(Switch::sidecars).name() == "1.28.0");
  CHECK(Release::firstToOffer(Switch::admittedOnce).name() == "reference");
}

TEST_CASE("a change that was turned off by hand is not offered") {
  Release release = Release::parse("1.35");
  release.set(Switch::containerRestartRules, false);
  CHECK_FALSE(release.offers(Switch::containerRestartRules));
}

TEST_CASE("a range ends with its minor, or before the next release in that minor") {
  const Release first = Release::parse("1.22");
  const Release last = Release::parse("1.26");
  const Release patch = Release::parse("1.26.4");
  const Release minor = Release::parse("1.27");
  CHECK(describeRange(first, last, nullptr) == "1.22.0 to 1.26.x");
  CHECK(describeRange(first, last, &minor) == "1.22.0 to 1.26.x");
  CHECK(describeRange(first, last, &patch) == "1.22.0 to 1.26.3");
}

TEST_CASE("a report that no switch fixes has its release") {
  CHECK(std::string(fixedInText(41580)) == "1.8");
  CHECK(releaseThatFixed(125370).value_or(Release()).name() == "1.31.0");
  CHECK(fixedInText(1).empty());
  CHECK_FALSE(releaseThatFixed(1).has_value());
}

TEST_CASE("reference has the newest release's changes, and none that is only merged") {
  for (const SwitchInfo& info : switchTable()) {
    INFO(std::string(info.name));
    CHECK(Release().has(info.id) == (info.since.empty() || Release::parse("1.37").has(info.id)));
  }
}

TEST_CASE("a gate turns its switches in each binary that has it") {
  Cluster cluster("1.34.3", "1.35.6");
  CHECK_FALSE(cluster.has(Switch::containerRestartRules));
  cluster.setGate("ContainerRestartRules=true");
  CHECK(cluster.has(Switch::containerRestartRules));
  cluster.setGate("ContainerRestartRules = False");
  CHECK_FALSE(cluster.has(Switch::containerRestartRules));
  CHECK_FALSE(cluster.has(Switch::apiKnowsOwnPolicy));
  CHECK(cluster.gates() == std::vector<std::string>{"ContainerRestartRules=false"});

  cluster = Cluster("1.37");
  cluster.setGate("ChangeContainerStatusOnKubeletRestart=true");
  CHECK_FALSE(cluster.has(Switch::keepReadyOnRestart));
}

TEST_CASE("setting a gate to its default changes nothing") {
  for (const Release& release : Release::landmarks()) {
    for (const GateInfo& gate : gateTable()) {
      if (release.minor() < gate.since || release.minor() >= gate.removed) continue;
      Cluster cluster(release.name());
      const bool on = cluster.has(gate.switches.front().id) != gate.inverted;
      INFO(release.name(), " ", std::string(gate.name));
      cluster.setGate(std::string(gate.name) + (on ? "=true" : "=false"));
      CHECK(switchesBetween(cluster, Cluster(release.name())).empty());
    }
  }
}

TEST_CASE("a gate that the release would refuse is refused") {
  for (const auto& [release, gate] : {std::pair{"1.33", "ContainerRestartRules=true"},
                                      {"1.35", "SidecarContainers=false"},
                                      {"1.37", "SidecarContainers=true"},
                                      {"1.37", "ContainerRestartRule=true"},
                                      {"1.37", "ContainerRestartRules=on"},
                                      {"1.37", "ContainerRestartRules"}}) {
    CHECK_THROWS_AS(Cluster(release).setGate(gate), InputError);
  }
}

TEST_CASE("a gate takes those that need it along, and a switch outranks it") {
  Cluster cluster("1.36");
  cluster.set("apiKnowsOwnPolicy=on");
  cluster.setGate("ContainerRestartRules=false");
  CHECK_FALSE(cluster.has(Switch::restartAll));
  CHECK(cluster.has(Switch::apiKnowsOwnPolicy));
  CHECK_THROWS_AS(cluster.setGate("RestartAllContainersOnContainerExits=true"), InputError);
}

TEST_CASE("a gate that changes nothing in the model says so") {
  Cluster cluster("1.31");
  cluster.setGate("EventedPLEG=true");
  cluster.setGate("InPlacePodVerticalScaling=true");
  CHECK(cluster.describe() ==
        "kubelet 1.31.0 with EventedPLEG=true (not modelled), InPlacePodVerticalScaling=true (not "
        "modelled)");
}

TEST_CASE("a cluster keeps a gate on the releases that let it be set") {
  Cluster cluster("1.29");
  cluster.setGate("SidecarContainers=false");
  CHECK_FALSE(cluster.movedTo("1.32").has(Switch::sidecars));
  CHECK(cluster.movedTo("1.33").has(Switch::sidecars));
  CHECK(cluster.movedTo("1.33").gates().empty());
}
