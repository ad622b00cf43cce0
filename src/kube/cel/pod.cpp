// From JSON to values. YAML has made a string of every scalar, so the schema says what each is.
#include "kube/cel/pod.hpp"

#include <algorithm>
#include <cstdlib>

#include "kube/cel/schema.hpp"
#include "support/error.hpp"
#include "support/fields/field.hpp"
#include "support/tape/cursor.hpp"
#include "support/text.hpp"

namespace podproof::cel {
namespace {

using Json = fields::Kind;
using fields::TapeCursor;

class Loader {
 public:
  explicit Loader(Heap& heap) : heap_(heap) { pending_.reserve(60); }

  /// Without `wanted`, all of it. What is not of its type is kept as it is.
  Value load(const TapeCursor& json, const Type& type, const Projection::Part* wanted) {
    if (wanted != nullptr && wanted->whole) wanted = nullptr;
    if (json.is(Json::null)) return {};
    if (!json.is(Json::list) && !json.is(Json::map)) return loadScalar(json, type.kind);
    const std::size_t first = pending_.size();
    if (json.is(Json::list)) {
      const Type& item = type.kind == Kind::list ? type.item() : anything_;
      json.eachItem([&](const TapeCursor& part) { add(load(part, item, wanted)); });
    } else {
      json.eachMember([&](std::string_view key, const TapeCursor& part) {
        if (!part.is(Json::null)) loadMember(key, part, type, wanted);
      });
    }
    const std::size_t count = pending_.size() - first;
    const Value* parts = heap_.keep(std::span(pending_).subspan(first));
    pending_.resize(first);
    return json.is(Json::list) ? composite(Kind::list, parts, count)
                               : composite(Kind::map, parts, count / 2);
  }

 private:
  void add(const Value& value) { pending_.push_back(value); }

  void loadMember(std::string_view key, const TapeCursor& json, const Type& holder,
                  const Projection::Part* wanted) {
    if (wanted != nullptr) {
      for (const Projection::Part& part : wanted->parts) {
        if (part.name != key) continue;
        add(viewOf(part.name));
        add(load(json, *part.type, &part));
      }
    } else if (const auto* known = holder.object ? holder.object->member(key) : nullptr) {
      add(viewOf(known->name));
      add(load(json, known->type, nullptr));
    } else {
      add(heap_.string(key));
      add(load(json, holder.kind == Kind::map ? holder.item() : anything_, nullptr));
    }
  }

  Value loadScalar(const TapeCursor& json, Kind kind) {
    const bool quoted = json.is(Json::string);
    if (quoted && kind == Kind::time) return loadTime(json.string());
    if (quoted && kind == Kind::string) return heap_.string(json.string());
    const std::string text = quoted ? std::string(json.string()) : json.literal();
    if (kind == Kind::string) return heap_.string(text);
    if (kind == Kind::boolean || json.is(Json::boolean)) {
      if (const auto truth = fields::parseFlag(text)) return boolean(*truth);
    }
    // A port is dyn: a number or a name, and no name is all digits.
    if (!quoted || kind == Kind::integer || kind == Kind::dyn) {
      auto number = fields::parseWhole(text, false);
      if (!number && kind == Kind::integer) number = fields::parseWhole(text, true);
      if (number) return integer(*number);
    }
    return quoted ? heap_.string(text) : real(std::strtod(text.c_str(), nullptr));
  }

  /// In the API server's spelling, times have the same order as strings and as timestamps.
  Value loadTime(std::string_view text) {
    if (text.size() == 20 && text[10] == 'T' && text.back() == 'Z')
      return heap_.string(text, {}, Kind::time);
    const std::optional<fields::Time> time = fields::parseTime(text, true);
    return time ? heap_.string(fields::printTime(*time), {}, Kind::time) : heap_.string(text);
  }

  /// A field that is newer than the schema.
  const Type anything_{Kind::unknown};
  Heap& heap_;
  std::vector<Value> pending_;
};

std::shared_ptr<Document> loadPod(const TapeCursor& object, const Projection::Part* wanted) {
  auto document = std::make_shared<Document>();
  document->root = Loader(document->heap).load(object, podType(), wanted);
  return document;
}

Projection::Part& partNamed(Projection::Part& holder, const std::string& name) {
  const auto found = std::ranges::find(holder.parts, name, &Projection::Part::name);
  if (found != holder.parts.end()) return *found;
  const Type& type = holder.type->kind == Kind::list ? holder.type->item() : *holder.type;
  const Object::Member& member = *type.object->member(name);
  return holder.parts.emplace_back(Projection::Part{member.name, &member.type});
}

}  // namespace

Pod::Pod(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error = parser.parse(json.data(), json.size()).get(root))
    throw InputError(std::string("not a Pod: ") + simdjson::error_message(error));
  if (!root.is_object()) throw InputError("not a Pod: not a JSON object");
  document_ = loadPod(TapeCursor(root), nullptr);
}

bool operator==(const Pod& a, const Pod& b) {
  Heap scratch;
  return equal(a.document().root, b.document().root, scratch);
}

Projection::Projection(const std::vector<Rule>& rules) : top_{"", &podType()} {
  for (const Rule& rule : rules) {
    for (const Read& read : rule.reads) {
      Part* part = &top_;
      for (const std::string& name : split(read.path, '.')) part = &partNamed(*part, name);
      part->whole |= read.use > Read::Use::size;
    }
  }
}

Pod Projection::of(const TapeCursor& object) const { return Pod(loadPod(object, &top_)); }

}  // namespace podproof::cel
