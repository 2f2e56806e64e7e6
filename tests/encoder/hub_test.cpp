#include <httplib.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <thread>

#include "base/monitor.h"
#include "support.h"
#include "support/scratch.h"
#include "tiny_model.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// Sets environment variables while it lives.
class Environment {
 public:
  void set(const std::string& name, const std::string& value) {
    const char* old = std::getenv(name.c_str());
    before_.try_emplace(name, old ? std::optional<std::string>(old) : std::nullopt);
    setenv(name.c_str(), value.c_str(), 1);
  }

  ~Environment() {
    for (const auto& [name, old] : before_)
      old ? setenv(name.c_str(), old->c_str(), 1) : unsetenv(name.c_str());
  }

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

class Server {
 public:
  explicit Server(const httplib::Server::Handler& handler) {
    server_.Get(".*", handler);
    url = fmt::format("http://127.0.0.1:{}", server_.bind_to_any_port("127.0.0.1"));
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }
  ~Server() { server_.stop(); }

  std::string url;

 private:
  httplib::Server server_;
  std::jthread thread_;
};

/// Serves the model owner/tiny as the hub does, with the weights on a second server.
struct MockHub {
  enum class Fault { none, broken_off, too_short, too_long, server_error, bad_tag };

  TinyModel model;
  std::atomic<Fault> fault = Fault::none;
  std::atomic<int> requests = 0, weight_requests = 0;
  std::atomic<bool> needs_token = false, leaked_token = false;
  Scratch home;
  Environment environment;
  Server storage{[this](const auto& request, auto& response) { serve_weights(request, response); }};
  Server hub{[this](const auto& request, auto& response) { serve(request, response); }};

  MockHub() {
    for (const std::string_view name :
         split("HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_HUB_OFFLINE TRANSFORMERS_OFFLINE HF_TOKEN "
               "HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH http_proxy all_proxy ALL_PROXY no_proxy "
               "NO_PROXY",
               " ")) {
      environment.set(std::string(name), "");
    }
    environment.set("HF_HOME", home.path());
    environment.set("HF_ENDPOINT", hub.url);
  }

  static Encoder open(bool download = true) { return Encoder::open("owner/tiny", {download}); }

  std::filesystem::path cached(const std::string& path) const {
    return home.path("hub/models--owner--tiny/" + path);
  }

  void check_no_weights() const {
    CHECK(!std::filesystem::is_symlink(cached("snapshots/c0ffee/model.safetensors")));
    for (const auto& blob : std::filesystem::directory_iterator(cached("blobs"))) {
      CHECK(blob.path().filename().string().starts_with("small"));
    }
    check_refused([] { open(false); }, "download it first");
  }

  void serve(const httplib::Request& request, httplib::Response& response) {
    ++requests;
    if (request.path.starts_with("/former/")) {
      return response.set_redirect(replace_all(request.path, "former", "owner"), 307);
    }
    const std::string path(
        split(replace_all(request.path, "/main/", "/c0ffee/"), "/owner/tiny/resolve/c0ffee/")
            .back());
    if (needs_token && request.get_header_value("Authorization") != "Bearer secret") {
      response.status = 401;
    } else if (!model.files.contains(path)) {
      response.status = 404;
    } else if (path == "model.safetensors") {
      response.set_header("X-Linked-Etag", fault == Fault::bad_tag ? "../../x" : "\"large\"");
      response.set_header("X-Linked-Size", std::to_string(model.files.at(path).size()));
      response.set_redirect(storage.url + "/weights");
    } else {
      response.set_header("ETag", fmt::format("W/\"small{}\"", hash_bytes(path)));
      response.set_content(model.files.at(path), "application/octet-stream");
    }
    response.set_header("X-Repo-Commit", "c0ffee");
  }

  void serve_weights(const httplib::Request& request, httplib::Response& response) {
    ++weight_requests;
    if (request.has_header("Authorization")) leaked_token = true;
    std::string bytes = model.files.at("model.safetensors");
    if (fault == Fault::too_short) bytes.pop_back();
    if (fault == Fault::too_long) bytes += ' ';
    if (fault == Fault::server_error) response.status = 503;
    response.set_content_provider(
        bytes.size(), "application/octet-stream",
        [bytes, whole = fault != Fault::broken_off](std::size_t, std::size_t,
                                                    httplib::DataSink& sink) {
          return sink.write(bytes.data(), whole ? bytes.size() : bytes.size() / 2) && whole;
        });
  }
};

}  // namespace

TEST_CASE("a model is downloaded once, with progress, into the hub's layout") {
  MockHub mock;
  std::string steps;
  const Monitor monitor{.progress = [&](std::string_view step, auto, auto) { steps += step; }};
  run_monitored(monitor, [&] { CHECK(mock.open().hash() == mock.model.open().hash()); });
  CHECK(steps.find("downloading owner/tiny/model.safetensors") != std::string::npos);
  CHECK(read_file(mock.cached("refs/main")) == "c0ffee");
  CHECK(std::filesystem::read_symlink(mock.cached("snapshots/c0ffee/model.safetensors")) ==
        "../../blobs/large");
  CHECK(std::filesystem::exists(mock.cached(".no_exist/c0ffee/tokenizer_config.json")));

  mock.requests = 0;
  CHECK(mock.open().name() == "owner/tiny");
  CHECK(mock.open(false).dimensions() == 32);
  CHECK(mock.requests == 0);
}

TEST_CASE("nothing is requested without leave, offline, or for a name that is not one") {
  MockHub mock;
  check_refused([&] { mock.open(false); }, "download it first");
  for (const char* name : {"", "../absent", "a/b/c", "a/b?c", "/absent"}) {
    check_refused([&] { Encoder::open(name, {true}); }, "neither a folder nor a name");
  }
  mock.environment.set("HF_HUB_OFFLINE", "True");
  check_refused([&] { mock.open(); }, "HF_HUB_OFFLINE");
  CHECK(mock.requests == 0);
  CHECK(std::filesystem::is_empty(mock.home.path()));
}

TEST_CASE("a broken download leaves nothing half-made, and the next one succeeds") {
  using enum MockHub::Fault;
  MockHub mock;
  for (const auto fault : {broken_off, too_short, too_long, server_error, bad_tag}) {
    mock.fault = fault;
    check_refused([&] { mock.open(); }, "cannot download model.safetensors");
    mock.check_no_weights();
  }
  mock.fault = none;
  mock.weight_requests = 0;
  const Monitor monitor{.cancelled = [&] { return mock.weight_requests > 0; }};
  CHECK_THROWS_AS(run_monitored(monitor, [&] { mock.open(); }), Cancelled);
  mock.check_no_weights();
  CHECK(mock.open().hash() == mock.model.open().hash());
}

TEST_CASE("two downloads at once fetch the weights once") {
  MockHub mock;
  {
    const auto open = [&] { CHECK(mock.open().hash() == mock.model.open().hash()); };
    const std::jthread first(open), second(open);
  }
  CHECK(mock.weight_requests == 1);
}

TEST_CASE("the token goes to the hub alone") {
  MockHub mock;
  mock.needs_token = true;
  check_refused([&] { mock.open(); }, "HF_TOKEN");
  SUBCASE("from the variable") { mock.environment.set("HF_TOKEN", "secret"); }
  SUBCASE("from the file") { mock.home.write("token", "secret\n"); }
  mock.open();
  CHECK(!mock.leaked_token);
}

TEST_CASE("a proxy is used") {
  MockHub mock;
  const Server proxy([](const auto&, httplib::Response& response) { response.status = 502; });
  mock.environment.set("http_proxy", proxy.url);
  check_refused([&] { mock.open(); }, "status 502");
  CHECK(mock.requests == 0);
}

TEST_CASE("a renamed model is followed, and a missing or unsupported one costs no weights") {
  MockHub mock;
  CHECK(Encoder::open("former/tiny", {true}).dimensions() == 32);
  mock.weight_requests = 0;
  check_refused([] { Encoder::open("absent", {true}); },
                "sentence-transformers/absent: the hub has no such");
  mock.model.edit("config.json", "bert", "mpnet");
  check_refused([&] { mock.open(); }, "'mpnet'");
  CHECK(mock.weight_requests == 0);
}
