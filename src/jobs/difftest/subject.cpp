#include "jobs/difftest/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "status/protocol/session.hpp"
#include "status/protocol/wire.hpp"
#include "support/child_process.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::difftest {
namespace {

std::string excerpt(const std::string& line) {
  return printable(line.substr(0, 120)) + (line.size() > 120 ? "..." : "");
}

class Ours : public Subject {
 public:
  protocol::Response handle(const protocol::Call& call) override { return session_.handle(call); }

 private:
  protocol::Session session_;
};

class External : public Subject {
 public:
  External(const std::string& command, std::chrono::duration<double> patience)
      : command_(command), child_(command, patience) {}

  protocol::Response handle(const protocol::Call& call) override {
    const std::string line = protocol::encode(call);
    ++calls_;
    std::optional<std::string> answer;
    try {
      protocol::Response response = protocol::decodeResponse(answer.emplace(child_.exchange(line)));
      if (call.kind == protocol::Call::Kind::reset &&
          response.version != protocol::currentVersion) {
        throw InputError(
            fmt::format("the answer to reset must have \"version\": {}", protocol::currentVersion));
      }
      return response;
    } catch (const InputError& error) {
      throw InputError(fmt::format("--impl '{}', call {}: {}\n  sent: {}{}", printable(command_),
                                   calls_, error.what(), excerpt(line),
                                   answer ? "\n  received: " + excerpt(*answer) : ""));
    }
  }

 private:
  std::string command_;
  ChildProcess child_;
  std::size_t calls_ = 0;
};

}  // namespace

bool Abilities::has(protocol::Call::Kind kind) const {
  return std::ranges::count(missingCalls, kind) == 0;
}

bool Abilities::has(std::string_view feature) const {
  return std::ranges::count(features, feature) > 0;
}

Abilities Subject::abilities(const std::string& kubelet) {
  using enum protocol::Call::Kind;
  protocol::Call call;
  call.kubelet = kubelet;
  call.features.assign(protocol::optionalFeatures.begin(), protocol::optionalFeatures.end());
  const protocol::Response response = handle(call);
  Abilities abilities{response.features, {}, response.oneWriter};
  for (const auto kind :
       {sync, set, readiness, startup, terminate, removeOrphans, wake, periodic, reply}) {
    if (response.calls && std::ranges::count(*response.calls, kind) == 0)
      abilities.missingCalls.push_back(kind);
  }
  if (!abilities.has(wake) || !abilities.has(reply) || !(abilities.has(sync) || abilities.has(set)))
    throw InputError("--impl: \"calls\" must have wake, reply, and sync or set");
  return abilities;
}

std::unique_ptr<Subject> ourManager() { return std::make_unique<Ours>(); }

std::unique_ptr<Subject> externalManager(const std::string& command,
                                         std::chrono::duration<double> patience) {
  return std::make_unique<External>(command, patience);
}

}  // namespace podproof::difftest
