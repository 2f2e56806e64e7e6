#include "read/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <array>
#include <clocale>
#include <exception>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "read/decode.h"
#include "text/unicode.h"

namespace fstore::reading {

namespace {

/// libarchive converts names to the thread's locale, and loses names that the locale cannot encode.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

[[noreturn]] void fail_to_unpack(const std::string& name, const char* reason) {
  fail("{}: cannot be unpacked ({}); check that the file is whole and has no password", name,
       utf8_name(reason != nullptr ? reason : "damaged"));
}

bool has_magic(Input& bytes, std::size_t at, std::string_view magic) {
  const std::string_view start = bytes.peek_line(512);
  return start.size() > at && start.substr(at).starts_with(magic);
}

bool is_zip(Input& bytes) {
  return has_magic(bytes, 0, "PK\x03\x04") || has_magic(bytes, 0, "PK\x05\x06");
}

/// zlib checks each member's checksum and length, which libarchive does not.
class Gzip {
 public:
  Gzip(Input bytes, Expansion& expansion) : bytes_(std::move(bytes)), expansion_(expansion) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();  // 16 means gzip
  }
  ~Gzip() { inflateEnd(&stream_); }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;

  std::size_t read(char* to, std::size_t room) {
    stream_.next_out = reinterpret_cast<Bytef*>(to);
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (status_ == Z_STREAM_END) {
        if (bytes_.peek(1).find_first_not_of('\0') == std::string_view::npos) return 0;
        inflateReset(&stream_);
      }
      const std::string_view bytes = bytes_.peek(1);
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
      stream_.avail_in = bytes.size();
      status_ = inflate(&stream_, Z_NO_FLUSH);
      if (status_ != Z_OK && status_ != Z_STREAM_END) fail_to_unpack(bytes_.name(), stream_.msg);
      bytes_.skip(bytes.size() - stream_.avail_in);
    }
    expansion_.gave(room - stream_.avail_out, bytes_.name());
    return room - stream_.avail_out;
  }

 private:
  Input bytes_;
  Expansion& expansion_;
  z_stream stream_{};
  int status_ = Z_OK;
};

class Archive {
 public:
  Archive(Input bytes, Expansion& expansion) : bytes_(std::move(bytes)), expansion_(expansion) {
    archive* handle = handle_.get();
    if (is_zip(bytes_)) {
      // Only the directory at a zip file's end says which members are links.
      copy_.emplace(true).append([&](char* to, std::size_t room) { return bytes_.read(to, room); });
      archive_read_support_format_zip_seekable(handle);
      if (archive_read_open_filename(handle, copy_->path().c_str(), buffer_.size()) != ARCHIVE_OK)
        report();
      return;
    }
    if (is_archive(bytes_)) {
      archive_read_support_format_tar(handle);
    } else {
      archive_read_support_filter_zstd(handle);
      archive_read_support_filter_xz(handle);
      archive_read_support_filter_bzip2(handle);
      archive_read_support_format_raw(handle);
      archive_read_support_format_empty(handle);
    }
    if (archive_read_open(handle, this, nullptr, supply, nullptr) != ARCHIVE_OK) report();
  }

  std::size_t layers() const { return archive_filter_count(handle_.get()) - 1; }

  /// Reads past a tar file's end marker, so that the checksum of its compression is verified.
  void finish() {
    while (bytes_.read(buffer_.data(), buffer_.size()) > 0) {
    }
  }

  /// Returns null after the last entry.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) report();
    return entry;
  }

  std::size_t read(char* to, std::size_t room) {
    const la_ssize_t size = archive_read_data(handle_.get(), to, room);
    if (size < 0) report();
    expansion_.gave(size, bytes_.name());
    return size;
  }

 private:
  static la_ssize_t supply(archive* /*handle*/, void* data, const void** block) {
    Archive& self = *static_cast<Archive*>(data);
    try {
      *block = self.buffer_.data();
      return static_cast<la_ssize_t>(self.bytes_.read(self.buffer_.data(), self.buffer_.size()));
    } catch (...) {
      self.thrown_ = std::current_exception();  // it must not cross libarchive's C frames
      return ARCHIVE_FATAL;
    }
  }

  [[noreturn]] void report() {
    if (thrown_) std::rethrow_exception(thrown_);
    fail_to_unpack(bytes_.name(), archive_error_string(handle_.get()));
  }

  Input bytes_;
  Expansion& expansion_;
  std::array<char, 65'536> buffer_{};
  std::exception_ptr thrown_;
  std::optional<TemporaryFile> copy_;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_{archive_read_new(),
                                                                 archive_read_free};
};

/// A zip file's names are in code page 437 unless marked as UTF-8, which many programs forget.
std::string normal_path(const std::filesystem::path& path, bool in_zip) {
  const std::string bytes = path.lexically_normal().relative_path();
  std::string name = in_zip && !is_utf8(bytes)
                         ? std::string(decode(input_of("", bytes), "cp437").rest())
                         : utf8_name(bytes);
  while (name.starts_with("../")) name.erase(0, 3);
  return name;
}

Source slice(std::shared_ptr<const TemporaryFile> spool, std::uint64_t at, std::uint64_t end) {
  return [spool = std::move(spool), at, end](char* to, std::size_t room) mutable {
    const std::size_t size = spool->read_at(at, to, std::min<std::uint64_t>(room, end - at));
    at += size;
    return size;
  };
}

}  // namespace

bool is_archive(Input& bytes) {
  constexpr std::size_t tar_magic_at = 257;
  return is_zip(bytes) || has_magic(bytes, tar_magic_at, {"ustar\0", 6}) ||
         has_magic(bytes, tar_magic_at, {"ustar  \0", 8});
}

Input decompress(Input bytes, std::size_t& wrappers, Expansion& expansion) {
  const std::string name = bytes.name();
  const auto content_of = [&](auto stream) {
    return Input(name, [stream](char* to, std::size_t room) { return stream->read(to, room); });
  };
  while (wrappers <= max_wrappers) {
    if (has_magic(bytes, 0, "\x1F\x8B")) {
      ++wrappers;
      bytes = content_of(std::make_shared<Gzip>(std::move(bytes), expansion));
    } else if (has_magic(bytes, 0, "\x28\xB5\x2F\xFD") || has_magic(bytes, 1, "\x2A\x4D\x18") ||
               has_magic(bytes, 0, "\xFD\x37zXZ") ||
               (has_magic(bytes, 0, "BZh") && has_magic(bytes, 4, "1AY&SY"))) {
      const auto stream = std::make_shared<Archive>(std::move(bytes), expansion);
      if (stream->layers() == 0) fail_to_unpack(name, nullptr);
      wrappers += stream->layers();
      bytes = stream->next() == nullptr ? input_of(name, "") : content_of(stream);
    } else if ((wrappers += is_archive(bytes)) <= max_wrappers) {
      return bytes;
    }
  }
  fail("{}: archives may nest {} deep and this goes deeper; unpack it first", name, max_wrappers);
}

std::vector<File> unpack(Input bytes, Expansion& expansion) {
  const Utf8Locale locale;
  const std::string name = bytes.name();
  const bool zip = is_zip(bytes);
  Archive stream(std::move(bytes), expansion);
  const auto spool = std::make_shared<TemporaryFile>(false);
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> places;  // in the spool
  std::map<std::string, std::string> links;
  std::size_t members = 0;
  std::size_t name_bytes = 0;
  while (archive_entry* entry = stream.next()) {
    const char* path = archive_entry_pathname(entry);
    if (path == nullptr) fail("{}: a member's name cannot be read; unpack it first", name);
    const std::string member = normal_path(path, zip);
    const std::uint64_t begin = spool->size();
    spool->append([&](char* to, std::size_t room) { return stream.read(to, room); });
    if (const char* original = archive_entry_hardlink(entry)) {
      name_bytes += (links[member] = normal_path(original, zip)).size();
    } else if (const char* target = archive_entry_symlink(entry)) {
      const auto folder = std::filesystem::path(path).parent_path();
      name_bytes += (links[member] = normal_path(folder / target, zip)).size();
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      places[member] = {begin, spool->size()};
    }
    name_bytes += member.size();
    if (++members > max_members || name_bytes > max_member_name_bytes) {
      fail(
          "{}: an archive may hold {} files with {} MB of names, "
          "and this has more; unpack it first",
          name, max_members, max_member_name_bytes / megabyte);
    }
  }
  stream.finish();
  for (const auto& [link, target] : links) {
    const auto found = places.find(target);
    if (found == places.end()) {
      fail("{}: {} links to {}, which is not a file in it; unpack it first", name, link, target);
    }
    expansion.gave(found->second.second - found->second.first, name);
    places[link] = found->second;
  }
  std::vector<File> files;
  files.reserve(places.size());
  for (const auto& [member, place] : places) {
    files.push_back({member, place.second - place.first, "",
                     [spool, at = place] { return slice(spool, at.first, at.second); }});
  }
  return files;
}

}  // namespace fstore::reading
