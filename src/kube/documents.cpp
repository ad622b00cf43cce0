#include "kube/documents.hpp"

#include <fmt/core.h>

#include "kube/field.hpp"
#include "kube/input.hpp"
#include "kube/limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace podproof::kube {
namespace {

static_assert(Input::padding >= simdjson::SIMDJSON_PADDING);

/// The items of a PodList have no `kind`, and people trim it away.
bool isPod(const Field& object) {
  if (const std::string_view kind = object.textOf("kind"); !kind.empty()) return kind == "Pod";
  const auto spec = object.find("spec");
  const auto status = object.find("status");
  if (spec && spec->find("containers")) return true;
  return status && (status->find("containerStatuses") ||
                    (!spec && status->find("phase") && object.find("metadata")));
}

/// An audit log has no DELETED events, but the response to the last write shows the removal.
EventType typeOfResponse(std::string_view verb, const Event& event) {
  if (verb == "get" || verb == "list") return EventType::listed;
  if (verb == "create") return EventType::added;
  // It answers with the pods as they were before. Only those that need no kubelet go at once.
  if (verb == "deletecollection") {
    const bool gone =
        event.finalizers.empty() && (event.nodeName.empty() || isTerminal(event.phase));
    return gone ? EventType::deleted : EventType::listed;
  }
  const bool deletedAtOnce = verb.starts_with("delete") && !event.deletionTimestamp;
  const bool gone = event.finalizers.empty() && (event.graceIsOver() || deletedAtOnce);
  return gone ? EventType::deleted : EventType::modified;
}

bool asksForDryRun(const std::optional<Field>& options) {
  const auto stages = options ? options->find("dryRun") : std::nullopt;
  return stages && (!stages->isList() || stages->source().size() > 0);
}

/// The option is in the query, in a deletion's DeleteOptions, or in those of an Eviction.
bool isDryRun(const Field& entry) {
  const std::string_view verb = entry.textOf("verb");
  if (verb == "get" || verb == "list") return false;
  const std::string_view uri = entry.textOf("requestURI");
  for (const std::string_view option : {"?dryRun=", "&dryRun="}) {
    if (uri.find(option) != std::string_view::npos) return true;
  }
  const auto body = entry.find("requestObject");
  return body && (asksForDryRun(body) || asksForDryRun(body->find("deleteOptions")));
}

}  // namespace

struct Documents::Parser {
  // The DOM interface, because On-Demand accepts invalid JSON in the fields that it skips.
  simdjson::dom::parser parser;
  simdjson::dom::element root;
};

Documents::Documents(ObjectHandler handle)
    : handle_(std::move(handle)), parser_(std::make_unique<Parser>()) {
  // simdjson counts the document itself as a level.
  if (parser_->parser.allocate(Input::padding, limits::nesting + 1) != simdjson::SUCCESS) {
    throw std::bad_alloc();
  }
}

Documents::~Documents() = default;

void Documents::beginFile(const std::string& name) { file_ = {.name = name}; }

const char* Documents::parse(std::string_view json) {
  const auto error = parser_->parser.parse(json.data(), json.size(), false).get(parser_->root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  return error == simdjson::SUCCESS ? nullptr : simdjson::error_message(error);
}

bool Documents::hasItems() const {
  return Field(TapeCursor(parser_->root)).find("items").has_value();
}

void Documents::deliver(std::uint64_t line, EventType type) {
  file_.line = line;
  dispatch(Field(TapeCursor(parser_->root)), type);
}

void Documents::dispatch(const Field& document, EventType type) {
  const auto each = [&](const Field& list, EventType itemType) {
    list.forEachItem([&](const Field& item) {
      if (item.present()) dispatch(item, itemType);
    });
  };
  if (document.isList()) return each(document, type);
  if (const auto object = document.find("object")) {
    if (const auto watchType = document.find("type")) return readWatchEvent(*watchType, *object);
    return dispatch(*object, type);
  }
  if (const auto items = document.find("items"); items && items->isList()) {
    return each(*items, EventType::listed);
  }
  if (document.find("verb")) return readAuditEntry(document);
  if (Event event{.type = type}; decode(document, event)) emit(event, document);
}

void Documents::readWatchEvent(const Field& type, const Field& object) {
  const std::string name = type.isMap() || type.isList() ? "" : type.text();
  Event event;
  if (name == "ADDED") {
    event.type = EventType::added;
  } else if (name == "MODIFIED") {
    event.type = EventType::modified;
  } else if (name == "DELETED") {
    event.type = EventType::deleted;
  } else if (name == "BOOKMARK" || name == "ERROR") {
    ++summary_.events;
    return;
  } else if (!isPod(object)) {
    return;
  } else if (file_.line >= file_.suspectFrom && file_.endsMidLine) {
    return reportTruncation(file_.line);
  } else {
    refuse(file_.line, fmt::format("unknown event type '{}'; valid choices: ADDED, MODIFIED, "
                                   "DELETED, BOOKMARK, ERROR",
                                   printable(name.substr(0, 60))));
  }
  if (!object.isMap()) refuse(file_.line, "the `object` of this watch event is not an object");
  if (decode(object, event)) {
    emit(event, object);
  } else if (file_.truncation.empty()) {
    ++summary_.events;
  }
}

void Documents::readAuditEntry(const Field& entry) {
  const auto response = entry.find("responseObject");
  if (!response) {
    hint_ =
        "this audit log has no pods in its responses: log pods and pods/status at the level "
        "RequestResponse";
    return;
  }
  if (isDryRun(entry)) return;
  const auto read = [&](const Field& object) {
    Event event;
    if (!decode(object, event)) return;
    event.type = typeOfResponse(entry.textOf("verb"), event);
    if (const auto stamp = fields::parseTime(entry.textOf("stageTimestamp"), true)) {
      event.writtenAt = timeOf(*stamp);
    }
    if (isNews(event)) emit(event, object);
  };
  if (const auto items = response->find("items"); items && items->isList()) {
    items->forEachItem(read);
  } else {
    read(*response);
  }
}

// Most entries of an audit log repeat a version: the kubelet reads a pod before each write.
bool Documents::isNews(const Event& event) {
  constexpr std::size_t remembered = std::size_t{1} << 18U;
  versions_.resize(remembered);
  const Version version{std::hash<std::string>()(event.uid.empty() ? event.name : event.uid),
                        event.versionNumber()};
  Version& last = versions_[version.pod % remembered];
  if (version.number != 0 && last.pod == version.pod && event.type != EventType::deleted) {
    if (version.number == last.number) return false;
    if (version.number < last.number) return event.type != EventType::listed;
  }
  last = version;
  return true;
}

bool Documents::decode(const Field& object, Event& event) {
  const bool suspect = file_.line >= file_.suspectFrom;
  if (!isPod(object)) {
    const std::string_view kind = object.textOf("kind");
    if (suspect && file_.habits.phase && !object.find("metadata")) reportTruncation(file_.line);
    if (kind == "Status") {
      hint_ = "the API server answered: " + printable(object.textOf("message").substr(0, 300));
    } else if (!kind.empty() && object.find("metadata") && otherObjects_++ == 0) {
      otherKind_ = printable(kind.substr(0, 60));
    }
    return false;
  }
  try {
    decodePod(object, event);
  } catch (const InputError& error) {
    if (!suspect || !file_.endsMidLine) refuse(file_.line, error.what());
    reportTruncation(file_.line);
    return false;
  }
  if (looksTruncated(event) && suspect) {
    reportTruncation(file_.line);
    return false;
  }
  if (event.uid.empty() && event.name.empty()) {
    refuse(file_.line, "this pod has neither metadata.uid nor metadata.name");
  }
  return true;
}

// kubectl sorts keys, so `phase`, `startTime` and an event's `type` come near the end.
bool Documents::looksTruncated(const Event& event) {
  // A manifest: in a pod from the API, `uid` comes before the spec.
  if (event.uid.empty() && !event.containers.empty()) return false;
  const Habits before = file_.habits;
  Habits& now = file_.habits;
  now.typed = event.type != EventType::untyped && event.type != EventType::listed;
  now.phase = event.phase != Phase::none;
  if (!event.containerStatuses.empty()) now.startTime = event.startTime != 0;
  return (before.typed && !now.typed) || (before.phase && !now.phase) ||
         (before.startTime && !now.startTime);
}

void Documents::emit(Event& event, const Field& object) {
  event.number = ++summary_.events;
  event.file = file_.name;
  event.line = file_.line;
  ++podEvents_;
  handle_(event, object.source());
}

void Documents::suspectTruncation(std::uint64_t line, bool midLine) {
  file_.suspectFrom = line;
  file_.endsMidLine = midLine;
}

void Documents::reportTruncation(std::uint64_t line) {
  if (!file_.truncation.empty()) return;
  file_.truncation = fmt::format("{}:{}: the input is truncated; its last event is left out",
                                 printable(file_.name), line);
  addNotice(file_.truncation);
}

void Documents::refuse(std::uint64_t line, std::string_view cause) const {
  const std::string place = line == 0 ? "" : fmt::format(":{}", line);
  throw InputError(fmt::format("{}{}: {}", printable(file_.name), place, cause));
}

ReadSummary Documents::finish(const std::string& inputs) const {
  if (podEvents_ > 0) {
    ReadSummary summary = summary_;
    if (otherObjects_ > 0) {
      summary.notices.push_back(fmt::format("passed over {} of other kinds, such as '{}'",
                                            counted(otherObjects_, "object"), otherKind_));
    }
    return summary;
  }
  if (!file_.truncation.empty()) throw InputError(file_.truncation + ", and no pods are left");
  const std::string found = otherObjects_ > 0 ? fmt::format("found a {}; ", otherKind_) : "";
  throw InputError(fmt::format("{}: no pods; {}{}", printable(inputs), found,
                               hint_.empty() ? useKubectlInstead : hint_));
}

}  // namespace podproof::kube
