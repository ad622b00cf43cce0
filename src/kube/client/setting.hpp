// Reading the fields of a kubeconfig, and the files that they name.
#pragma once

#include <filesystem>

#include "kube/client/access.hpp"
#include "podproof/kube_client.hpp"
#include "support/fields/field.hpp"

namespace podproof::client {

/// It has no `quote`, so no message shows a value: a credential may have been put into any field.
struct Kubeconfig : fields::Dialect {
  using Error = KubeconfigError;
  static constexpr bool emptyIsAbsent = true;
  /// kubectl would act as someone else.
};

using Setting = fields::Field<Kubeconfig>;

/// Nothing if the file cannot be read; then `cause` says why.
std::optional<std::string> readSmallFile(const std::filesystem::path& file, std::string& cause);

/// Like kubectl, this reads only the first document. `name` starts its messages.
Setting parseSettings(const std::string& name, const std::string& text);

/// Refuses a NUL, at which libcurl and the system would stop.
std::string textOf(const Setting& setting);
/// A relative path starts at the folder of the kubeconfig.
std::filesystem::path pathOf(const Setting& setting);
std::string contentOf(const Setting& setting);

/// Without the white space around it. Empty if it would not be safe in a header.
std::string tokenIn(const std::string& text);
constexpr const char* expectedToken = "expected a token: one word of printable ASCII";

bool holdsPem(const std::string& text, const std::string& label);
/// From the field `key`, which names a file, or from `key`-data.
Pem readPem(const Setting& parent, const std::string& key, const std::string& label);

}  // namespace podproof::client
