#include "model/releases/release.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"

using namespace podproof;
using namespace podproof::model;

TEST_CASE("the table of switches is in the order of the enumeration") {
  REQUIRE(switchTable().size() == static_cast<std::size_t>(Switch::count));
  for (std::size_t i = 0; i < switchTable().size(); ++i) {
    CHECK(static_cast<std::size_t>(switchTable()[i].id) == i);
  }
}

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
  for (const char* text : {"", "1", "1.4", "1.37", "2.0", "1.17.x", "1.17.2.1", "1.-5", "latest"}) {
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
