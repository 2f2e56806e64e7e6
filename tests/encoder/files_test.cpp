#include <unistd.h>

#include "base/monitor.h"
#include "mutation.h"
#include "support.h"
#include "support/command.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

using Ids = std::vector<std::uint32_t>;

std::string write_folder(const Scratch& scratch, const std::string& name, const TinyModel& model) {
  for (const auto& [path, bytes] : model.files)
    scratch.write(fmt::format("{}/{}", name, path), bytes);
  return scratch.path(name);
}

}  // namespace

TEST_CASE("WordPiece follows the model's casing and length") {
  TinyModel model;
  CHECK(model.open().token_ids("Abc É!中z[SEP]a\xFF") == Ids{1, 8, 11, 7, 12, 15, 0, 2, 3, 2});
  CHECK(model.open().token_ids("aaaaaaaaaaa") == Ids{1, 0, 2});
  model.files["tokenizer_config.json"] = R"({"do_lower_case":false,"model_max_length":1e30})";
  CHECK(model.open().token_ids("A é") == Ids{1, 13, 14, 2});
  CHECK(model.open().max_tokens() == 80);
  model.files["sentence_bert_config.json"] = R"({"do_lower_case":true,"max_seq_length":4})";
  CHECK(model.open().token_ids("A é b") == Ids{1, 3, 14, 2});
}

TEST_CASE("Unigram takes the likeliest split, and one token for a run of unknown characters") {
  const Encoder encoder = TinyModel({.unigram = true}).open();
  CHECK(encoder.token_ids(" ab   abc ") == Ids{1, 8, 7, 9, 2});
  CHECK(encoder.token_ids("\x01xy\xFF"
                          "c") == Ids{1, 7, 0, 6, 2});
}

TEST_CASE("the prompt is the caller's, else the model's default, else that of the e5 family") {
  const Scratch scratch;
  TinyModel model;
  CHECK(Encoder::open(write_folder(scratch, "be5t", model)).prompt().empty());
  CHECK(Encoder::open(write_folder(scratch, "e5-tiny", model) + "/").prompt() == "query: ");
  model.files["config_sentence_transformers.json"] =
      R"({"prompts":{"q":"b "},"default_prompt_name":"q"})";
  const std::string folder = write_folder(scratch, "e5-tiny", model);
  CHECK(Encoder::open(folder).token_ids("a") == Ids{1, 4, 3, 2});
  CHECK(Encoder::open(folder, {.prompt = ""}).token_ids("a") == Ids{1, 3, 2});
}

TEST_CASE("the hash follows the contents and the prompt, but not the place") {
  const Scratch scratch;
  TinyModel model;
  const Encoder encoder = Encoder::open(write_folder(scratch, "model", model));
  CHECK(encoder.hash() == model.open().hash());
  CHECK(encoder.hash() != model.open("a").hash());
  model.files["model.safetensors"].end()[-4] ^= 1;
  CHECK(encoder.hash() != model.open().hash());
}

TEST_CASE("what is not supported is refused by name") {
  const auto check = [](const char* file, const char* from, const char* to, const char* part) {
    check_refused([&] { TinyModel().edit(file, from, to).open(); }, part);
  };
  check("config.json", "bert", "mpnet", "the architecture 'mpnet' is not supported");
  check("config.json", "gelu", "relu", "'relu'");
  check("config.json", "{", R"({"auto_map":{},)", "no code of its own");
  check("config.json", R"(heads":2)", R"(heads":4)", "head size '32/4'");
  check("modules.json", "}]", R"(},{"type":"sentence_transformers.models.Dense"}])", "Dense");
  check("modules.json", "1_Pooling", "../x", "not a plain name");
  check("1_Pooling/config.json", "mean_tokens", "lasttoken", "'lasttoken'");
  check("tokenizer.json", "WordPiece", "BPE", "'BPE'");
  check("model.safetensors", "F32", "I32", "'I32'");

  TinyModel pickled;
  pickled.files["pytorch_model.bin"] = pickled.files.extract("model.safetensors").mapped();
  check_refused([&] { pickled.open(); }, "has no model.safetensors");
}

TEST_CASE("a damaged file is named") {
  for (const auto& file : TinyModel().files) {
    for (const std::size_t size : {std::size_t{0}, file.second.size() - 1}) {
      TinyModel model;
      model.files[file.first].resize(size);
      check_refused([&] { model.open(); }, file.first + " is damaged");
    }
  }
  check_refused([] { TinyModel().edit("config.json", "48", "64").open(); }, "intermediate.dense");
  check_refused([] { TinyModel().edit("tokenizer.json", ":15", ":16").open(); }, "more tokens");
}

TEST_CASE("a weight that is not a number is an error, wherever it is") {
  const TinyModel whole({.layers = 1});
  const std::string& bytes = whole.files.at("model.safetensors");
  const std::size_t data = (bytes.find("}}") + 2 + 7) / 8 * 8;  // after the padded header
  for (const auto& tensor : whole.tensors) {
    CAPTURE(tensor.first);
    const std::size_t offset =
        std::stoul(bytes.substr(bytes.find("s\":[", bytes.find(tensor.first)) + 4, 9));
    TinyModel model = whole;
    model.files["model.safetensors"].replace(data + offset, 4, "\xFF\xFF\xFF\x7F");
    check_refused([&] { model.open().embed("z"); }, "model.safetensors is damaged");
  }
}

TEST_CASE("seeded damage gives a clear error or a unit vector") {
  Random random(1);
  std::map<Verdict, int> counts;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string input;
    for (std::size_t i = 0, size = 5 + random.below(4); i < size; ++i) {
      input += i < 5 || trial % 2 ? static_cast<char>(random.below(256))
                                  : "019-e\"[]{},"[random.below(11)];
    }
    ++counts[try_mutation(input)];
  }
  CHECK(counts[Verdict::broke_a_promise] == 0);
  CHECK(counts[Verdict::refused] > 200);
  CHECK(counts[Verdict::works] > 200);
}

TEST_CASE("embedding can be cancelled") {
  const Encoder encoder = TinyModel().open();
  const std::vector<std::string> texts(500, "a b c");
  const Monitor monitor{.cancelled = [] { return true; }};
  CHECK_THROWS_AS(run_monitored(monitor, [&] { encoder.embed(texts); }), Cancelled);
}

TEST_CASE("a program that uses encoders loads neither oneDNN nor libcurl at its start") {
  const std::string libraries = Workspace().ok(fmt::format("ldd /proc/{}/exe", getpid())).out;
  CHECK(contains(libraries, "libc.so"));
  CHECK(!contains(libraries, "dnnl"));
  CHECK(!contains(libraries, "curl"));
}

TEST_CASE("a program finds the plugin where it is installed, or says that it is missing") {
  const Workspace here;
  here.ok(fmt::format("mkdir -p bin lib/fstore && cp /proc/{}/exe bin/tests", getpid()));
  const std::string use = "bin/tests -tc='weights may be half precision*'";
  CHECK(contains(here.run(use).out, "encoders need fstore-network.so"));
  here.ok("cp " + shell_word(build_path("fstore-network.so")) + " lib/fstore");
  CHECK(contains(here.ok(use).out, "1 passed"));
}
