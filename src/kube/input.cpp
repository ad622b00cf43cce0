#include "kube/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace podproof::kube {
namespace {

// Small enough to stay in the cache between the read and the parse.
constexpr std::size_t readSize = std::size_t{256} << 10U;
constexpr std::string_view gzipMagic = "\x1F\x8B";

class FileInput final : public Input {
 public:
  explicit FileInput(const std::string& path)
      : owned_(path != "-"),
        descriptor_(owned_ ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC) : STDIN_FILENO) {
    if (descriptor_ < 0) throw UnreadableInput{std::strerror(errno)};
  }
  FileInput(const FileInput&) = delete;
  ~FileInput() override {
    if (owned_) ::close(descriptor_);
  }

 private:
  // Unlike fread, this returns what a pipe has without waiting for more.
  std::size_t produce(char* out, std::size_t room) override {
    while (true) {
      const ssize_t count = ::read(descriptor_, out, room);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) throw UnreadableInput{std::strerror(errno)};
    }
  }

  bool owned_;
  int descriptor_;
};

class BytesInput final : public Input {
 public:
  explicit BytesInput(std::string_view bytes) : Input(bytes) {}

 private:
  std::size_t produce(char*, std::size_t) override { return 0; }
};

class GzipInput final : public Input {
 public:
  explicit GzipInput(std::unique_ptr<Input> packed) : packed_(std::move(packed)) {
    constexpr int gzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzipHeader) != Z_OK) throw std::bad_alloc();
  }
  GzipInput(const GzipInput&) = delete;
  ~GzipInput() override { inflateEnd(&stream_); }

  bool cutShort() const override { return insideMember_; }

 private:
  std::size_t produce(char* out, std::size_t room) override {
    while (true) {
      if (!insideMember_) {
        // `cat a.gz b.gz` is a gzip file too.
        if (packed_->peek(1).empty()) return 0;
        inflateReset(&stream_);
        insideMember_ = true;
      }
      const std::string_view packed = packed_->buffered().substr(0, readSize);
      stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
      stream_.avail_in = static_cast<uInt>(packed.size());
      stream_.next_out = reinterpret_cast<Bytef*>(out);
      stream_.avail_out = static_cast<uInt>(room);
      const int result = inflate(&stream_, Z_SYNC_FLUSH);
      packed_->consume(packed.size() - stream_.avail_in);
      if (result == Z_STREAM_END) insideMember_ = false;
      // zlib repeats an error on the next call, so the sound bytes before it can go first.
      if (stream_.avail_out < room) return room - stream_.avail_out;
      if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
        throw UnreadableInput{std::string("damaged gzip data: ") +
                              (stream_.msg != nullptr ? stream_.msg : zError(result))};
      }
      if (packed_->peek(1).empty()) return 0;
    }
  }

  std::unique_ptr<Input> packed_;
  z_stream stream_{};
  bool insideMember_ = false;
};

class Utf16Input final : public Input {
 public:
  Utf16Input(std::unique_ptr<Input> wide, bool bigEndian)
      : wide_(std::move(wide)), bigEndian_(bigEndian) {}

  bool cutShort() const override { return !wide_->buffered().empty() || wide_->cutShort(); }

 private:
  char32_t unitAt(std::string_view bytes, std::size_t at) const {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return bigEndian_ ? first << 8U | second : second << 8U | first;
  }

  static std::size_t encode(char32_t code, char* out) {
    const std::size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (std::size_t i = length - 1; i > 0; --i, code >>= 6U) {
      out[i] = static_cast<char>(0x80U | (code & 0x3FU));
    }
    out[0] = static_cast<char>(length == 1 ? code : (0xF00U >> length) | code);
    return length;
  }

  std::size_t produce(char* out, std::size_t room) override {
    constexpr char32_t replacement = 0xFFFD;
    std::size_t written = 0;
    do {
      const std::string_view bytes = wide_->buffered();
      std::size_t at = 0;
      for (; at + 2 <= bytes.size() && written + 4 <= room; at += 2) {
        char32_t code = unitAt(bytes, at);
        if ((code & 0xFC00U) == 0xD800) {
          if (at + 4 > bytes.size()) break;
          if (const char32_t low = unitAt(bytes, at + 2); (low & 0xFC00U) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FFU) << 10U | (low & 0x3FFU));
            at += 2;
          }
        }
        written += encode(code >= 0xD800 && code < 0xE000 ? replacement : code, out + written);
      }
      wide_->consume(at);
    } while (written == 0 && wide_->readMore());
    return written;
  }

  std::unique_ptr<Input> wide_;
  bool bigEndian_;
};

}  // namespace

Input::Input(std::string_view initial)
    : buffer_(initial), end_(initial.size()), ended_(!initial.empty()) {
  buffer_.resize(end_ + padding);
}

bool Input::readMore() {
  if (ended_) return false;
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  buffer_.resize(std::max(buffer_.size(), end_ + readSize + padding));
  const std::size_t count = produce(buffer_.data() + end_, readSize);
  end_ += count;
  ended_ = count == 0;
  return !ended_;
}

std::string_view Input::peek(std::size_t count) {
  while (buffered().size() < count && readMore()) {
  }
  return buffered().substr(0, count);
}

bool Input::skip(std::string_view prefix) {
  if (peek(1) != prefix.substr(0, 1) || peek(prefix.size()) != prefix) return false;
  consume(prefix.size());
  return true;
}

std::unique_ptr<Input> openFile(const std::string& path) {
  return std::make_unique<FileInput>(path);
}

std::unique_ptr<Input> openBytes(std::string_view bytes) {
  return std::make_unique<BytesInput>(bytes);
}

std::unique_ptr<Input> decoded(std::unique_ptr<Input> input) {
  if (input->peek(2) == gzipMagic) input = std::make_unique<GzipInput>(std::move(input));
  const std::string_view start = input->peek(2);
  if (start.size() < 2) return input;
  // Without a byte-order mark, the zero half of the first character gives UTF-16 away.
  const bool bigEndian = start == "\xFE\xFF" || (start[0] == 0 && start[1] != 0);
  const bool littleEndian = start == "\xFF\xFE" || (start[0] != 0 && start[1] == 0);
  if (!bigEndian && !littleEndian) return input;
  return std::make_unique<Utf16Input>(std::move(input), bigEndian);
}

}  // namespace podproof::kube
