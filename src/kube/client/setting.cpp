#include "kube/client/setting.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "podproof/kube_client.hpp"

namespace podproof::client {

namespace fs = std::filesystem;

std::optional<std::string> readSmallFile(const fs::path& file, std::string& cause) {
  constexpr std::size_t limit = std::size_t{16} << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"),
                                                               std::fclose);
  std::string content;
  while (stream && !std::feof(stream.get()) && !std::ferror(stream.get())) {
    char buffer[4096];
    content.append(buffer, std::fread(buffer, 1, sizeof buffer, stream.get()));
    if (content.size() > limit) {
      cause = "it is larger than 16 MiB";
      return {};
    }
  }
  if (stream && !std::ferror(stream.get())) return content;
  cause = std::generic_category().message(errno);
  return {};
}

Setting::Setting(const YAML::Node& node, fs::path file, int line, std::string name)
    : node_(node), file_(std::move(file)), line_(line), name_(std::move(name)) {}

Setting Setting::load(const fs::path& file) {
  const auto at = [&](int line) { return Setting(YAML::Node(), file, line, ""); };
  std::string cause;
  const std::optional<std::string> text = readSmallFile(file, cause);
  if (!text) at(0).fail("cannot read the kubeconfig: " + cause);
  try {
    return {YAML::Load(*text), file, 0, ""};
  } catch (const YAML::Exception& error) {
    // What follows a colon is quoted from the input.
    at(error.mark.line + 1).fail("not YAML or JSON: " + error.msg.substr(0, error.msg.find(':')));
  }
}

Setting Setting::child(const YAML::Node& node, const YAML::Mark& mark, std::string name) const {
  return {node, file_, mark.is_null() ? line_ : mark.line + 1, std::move(name)};
}

Setting Setting::operator[](const std::string& key) const {
  const std::string name = name_.empty() ? key : name_ + "." + key;
  std::optional<Setting> found;
  if (present()) {
    if (!node_.IsMap()) fail("expected a map");
    for (const auto& member : node_) {
      const YAML::Mark mark = member.first.Mark();
      if (member.first.Scalar() == "<<") {
        child(member.second, mark, name_).fail("merge keys (<<) are not supported");
      }
      if (member.first.Scalar() != key) continue;
      if (found) child(member.second, mark, name).fail("is given twice");
      found.emplace(child(member.second, mark, name));
    }
  }
  return found ? *found : child(YAML::Node(), YAML::Mark::null_mark(), name);
}

bool Setting::present() const {
  if (node_.IsScalar()) return !node_.Scalar().empty();
  return node_.size() > 0;
}

std::vector<Setting> Setting::items() const {
  if (!present()) return {};
  if (!node_.IsSequence()) fail("expected a list");
  std::vector<Setting> all;
  for (const YAML::Node& item : node_) {
    all.push_back(child(item, item.Mark(), name_ + "[" + std::to_string(all.size()) + "]"));
  }
  return all;
}

std::string Setting::text() const {
  if (!present()) return {};
  if (!node_.IsScalar()) fail("expected a string");
  if (node_.Scalar().find('\0') != std::string::npos) fail("holds a NUL character");
  return node_.Scalar();
}

bool Setting::flag() const {
  bool value = false;
  if (present() && !YAML::convert<bool>::decode(node_, value)) fail("expected true or false");
  return value;
}

fs::path Setting::path() const { return fs::absolute(file_).parent_path() / text(); }

std::string Setting::content() const {
  std::string cause;
  if (const std::optional<std::string> read = readSmallFile(path(), cause)) return *read;
  const std::string start = fs::absolute(file_).parent_path().string();
  fail("cannot read the file that it names" +
       (fs::path(text()).is_relative() ? ", from " + start : "") + ": " + cause);
}

void Setting::fail(const std::string& cause) const {
  throw KubeconfigError(file_.string() + (line_ > 0 ? ":" + std::to_string(line_) : "") + ": " +
                        (name_.empty() ? "" : name_ + ": ") + cause);
}

}  // namespace podproof::client
