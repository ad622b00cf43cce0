// For putting the model's values into Kubernetes words.
#pragma once

#include "model/api/status.hpp"
#include "support/text.hpp"

namespace podproof::bridge {

using Words = std::vector<std::string>;

/// `words` are in the order of the enumeration.
template <class Enum>
std::string wordFor(const model::Sym<Enum>& value, std::initializer_list<const char*> words) {
  return words.begin()[static_cast<std::size_t>(value.value())];
}

inline void addIf(Words& words, const model::Bool& condition, const std::string& word) {
  if (condition.value()) words.push_back(word);
}

/// `parts`, and then "name: words" for each container that has any.
template <class Describe>
std::string perContainer(const model::Config& m, Words parts, Describe describe) {
  for (const std::size_t i : m.all()) {
    if (const Words words = describe(i); !words.empty())
      parts.push_back(m.pod.containers[i].name + ": " + join(words, ", "));
  }
  return join(parts, "; ");
}

}  // namespace podproof::bridge
