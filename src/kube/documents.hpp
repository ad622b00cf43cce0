#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kube/reader.hpp"
#include "support/fields/field.hpp"

namespace podproof::kube {

// Declared ahead, to keep simdjson.h out.
struct StreamInput;
using Field = fields::Field<StreamInput, TapeCursor>;

/// Finds the pods in JSON documents (watch events, Lists, audit log entries, bare pods), numbers
/// them and hands them on. It also keeps the place for messages.
class Documents {
 public:
  explicit Documents(ObjectHandler handle);
  ~Documents();

  void beginFile(const std::string& name);

  /// `json` must be followed by `Input::padding` bytes. Returns null, or why it is invalid.
  const char* parse(std::string_view json);
  /// About the document last parsed.
  bool hasItems() const;
  void deliver(std::uint64_t line, EventType type);

  /// YAML that is cut off is often still valid. From `line` on, a pod that lacks what the pods
  /// before it had counts as truncated, and so does a bad value if the input ended `midLine`.
  void suspectTruncation(std::uint64_t line, bool midLine);
  void reportTruncation(std::uint64_t line);
  void addNotice(const std::string& text) { summary_.notices.push_back(text); }
  /// Throws InputError with "<file>:<line>: <cause>". Line 0 is left out.
  [[noreturn]] void refuse(std::uint64_t line, std::string_view cause) const;

  std::uint64_t podEvents() const { return podEvents_; }
  /// Throws InputError if there was no pod in `inputs`.
  ReadSummary finish(const std::string& inputs) const;

 private:
  struct Parser;
  /// What a whole pod of this file has shown so far.
  struct Habits {
    bool typed = false;
    bool phase = false;
    bool startTime = false;
  };
  struct Version {
    std::size_t pod = 0;
    std::uint64_t number = 0;
  };

  void dispatch(const Field& document, EventType type);
  void readWatchEvent(const Field& type, const Field& object);
  void readAuditEntry(const Field& entry);
  bool isNews(const Event& event);
  /// False if the object is no pod, or is truncated.
  bool decode(const Field& object, Event& event);
  bool looksTruncated(const Event& event);
  void emit(Event& event, const Field& object);

  ObjectHandler handle_;
  std::unique_ptr<Parser> parser_;
  ReadSummary summary_;
  std::uint64_t podEvents_ = 0;
  std::uint64_t otherObjects_ = 0;
  /// That of the first of them.
  std::string otherKind_;
  /// Why there may be no pods.
  std::string hint_;
  /// The last version of the pods in an audit log, by hash. A collision costs only a duplicate.
  std::vector<Version> versions_;

  struct File {
    std::string name;
    std::uint64_t line = 0;
    std::uint64_t suspectFrom = UINT64_MAX;
    bool endsMidLine = false;
    /// The notice, once it is given.
    std::string truncation;
    Habits habits;
  } file_;
};

/// The ending of messages about input that holds no pod objects.
constexpr std::string_view useKubectlInstead =
    "use `kubectl get pods -A -o json`, and add `-w --output-watch-events` for a stream";

}  // namespace podproof::kube
