#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace podproof::kube {

/// A window that slides over a stream of bytes.
class Input {
 public:
  /// So many bytes after `buffered()` may be read, which simdjson needs.
  static constexpr std::size_t padding = 64;

  virtual ~Input() = default;

  /// Valid until the next `readMore`.
  std::string_view buffered() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t count) { begin_ += count; }
  /// Waits for at least one more byte. False at the end.
  bool readMore();
  /// Up to `count` bytes; fewer only at the end.
  std::string_view peek(std::size_t count);
  /// Consumes `prefix` if it comes next.
  bool skip(std::string_view prefix);
  /// The bytes ended in the middle of their encoding.
  virtual bool cutShort() const { return false; }

 protected:
  explicit Input(std::string_view initial = {});

 private:
  /// Writes between 1 and `room` bytes, or none at the end. `room` is never tiny.
  virtual std::size_t produce(char* out, std::size_t room) = 0;

  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

/// Thrown by an Input, which knows no line: its reader adds the place.
struct UnreadableInput {
  std::string cause;
};

/// "-" is standard input.
std::unique_ptr<Input> openFile(const std::string& path);
std::unique_ptr<Input> openBytes(std::string_view bytes);

/// Undoes gzip and UTF-16, where the first bytes show them.
std::unique_ptr<Input> decoded(std::unique_ptr<Input> input);

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

}  // namespace podproof::kube
