// The recordings of real kubelets, and the faults that their logs of actions show.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "jobs/explain/findings.hpp"
#include "kube/reader.hpp"

namespace podproof::explain {

using Events = std::vector<kube::Event>;

struct Recording {
  std::string release;
  std::string name;
  std::set<model::Fault> faults;
  std::vector<Events> pods;
};

inline std::set<model::Fault> faultsIn(const std::string& actions) {
  using enum model::Fault;
  const std::vector<std::pair<std::string, model::Fault>> signs = {
      {"kubelet-kill", kubeletRestart},
      {"power-off", reboot},
      {"wipe-runtime-metadata", lostRecords},
      {"RemoveContainer", lostRecords},
      {"RemovePodSandbox", lostRecords},
      {"RemovePodSandbox", sandboxLoss},
      {"StopPodSandbox", sandboxLoss},
      {"label-node", rejection},
      {"fill-nodefs", eviction},
      {"fill-nodefs", rejection},
      {"overfill-emptydir", eviction},
      {"gap-begin", heartbeatGap},
      {"patch/status", heartbeatGap},
      {"delete-node", nodeDeleted},
      {"critical", preemption}};
  std::set<model::Fault> faults;
  for (const auto& [sign, fault] : signs) {
    if (actions.find("\"" + sign) != std::string::npos) faults.insert(fault);
  }
  return faults;
}

inline Recording readRecording(const std::filesystem::path& actions) {
  std::ostringstream text;
  text << std::ifstream(actions).rdbuf();
  Recording recording{actions.parent_path().filename(), actions.stem().stem(),
                      faultsIn(text.str())};
  std::map<std::string, std::size_t> places;
  kube::readEvents({actions.parent_path() / (recording.name + ".jsonl")},
                   [&](const kube::Event& event) {
                     const auto [place, added] = places.try_emplace(event.uid, places.size());
                     if (added) recording.pods.emplace_back();
                     recording.pods[place->second].push_back(event);
                   });
  return recording;
}

inline const std::vector<Recording>& recordings() {
  static const std::vector<Recording> all = [] {
    std::set<std::filesystem::path> paths;
    for (const auto& file : std::filesystem::recursive_directory_iterator(RECORDINGS)) {
      if (file.path().string().ends_with(".actions.jsonl")) paths.insert(file.path());
    }
    std::vector<Recording> read(paths.size());
    std::ranges::transform(paths, read.begin(), readRecording);
    return read;
  }();
  return all;
}

inline const Recording& recording(const std::string& release, const std::string& name) {
  return *std::ranges::find_if(
      recordings(), [&](const Recording& r) { return r.release == release && r.name == name; });
}

inline History historyOf(const Events& events) {
  History history(events.front());
  for (const kube::Event& event : events) history.add(event);
  return history;
}

/// Keeps the models, which take longer to build than most pods take to explain.
inline Explanation explainWith(const std::set<model::Fault>& faults, const std::string& release,
                               const Events& events) {
  static std::map<std::set<model::Fault>, Explainer> explainers;
  ir::Limits limits;
  limits.memory = std::size_t{4} << 30U;
  return explainers.try_emplace(faults, Options{faults})
      .first->second.explain(historyOf(events), model::Cluster(release), limits);
}

}  // namespace podproof::explain
