#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "jobs/sweep/sweep.hpp"
#include "model/names.hpp"

namespace podproof::sweep {
namespace {

using kube::Value;

std::vector<std::string> textsOf(const Value& list) {
  std::vector<std::string> texts;
  for (const Value& item : list.required().items()) texts.push_back(item.required().text());
  return texts;
}

Plan readPlan(const Value& document) {
  Plan plan{textsOf(document["pods"])};
  for (const Value& group : document["releases"].required().items()) {
    if (group.items().empty()) group.fail("names no release");
    std::vector<std::string>& names = plan.releases.emplace_back();
    for (const Value& name : group.items())
      names.push_back(name.as([](auto& text) { return model::Release::parse(text).name(); }));
  }
  for (const Value& name : document["properties"].required().items())
    plan.properties.emplace_back(
        name.as([](auto& text) { return model::propertyNamed(text).name; }));
  return plan;
}

Cell readCell(const Value& result) {
  Cell cell{result["verdict"].as(
      [](auto& text) { return model::valueNamed<check::Verdict>("verdict", text); })};
  if (const std::optional<int> steps = result["steps"].integer(0, 1'000'000))
    cell = {cell.verdict, *steps, result["pod"].required().text(), textsOf(result["faults"])};
  return cell;
}

Matrix readShard(const Value& document) {
  if (!document.isMap() || !document["shards"].present())
    document.fail("is not what `podproof sweep --json` prints");
  document["version"].required().integer(1, 1);
  const int count = document["shards"].integer(1, Shard::mostShards).value();
  Matrix matrix{readPlan(document),
                {document["shard"].required().integer(1, count).value(), count}};

  for (const Value& name : document["reductions"].items())
    matrix.reductions.merge(name.as([](auto& text) { return scenario::reductionsNamed({text}); }));
  // The results come in the order of the plan, so one that is missing or extra shows at once.
  const std::vector<Value> results = document["results"].required().items();
  for (std::size_t release = 0; release < matrix.plan.releases.size(); ++release) {
    for (std::size_t i = 0; i < matrix.plan.properties.size() && matrix.shard.has(release); ++i) {
      const std::size_t next = matrix.cells.size();
      const std::string& name = matrix.plan.releases[release].front();
      if (next == results.size() || results[next]["release"].text() != name ||
          results[next]["property"].text() != matrix.plan.properties[i]) {
        document["results"].fail(fmt::format("lacks {} on {}", matrix.plan.properties[i], name));
      }
      matrix.cells[{release, i}] = readCell(results[next]);
    }
  }
  if (results.size() > matrix.cells.size())
    results[matrix.cells.size()].fail("is not a result of this shard");
  return matrix;
}

}  // namespace

Matrix merge(const std::vector<std::string>& paths) {
  Matrix whole;
  int count = 0;
  std::map<int, std::string> files;
  for (const std::string& path : paths) {
    const std::string name = printable(path);
    const std::vector<Value> documents = kube::readDocuments(path);
    if (documents.empty()) throw InputError(name + ": is empty; did its shard fail?");
    for (const Value& document : documents) {
      Matrix part = readShard(document);
      if (files.empty()) std::tie(whole.plan, count) = std::tie(part.plan, part.shard.count);
      if (part.plan != whole.plan || part.shard.count != count) {
        throw InputError(fmt::format(
            "{}: is not of the same sweep as {}: the pods, bounds, releases, properties or number "
            "of shards differ",
            name, printable(paths.front())));
      }
      if (const auto [first, added] = files.try_emplace(part.shard.index, name); !added) {
        throw InputError(fmt::format("{}: shard {}/{} is also in {}", name, part.shard.index, count,
                                     first->second));
      }
      whole.cells.merge(part.cells);
      whole.reductions.merge(part.reductions);
    }
  }
  std::vector<std::string> missing;
  for (int index = 1; index <= count; ++index) {
    if (!files.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("--merge: missing {} {}", missing.size() > 1 ? "shards" : "shard",
                                 join(missing, ", ")));
  }
  return whole;
}

}  // namespace podproof::sweep
