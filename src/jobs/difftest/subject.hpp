#pragma once

#include <memory>

#include "status/protocol/messages.hpp"

namespace podproof::difftest {

/// What a subject says of itself.
struct Abilities {
  std::vector<std::string> features;
  std::vector<protocol::Call::Kind> missingCalls;
  bool oneWriter = false;

  bool has(protocol::Call::Kind kind) const;
  bool has(std::string_view feature) const;
};

/// A status manager under test.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Throws InputError if it hangs, dies or does not speak the protocol.
  virtual protocol::Response handle(const protocol::Call& call) = 0;

  /// Resets it, to ask. Throws InputError if it lacks a call without which nothing is tested.
  Abilities abilities(const std::string& kubelet);
};

std::unique_ptr<Subject> ourManager();
/// A shell command that speaks the protocol, and may take `patience` over each answer.
std::unique_ptr<Subject> externalManager(const std::string& command,
                                         std::chrono::duration<double> patience);

}  // namespace podproof::difftest
