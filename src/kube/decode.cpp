// From a Pod object to an Event, by the types of the members that event.hpp lists. Fields that
// nothing reads are passed over, whatever they hold.
#include <climits>
#include <cstring>

#include "kube/event.hpp"
#include "kube/field.hpp"
#include "kube/limits.hpp"

namespace podproof::kube {
namespace {

template <class Entry, class Read>
void readList(const Field& list, std::vector<Entry>& entries, Read read) {
  const std::size_t size = list.isList() ? list.source().size() : 0;
  if (size > limits::listEntries) {
    list.fail("longer than the limit of " + withCommas(limits::listEntries) + " entries");
  }
  entries.clear();
  entries.reserve(size);
  list.forEachItem([&](const Field& item) {
    if (item.present()) read(item, entries.emplace_back());
  });
}

// A class, so that the overloads can call each other in any order.
struct Decoder {
  static void read(const Field& field, std::string& text) { text = field.text(); }
  static void read(const Field& field, bool& truth) { truth = field.flag(); }
  static void read(const Field& field, Phase& phase) { phase = field.choice<Phase>(phaseNames); }
  static void read(const Field& field, RestartPolicy& policy) {
    policy = field.choice<RestartPolicy>(policyNames);
  }
  static void read(const Field& field, int& number) {
    // Only durations can be larger, and 68 years is as good as for ever.
    number = static_cast<int>(std::clamp<std::int64_t>(field.int64(), INT_MIN, INT_MAX));
  }
  static void read(const Field& field, Time& time) { time = timeOf(*field.time()); }

  template <class Value>
  static void read(const Field& field, std::optional<Value>& value) {
    read(field, value.emplace());
  }

  template <class Entry>
  static void read(const Field& list, std::vector<Entry>& entries) {
    readList(list, entries, [](const Field& item, Entry& entry) { read(item, entry); });
  }

  template <class EachField>
  static void read(const Field& object, Nested<EachField> nested) {
    object.forEachMember([&](std::string_view key, const Field& field) {
      if (!field.present()) return;
      // Comparing a known number of bytes needs no call; this runs a thousand times for each event.
      nested.eachField([&]<std::size_t size>(const char(&name)[size], auto&& member) {
        if (key.size() == size - 1 && std::memcmp(key.data(), name, size - 1) == 0)
          read(field, member);
      });
    });
  }

  /// A struct that lists its fields, or a function that reads the field itself.
  template <class Target>
  static void read(const Field& field, Target& target) {
    if constexpr (std::is_invocable_v<Target, const Field&>) {
      target(field);
    } else {
      read(field, Nested{[&](auto visit) { target.eachField(visit); }});
    }
  }

  // These have members that are no plain copy of a field.

  static void read(const Field& object, Condition& condition) {
    read(object, Nested{[&](auto visit) {
           condition.eachField(visit);
           visit("status", [&](const Field& field) {
             const std::string status = field.text();
             condition.isTrue = status == "True" || status == "true";
           });
         }});
    if (condition.type == "DisruptionTarget") condition.message = object.textOf("message");
  }

  static void read(const Field& object, RestartRule& rule) {
    rule.restartsAll = object.textOf("action") == "RestartAllContainers";
    if (const auto codes = object.find("exitCodes")) {
      rule.negated = codes->textOf("operator") == "NotIn";
      if (const auto values = codes->find("values")) read(*values, rule.exitCodes);
    }
  }

  static void read(const Field& object, ContainerState& state) {
    const auto variant = [&](StateKind kind) {
      return [&state, kind](const Field& field) {
        state.kind = kind;
        read(field, Nested{[&](auto visit) { state.eachField(visit); }});
      };
    };
    read(object, Nested{[&](auto visit) {
           visit("waiting", variant(StateKind::waiting));
           visit("running", variant(StateKind::running));
           visit("terminated", variant(StateKind::terminated));
         }});
  }
};

void readManagedFields(const Field& entries, Event& event) {
  entries.forEachItem([&](const Field& entry) {
    const auto stamp = entry.find("time");
    if (!stamp) return;
    const Time time = timeOf(*stamp->time());
    event.writtenAt = std::max(event.writtenAt, time);
    const auto written = entry.find("fieldsV1");
    const bool ofStatus =
        (written && written->find("f:status")) || entry.textOf("subresource") == "status";
    if (ofStatus && time >= event.statusWrittenAt) {
      event.statusWrittenAt = time;
      event.statusWriter = entry.textOf("manager");
    }
  });
}

}  // namespace

void decodePod(const Field& pod, Event& event) {
  const auto apiVersion = [](const Field& field) {
    if (field.text() == "v1") return;
    field.refuse("v1 (the API versions before Kubernetes 1.0 lay a pod out differently)");
  };
  const auto metadata = [&](auto visit) {
    event.eachMetadataField(visit);
    visit("managedFields", [&](const Field& field) { readManagedFields(field, event); });
    visit("annotations", [&](const Field& field) {
      event.mirror = field.find("kubernetes.io/config.mirror").has_value();
    });
  };
  const auto spec = [&](auto visit) {
    event.eachSpecField(visit);
    visit("readinessGates", [&](const Field& field) {
      readList(field, event.readinessGates,
               [](const Field& gate, std::string& type) { type = gate.textOf("conditionType"); });
    });
  };
  Decoder::read(pod, Nested{[&](auto visit) {
                  visit("apiVersion", apiVersion);
                  visit("metadata", Nested{metadata});
                  visit("spec", Nested{spec});
                  visit("status", Nested{[&](auto inner) { event.eachStatusField(inner); }});
                }});
}

}  // namespace podproof::kube
