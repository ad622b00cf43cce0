#include <podproof/pod_json.hpp>
#include <podproof/status_core.hpp>

int main() {
  const podproof::Pod pod = podproof::parsePod(R"({"spec": {"containers": [{"name": "app"}]}})");
  const podproof::PodStatus status = podproof::StatusCore().generate(pod, {}, false, {});
  return status.phase == podproof::Phase::pending ? 0 : 1;
}
