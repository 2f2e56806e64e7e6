#pragma once

#include "encoder/tiny_model.h"
#include "support/command.h"

namespace fstore::testing {

/// A different text for each number, in words that the tiny model knows.
inline std::string numbered_text(std::size_t number) {
  std::string text = "ab";
  for (; number != 0; number /= 5) text += {' ', "abcde"[number % 5]};
  return text;
}

/// s.db has the documents k1, k2, ..., and the folders `tiny` and `other` hold two encoders.
struct Embeddable : Workspace {
  explicit Embeddable(std::size_t documents = 40) {
    write_encoder("tiny", {});
    write_encoder("other", {.layers = 1});
    std::string csv = "id,text,label\n";
    for (std::size_t i = 1; i <= documents; ++i)
      csv += fmt::format("k{},{},c{}\n", i, numbered_text(i), i % 2);
    write("s.csv", csv);
    ok("fstore ingest s.db s.csv");
  }

  void write_encoder(const std::string& folder, const TinyShape& shape) const {
    for (const auto& [name, bytes] : TinyModel(shape).files)
      write(fmt::format("{}/{}", folder, name), bytes);
  }

  /// Returns how many vectors it computed.
  double embed(const std::string& options = "") const {
    return rows("embed s.db " + options).at(0).at("computed").number;
  }

  std::string plain(const std::string& query) const { return plain_sql("s.db", query); }
  int vectors() const { return std::stoi(plain("SELECT count(*) FROM document_vectors")); }

  /// How many documents have exactly the vector that the encoder gives for their text.
  int right_vectors(const std::string& encoder = "tiny") const {
    return std::stoi(sql("s.db", fmt::format(R"(
        SELECT count(*) FROM documents JOIN embeddings ON document_id = id
        WHERE vector = fs_embed('{}', iif(title = '', text, title || char(10) || text)))",
                                             encoder)));
  }

  std::string bytes_of_vector(const std::string& key) const {
    plain(
        fmt::format("SELECT writefile('vector', vector) FROM embeddings JOIN documents "
                    "ON id = document_id WHERE key = '{}'",
                    key));
    return read_file(path("vector"));
  }

  bool holds(const std::string& file, const std::string& bytes) const {
    return contains(read_file(path(file)), bytes);
  }
};

}  // namespace fstore::testing
