#include "encoder/hub.h"

#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "base/monitor.h"
#include "base/numbers.h"
#include "base/strings.h"
#include "encoder/http.h"
#include "encoder/plugin.h"

// A model's folder in the cache is named models--OWNER--NAME, and holds:
//   refs/main              the commit in use
//   blobs/ETAG             the content of a file
//   snapshots/COMMIT/PATH  a link to the blob
//   .no_exist/COMMIT/PATH  an empty file, if the commit is known to have no such path

namespace fstore::encoding {

namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<FILE, int (*)(FILE*)>;

/// The first of the environment variables that is not empty.
std::string variable(std::initializer_list<const char*> names, const std::string& fallback = "") {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value && *value) return value;
  }
  return fallback;
}

fs::path folder_variable(std::initializer_list<const char*> names, const fs::path& fallback) {
  const std::string path = variable(names, fallback);
  return path.starts_with("~/") ? variable({"HOME"}) + path.substr(1) : path;
}

fs::path hub_home() {
  return folder_variable({"HF_HOME"},
                         folder_variable({"XDG_CACHE_HOME"}, "~/.cache") / "huggingface");
}

bool is_offline() {
  const std::string value = variable({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
  return std::ranges::any_of(std::array{"1", "on", "yes", "true"},
                             [&](const char* yes) { return strcasecmp(value.c_str(), yes) == 0; });
}

std::string first_line(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) ? std::string(trim(split(read_file(path), "\n")[0])) : "";
}

Request request_for(const std::string& path) {
  std::string endpoint = variable({"HF_ENDPOINT"}, "https://huggingface.co");
  if (!endpoint.ends_with('/')) endpoint += '/';
  std::string token(trim(variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"})));
  if (token.empty()) token = first_line(folder_variable({"HF_TOKEN_PATH"}, hub_home() / "token"));
  return {.url = endpoint + path,
          .token = token,
          .certificates = variable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}),
          .timeout_seconds = number_in<long>(variable({"HF_HUB_DOWNLOAD_TIMEOUT"})).value_or(30),
          .poll = check_cancelled};
}

std::string header(const Response& response, const std::string& name) {
  const auto found = response.headers.find(name);
  return found == response.headers.end() ? "" : found->second;
}

struct RemoteFile {
  std::string commit, etag;
  std::optional<std::size_t> size;
};

Stream create(const fs::path& path) {
  fs::create_directories(path.parent_path());
  Stream stream(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!stream) fail("cannot write {}: {}", path.string(), std::strerror(errno));
  return stream;
}

/// Waits until no other thread or process holds the lock. Closing the stream releases it.
Stream lock(const fs::path& path) {
  Stream stream = create(path);
  while (flock(fileno(stream.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    check_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return stream;
}

/// A file that gets its real name only once it is whole, and is removed otherwise.
class Draft {
 public:
  /// The name is fixed, so that the next download replaces what a killed process left.
  explicit Draft(const fs::path& model)
      : path_(model / "blobs/fstore.incomplete"), stream_(create(path_)) {}
  ~Draft() { std::remove(path_.c_str()); }

  void write(std::string_view bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
    size_ += bytes.size();
  }

  std::size_t size() const { return size_; }

  void keep_as(const fs::path& path) {
    check(std::fflush(stream_.get()) == 0 && fsync(fileno(stream_.get())) == 0);
    fs::create_directories(path.parent_path());
    fs::rename(path_, path);
  }

 private:
  void check(bool written) const {
    if (!written) fail("cannot write {}: {}", path_.string(), std::strerror(errno));
  }

  fs::path path_;
  Stream stream_;
  std::size_t size_ = 0;
};

class HubSource : public Source {
 public:
  HubSource(const std::string& name, bool download)
      : Source(name),
        download_(download),
        folder_(folder_variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, hub_home() / "hub") /
                ("models--" + replace_all(name, "/", "--"))),
        commit_(first_line(folder_ / "refs/main")) {
    if (!is_plain_name(commit_)) commit_.clear();
  }

 private:
  fs::path snapshot(const std::string& path) const {
    return folder_ / "snapshots" / commit_ / path;
  }
  fs::path absence(const std::string& path) const { return folder_ / ".no_exist" / commit_ / path; }

  bool is_known(const std::string& path) const {
    std::error_code ignored;
    return !commit_.empty() &&
           (fs::exists(snapshot(path), ignored) || fs::exists(absence(path), ignored));
  }

  std::optional<File> find(const std::string& path) override {
    if (!is_known(path) && download_ && !is_offline()) {
      try {
        const Stream held = lock(folder_.parent_path() / ".locks" / folder_.filename() / "fstore");
        if (!is_known(path)) fetch(path);
      } catch (const fs::filesystem_error& error) {
        fail("cannot write {}: {}", error.path1().string(), error.code().message());
      }
    }
    return commit_.empty() ? std::nullopt : map_file(snapshot(path));
  }

  std::string missing(const std::string& path) const override {
    if (is_known(path)) return Source::missing(path);
    return fmt::format("the encoder {} is not a folder, and is not in {}; {}", name(),
                       folder_.parent_path().string(),
                       download_ ? "unset HF_HUB_OFFLINE to download it" : "download it first");
  }

  [[noreturn]] void refuse(const std::string& path, std::string_view why) const {
    fail("cannot download {} of the encoder {}: {}", path, name(), why);
  }

  Request request_at(const std::string& revision, const std::string& path) const {
    return request_for(fmt::format("{}/resolve/{}/{}", name(), revision, path));
  }

  Response send(const Request& request, const std::string& path) const {
    Response response;
    FSTORE_PLUGIN_FUNCTION("http", fstore_http_send)(request, response);
    if (!response.failure.empty()) refuse(path, printable(response.failure));
    return response;
  }

  /// None if the model has no such file. Every file after the first is asked for by its commit, so
  /// that all are of one version.
  std::optional<RemoteFile> look_up(const std::string& path) const {
    Request request = request_at(commit_.empty() ? "main" : commit_, path);
    request.follows_redirects = false;
    Response response = send(request, path);
    // The hub describes a large file in its redirect to another server. Any other redirect is from
    // a model's former name.
    if (response.status / 100 == 3 && header(response, "x-linked-etag").empty()) {
      request.follows_redirects = true;
      response = send(request, path);
    }
    const bool is_linked = !header(response, "x-linked-etag").empty();
    const long status = is_linked ? 200 : response.status;
    if (status == 404 && !commit_.empty()) return std::nullopt;
    if (status == 401 || status == 403 || status == 404) {
      refuse(path, "the hub has no such sentence-transformers model, or it needs HF_TOKEN");
    }
    if (status != 200) refuse(path, fmt::format("the hub answered with status {}", status));

    const std::string etag = header(response, is_linked ? "x-linked-etag" : "etag");
    RemoteFile file{
        commit_.empty() ? header(response, "x-repo-commit") : commit_,
        replace_all(replace_all(etag, "W/", ""), "\"", ""),
        number_in<std::size_t>(header(response, is_linked ? "x-linked-size" : "content-length"))};
    if (!is_plain_name(file.commit) || !is_plain_name(file.etag)) {
      refuse(path, "the answer is not a hub's; check HF_ENDPOINT and any proxy");
    }
    return file;
  }

  void download(const std::string& path, const RemoteFile& file, const fs::path& blob) const {
    Progress progress(fmt::format("downloading {}/{}", name(), path), file.size.value_or(0));
    Draft draft(folder_);
    Request request = request_at(file.commit, path);
    request.receive = [&](std::string_view bytes) {
      draft.write(bytes);
      if (draft.size() > file.size.value_or(draft.size()))
        refuse(path, "it is longer than announced");
      progress.advance(bytes.size());
    };
    const long status = send(request, path).status;
    if (status != 200) refuse(path, fmt::format("the hub answered with status {}", status));
    if (draft.size() < file.size.value_or(0)) refuse(path, "it was cut short; try again");
    draft.keep_as(blob);
  }

  void fetch(const std::string& path) {
    const std::optional<RemoteFile> file = look_up(path);
    if (!file) {
      create(absence(path));
      return;
    }
    const fs::path blob = folder_ / "blobs" / file->etag;
    if (!fs::exists(blob)) download(path, *file, blob);
    if (commit_.empty()) {
      Draft reference(folder_);
      reference.write(file->commit);
      reference.keep_as(folder_ / "refs/main");
      commit_ = file->commit;
    }
    if (is_known(path)) return;
    const fs::path link = snapshot(path);
    fs::create_directories(link.parent_path());
    fs::remove(link);  // a link may have outlived its blob
    fs::create_symlink(blob.lexically_relative(link.parent_path()), link);
  }

  bool download_;
  fs::path folder_;
  std::string commit_;  // empty until a file has been downloaded
};

}  // namespace

std::shared_ptr<Source> hub_source(const std::string& name, bool download) {
  if (name == "english") return hub_source("all-MiniLM-L6-v2", download);
  if (name == "multilingual") return hub_source("paraphrase-multilingual-MiniLM-L12-v2", download);
  const std::vector<std::string_view> parts = split(name, "/");
  if (parts.size() > 2 || !std::ranges::all_of(parts, is_plain_name)) {
    fail("the encoder '{}' is neither a folder nor a name such as intfloat/e5-small-v2",
         printable(name));
  }
  return std::make_shared<HubSource>(parts.size() == 1 ? "sentence-transformers/" + name : name,
                                     download);
}

}  // namespace fstore::encoding
