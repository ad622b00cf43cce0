#pragma once

#include "kube/cel/rules.hpp"
#include "kube/cel/type.hpp"

namespace podproof::fields {
class TapeCursor;
}

namespace podproof::cel {

struct Document {
  Heap heap;
  Value root;
};

/// Loads only what some rules can read of a Pod, which is faster and far less to keep.
class Projection {
 public:
  struct Part {
    std::string_view name;
    const Type* type;
    bool whole = false;
    std::vector<Part> parts;
  };

  explicit Projection(const std::vector<Rule>& rules);

  Pod of(const fields::TapeCursor& object) const;

 private:
  Part top_;
};

bool operator==(const Pod& a, const Pod& b);

}  // namespace podproof::cel
